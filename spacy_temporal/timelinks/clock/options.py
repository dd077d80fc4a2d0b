"""The dates that could bound each word's start, with what a reader would notice of each.

Every word has the same slots, so that a whole document's options are a few arrays.
"""

import bisect
from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

import numpy
from dateutil.relativedelta import relativedelta
from spacy.tokens import Doc, Span

from ...expressions.values import Days, days_of, length_of
from ...grammar import clauses
from ...sections.index import SectionIndex, value_in
from ...timex.extents import days_of_time
from .ages import find_ages
from .vague import elapsed_days, shifted_days, vague_days

_N_BACK, _N_AHEAD = 7, 4
_WEEK_DAYS = 7
_NEAR_TODAY = ("eve", "week", "month", "months", "year")
_NEAR_STORY = ("morrow", "week", "month", "months", "year")
OPEN_SLOT, TODAY_SLOT, FIRST_BACK = 0, 1, 5 + len(_NEAR_TODAY)
NEXT_HEADING_SLOT = FIRST_BACK - 1
FIRST_AHEAD = FIRST_BACK + _N_BACK
STORY_SLOT = FIRST_AHEAD + _N_AHEAD + 1  # The story's date, and then the stretches around it.
LAPSE_SLOT = STORY_SLOT + 1 + len(_NEAR_STORY)  # A duration on from that date, and then back.
N_SLOTS = LAPSE_SLOT + 2
NEVER = 10**7  # An open bound, as a day's ordinal or its negative.


class Mark(NamedTuple):
    """A date in or of the text."""

    days: Days
    word: int  # Where it stands.
    kind: str
    time: Span | None
    is_derived: bool = False


def _around(mark: Mark, kind: str) -> Mark | None:
    """Return the stretch next to or around a date."""
    first, last = mark.days
    with suppress(OverflowError, ValueError):
        if kind in ("month", "year"):
            size = 7 if kind == "month" else 4
            days = days_of(f"{first.isoformat()[:size]}/{last.isoformat()[:size]}")
        elif kind == "months":
            days = first - relativedelta(months=1, day=1), last + relativedelta(months=1, day=31)
        elif (last - first).days >= _WEEK_DAYS:  # A year has no morrow.
            return None
        else:
            back, ahead = {"eve": (1, -1), "morrow": (-1, 1), "week": (7, 7)}[kind]
            days = first - timedelta(back), last + timedelta(ahead)
        return days and mark._replace(days=days, kind=kind, is_derived=True)
    return None


def _time_marks(
    doc: Doc, times: list[Span], sentence: list[int], sections: SectionIndex
) -> list[Mark]:
    marks: list[Mark] = []
    written = days_of(doc._.document_date)
    for time in times:
        section = sections.at(time.start)
        today = days_of(value_in(section.when)) if section else written
        is_fresh = marks and (not section or marks[-1].word >= section.span.start)
        story = marks[-1].days if is_fresh else today
        if vague := vague_days(time, today, story) or elapsed_days(time, story):
            marks.append(Mark(vague, time.start, "time", time, is_derived=True))
            continue
        if time.start in sections.headings or not (days := days_of_time(time)):
            continue
        start, _, end = time.kb_id_.partition("/")
        ends = [days_of(start), days_of(end)] if end else [days]
        kinds = ("from", "to") if end else ("time",)
        marks += (Mark(d, time.start, k, time) for d, k in zip(ends, kinds, strict=True) if d)
    marks += (Mark(days, age.start, "time", age) for age, days in find_ages(doc, times, sentence))
    return sorted(marks, key=lambda mark: mark.word)


