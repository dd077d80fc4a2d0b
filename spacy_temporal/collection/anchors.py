"""Date "two days after the fire" from the date that other documents give the fire."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .windows import FIRST_DAY, INFERRED, LAST_DAY, Window

Json = Mapping[str, Any]

_PHRASE = re.compile(
    r"(?P<day>the (?:day|morning|evening) )?\b(?P<side>after|before) (?:\w+ ){0,3}$", re.IGNORECASE
)
_LENGTH = re.compile(r"P(\d{1,4})([DW])")
_REACH = 60  # Characters.


class Anchor(NamedTuple):
    entry: str  # The id, in the same document, of the entry that is counted from.
    sign: int
    n_days: int | None

    def narrow(self, own: Window, anchor: Window) -> Window:
        if self.n_days is not None and anchor.is_closed:
            first, last = (day + self.sign * self.n_days for day in anchor[:2])
        else:
            first, last = (anchor.first, LAST_DAY) if self.sign > 0 else (FIRST_DAY, anchor.last)
        first, last = max(first, own.first), min(last, own.last)
        if first > last or (first, last) == own[:2]:
            return own
        return own._replace(first=first, last=last, basis=INFERRED)


def find_anchors(result: Json) -> Iterator[tuple[str, Anchor]]:
    """Yield the id of each entry that its sentence counts from another, with how."""
    text, entries = result["text"], (*result["entries"], *result["minor_entries"])
    owners = {event: entry["id"] for entry in entries for event in entry["events"]}
    lengths = {time["end"] + 1: time["value"] for time in result.get("times", ())}
    sentences: dict[int, list[Json]] = {}
    for event in filter(lambda each: each["id"] in owners, result["events"]):
        sentences.setdefault(event["sentence"]["start"], []).append(event)
    for start, events in sentences.items():
        for event in events if events[1:] else ():
            found = _PHRASE.search(text, max(start, event["start"] - _REACH), event["start"])
            others = [x for x in events if owners[x["id"]] != owners[event["id"]]] if found else []
            if found and others:
                length = _LENGTH.fullmatch(lengths.get(found.start("side")) or "")
                n_days = int(length[1]) * (7 if length[2] == "W" else 1) if length else None
                earlier = [each for each in others if each["start"] < found.start()]
                sign = 1 if found["side"].lower() == "after" else -1
                anchor = Anchor(owners[event["id"]], sign, 1 if found["day"] else n_days)
                yield owners[(earlier[-1] if earlier else others[0])["id"]], anchor
