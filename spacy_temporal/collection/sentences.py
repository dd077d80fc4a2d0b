"""Find the sentence around some words of a result, which records only its events' sentences."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from typing import Any

Offsets = tuple[int, int]

_BREAK = re.compile(r"(?:(?<=[a-z]{3}[.!?])|(?<=[\d)\"\u201d][.!?]))\s+(?=[^a-z])|\s*\n\s*")
_REACH = 400  # Characters.


def offsets(span: Mapping[str, Any]) -> Offsets:
    return span["start"], span["end"]


class Sentences:
    def __init__(self, result: Mapping[str, Any]) -> None:
        self._result = result
        self._events = {event["id"]: event for event in result["events"]}
        records = (*result["events"], *result["whereabouts"])
        self._known = sorted({offsets(record["sentence"]) for record in records})
        self._starts = [start for start, _ in self._known]

    def around(self, start: int, end: int) -> Offsets:
        text, at = self._result["text"], bisect_right(self._starts, start)
        if at and start < self._known[at - 1][1]:
            first, last = self._known[at - 1]
        else:
            first = max(start - _REACH, self._known[at - 1][1] if at else 0)
            first = max(
                (gap.end() for gap in _BREAK.finditer(text, first, start + 1)), default=first
            )
            last = min([end + _REACH, len(text), *self._starts[at : at + 1]])
            last = gap.start() if (gap := _BREAK.search(text, end, last)) else last
        found = text[min(first, start) : max(last, end)]
        first = min(first, start) + len(found) - len(found.lstrip())
        return first, first + len(found.strip())

    def _grouped(self, words: Iterable[Mapping[str, Any]]) -> dict[Offsets, list[Offsets]]:
        found: dict[Offsets, list[Offsets]] = {}
        for span in dict.fromkeys(map(offsets, words)):
            found.setdefault(self.around(*span), []).append(span)
        return found

    def of_entry(self, entry: Mapping[str, Any]) -> dict[Offsets, list[Offsets]]:
        """Return an entry's sentences, each with the event words in it."""
        return self._grouped(self._events[name] for name in entry["events"])

    def of_stay(self, stay: Mapping[str, Any]) -> dict[Offsets, list[Offsets]]:
        """Return a stay's sentences, each with the words in it that show the stay."""
        records = self._result["whereabouts"]
        return self._grouped(stay.get("support") or (records[n]["verb"] for n in stay["evidence"]))