class Options:
    """`marks` lists every date once, and `slots` gives each word's marks by number, or 0."""

    def __init__(self, doc: Doc, times: list[Span], sentence: list[int]) -> None:
        self.sections = SectionIndex(doc)
        self.marks = [Mark((date.min, date.max), 0, "open", None)]
        self._sentence = sentence
        self._lengths = [
            time for time in times if length_of(time.kb_id_) and "T" not in time.kb_id_
        ]
        self._length_starts = [time.start for time in self._lengths]
        marks = self.times = _time_marks(doc, times, sentence, self.sections)
        self._times, self._starts = list(map(self._add, marks)), [mark.word for mark in marks]
        days = days_of(doc._.document_date)
        self._written = self._add(days and Mark(days, 0, "written", None))
        self._headings = [
            self._add(Mark((when.earliest, when.latest), span.start, kind, when.time))
            if when.earliest and when.latest
            else 0
            for span, when, kind in self.sections.sections
        ]
        self._section_starts = [section.span.start for section in self.sections.sections]
        self._story, last = [0], 0  # After each time, the last that is in no aside.
        for number, mark in zip(self._times, marks, strict=True):
            last = last if mark.time and clauses.is_aside(mark.time.root) else number
            self._story.append(last)
        self._derived: dict[tuple[int, str], int] = {}
        self._lapses: dict[int, list[int]] = {}

    def _add(self, mark: Mark | None) -> int:
        if mark is None:
            return 0
        self.marks.append(mark)
        return len(self.marks) - 1

    def _near(self, number: int, *kinds: str) -> list[int]:
        for kind in kinds:
            if (number, kind) not in self._derived:
                self._derived[number, kind] = number and self._add(
                    _around(self.marks[number], kind)
                )
        return [self._derived[number, kind] for kind in kinds]

    def _today(self, word: int) -> int:
        own = self.sections.number_at(word)
        return self._written if own is None else self._headings[own] or self._written

    def _lapses_of(self, word: int) -> list[int]:
        """Count the nearest duration on and back: "stayed a week", "after a voyage of ten days"."""
        at = bisect.bisect(self._length_starts, word)
        is_own = (
            at < len(self._lengths)
            and self._sentence[self._length_starts[at]] == self._sentence[word]
        )
        if not (is_own or at):
            return [0, 0]
        length = self._lengths[at if is_own else at - 1]
        if length.start not in self._lapses:
            story = self._story[bisect.bisect_left(self._starts, length.start)]
            today = self._today(length.start)
            base = story if story and self.marks[story].word >= self.marks[today].word else today
            moved = (
                (kind, base and shifted_days(self.marks[base].days, length.kb_id_, sign))
                for kind, sign in (("on", 1), ("back", -1))
            )
            self._lapses[length.start] = [
                self._add(Mark(days, length.start, kind, length, True) if days else None)
                for kind, days in moved
            ]
        on, back = self._lapses[length.start]
        return [on, back if self._sentence[length.start] == self._sentence[word] else 0]

    def _slots_at(self, own: int | None, following: int, at: int, today: int) -> list[int]:
        def item(numbers: list[int], index: int) -> int:
            return numbers[index] if 0 <= index < len(numbers) else 0

        story = self._story[at]
        return [
            0,
            today,
            *self._near(today, *_NEAR_TODAY),
            self._written if today != self._written else 0,
            item(self._headings, following - 1 if own is None else own - 1),
            item(self._headings, following),
            *(item(self._times, at - 1 - n) for n in range(_N_BACK)),
            *(item(self._times, at + n) for n in range(_N_AHEAD)),
            item(self._times, 0) if at > _N_BACK else 0,  # A report's lead.
            story,
            *self._near(story, *_NEAR_STORY),
        ]

    def slots(self, words: list[int]) -> numpy.ndarray:
        slots_at = cache(self._slots_at)  # Neighbours mostly share theirs.
        rows = [
            slots_at(
                self.sections.number_at(word),
                bisect.bisect(self._section_starts, word),
                bisect.bisect(self._starts, word),
                self._today(word),
            )
            + self._lapses_of(word)
            for word in words
        ]
        return numpy.array(rows).reshape(-1, N_SLOTS)

    def ordinals(self) -> numpy.ndarray:
        """Return each mark's first and last day. Call it after `slots`, which adds marks."""
        days = numpy.array([[day.toordinal() for day in mark.days] for mark in self.marks])
        days[0] = -NEVER, NEVER
        return days
