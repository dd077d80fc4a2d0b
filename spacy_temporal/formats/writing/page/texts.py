"""What the page needs of one result that the collection does not keep: its marks and its order."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ....collection.completing import completed
from ....people.words import PRONOUNS

Json = dict[str, Any]
Mark = tuple[int, int, str, str]  # Start, end, the id to which it leads, and its look.

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def _offsets(spans: Iterable[Json]) -> list[tuple[int, int]]:
    return [(each["start"], each["end"]) for each in spans]


class Text:
    def __init__(self, result: Mapping[str, Any]) -> None:
        result = completed(result)
        self.id, self.text = result.get("id"), result["text"]
        self._astral = [found.start() for found in _ASTRAL.finditer(self.text)]
        named = (*result["people"], *result["places"])
        self._mentions = {each["id"]: _offsets(each["mentions"]) for each in named}
        self.members = {each["id"]: each.get("members", ()) for each in result["people"]}
        times = {each["id"]: (each["start"], each["end"]) for each in result["times"]}
        ranks = {event: n for n, event in enumerate(result["timeline"])}
        entries = [*result["entries"], *result["minor_entries"]]
        self._times = {
            each["id"]: [times[t] for end in ("when", "until") if (t := each[end]["time"]) in times]
            for each in entries
        }
        # For each entry, the last clock time at or before it that day, and its place in the story.
        self.turns: dict[str, tuple[str, int]] = {}
        clocks: dict[str | None, str] = defaultdict(str)
        for n, each in enumerate(sorted(entries, key=lambda x: ranks.get(x["events"][0], 0))):
            day = each["when"]["earliest"]
            clocks[day] = each["when"].get("clock") or clocks[day]
            self.turns[each["id"]] = clocks[day], n
        self._layers: dict[str, dict[tuple[int, int], str]] = {
            look: {} for look in ("pronoun", "minor", "stay", "person", "place", "time", "entry")
        }

    def units(self, offset: int) -> int:
        """Return an offset as JavaScript counts it, in UTF-16 units."""
        return offset + bisect_left(self._astral, offset)

    def mark_named(self, ref: str, name: str, look: str) -> tuple[int, int] | None:
        """Mark a person's or a place's mentions, and return the first that is no pronoun."""
        mentions = self._mentions.get(ref, [])
        names = [(a, b) for a, b in mentions if self.text[a:b].lower() not in PRONOUNS]
        self._layers["pronoun"].update(dict.fromkeys(set(mentions) - set(names), name))
        self._layers[look].update(dict.fromkeys(names, name))
        return next(iter(names or mentions), None)

    def mark_source(self, source: Json, name: str, look: str) -> None:
        """Mark the words that tell of an entry or a stay, and the time that dates an entry."""
        for span in _offsets(source["words"]):
            self._layers[look].setdefault(span, name)
        for span in self._times.get(source["ref"], ()):
            self._layers["time"].setdefault(span, name)

    def marks(self) -> Iterator[Mark]:
        """A later mark covers an earlier one, so the short come after the long."""
        found = [
            (a, b, name, look) for look, x in self._layers.items() for (a, b), name in x.items()
        ]
        for start, end, name, look in sorted(found, key=lambda mark: mark[0] - mark[1]):
            yield self.units(start), self.units(end), name, look
