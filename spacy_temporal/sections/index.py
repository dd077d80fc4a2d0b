"""Look up the section that a word is in."""

import bisect

from spacy.tokens import Doc

from ..annotations.structure import Section, get_sections
from ..annotations.whens import Bounds
from ..expressions.values import value_of


def value_in(when: Bounds) -> str | None:
    """Return a section's date as a TIMEX3 value."""
    if not (when.earliest and when.latest):
        return None
    return value_of((when.earliest, when.latest)) + (f"T{when.clock}" if when.clock else "")


class SectionIndex:
    """Holds the sections whose date is "today". A statement's paragraph only tells of its date."""

    def __init__(self, doc: Doc) -> None:
        self.sections = [each for each in get_sections(doc) if each.kind != "paragraph"]
        self._starts = [section.span.start for section in self.sections]
        self.headings = {s.when.time.start: s for s in self.sections if s.when.time}

    def number_at(self, word: int) -> int | None:
        number = bisect.bisect(self._starts, word) - 1
        return number if number >= 0 and word < self.sections[number].span.end else None

    def at(self, word: int) -> Section | None:
        number = self.number_at(word)
        return None if number is None else self.sections[number]
