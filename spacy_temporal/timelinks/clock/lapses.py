"""The days that the story has probably left, or not yet reached, at each word.

The network sees passages, in which these are too rare to learn.
"""

import numpy
from spacy.tokens import Doc, Span, Token

from ...annotations.storage import get_times
from ...expressions.values import days_of
from ...grammar import clauses
from ...sections.index import SectionIndex
from ...timex.cues import NIGHT_WORDS, spellings
from .features import Sheet
from .options import TODAY_SLOT

_FEW_DAYS, _MONTH_DAYS = 3, 31
_REACH_WORDS = 1200  # A passage's length. A day or a month dates nothing further on.
_WRITTEN = ("letter", "message", "quoted")
_EARLIER = ("after", "since", "during", "throughout")


def _is_unplaced(time: Span) -> bool:
    is_date = time.label_ in ("DATE", "TIME") and not time.kb_id_.startswith("PRESENT")
    return is_date and not days_of(time.kb_id_)


def _is_background(word: Token) -> bool:
    """ "After the voyage" and "having sailed" tell of what began before the story's day."""
    if word.dep_ in ("pobj", "pcomp"):
        return word.head.lower_ in _EARLIER
    return any(each.lower_ == "having" for each in clauses.auxiliaries(word))


def _is_just_done(word: Token) -> bool:
    helpers = {each.lower_ for each in clauses.auxiliaries(word)}
    return bool(helpers & {"has", "have"}) and any(each.lower_ == "just" for each in word.lefts)


class Lapses:
    def __init__(self, doc: Doc, sheet: Sheet) -> None:
        self._doc, self._sheet, self._sections = doc, sheet, SectionIndex(doc)
        times = get_times(doc)
        self._lengths = [t.start for t in times if t.label_ == "DURATION" and "T" not in t.kb_id_]
        self._unplaced = [time.start for time in times if _is_unplaced(time)]
        has_letters = any(section.kind in _WRITTEN for section in self._sections.sections)
        words = spellings(doc) if has_letters else []
        self._nights = numpy.array([n for n, word in enumerate(words) if word in NIGHT_WORDS])
        self._places = numpy.array([mark.word for mark in sheet.marks])
        self._is_entry = numpy.array([mark.kind == "entry" for mark in sheet.marks])
        self._is_heading = numpy.array(
            [not mark.time or mark.time.start in self._sections.headings for mark in sheet.marks]
        )

    def _is_retold(self, word: Token) -> bool:
        """A letter's past that a night follows is not of the day on which it is written."""
        section = self._sections.at(word.i)
        if not (section and section.kind in _WRITTEN and len(self._nights)):
            return False
        is_past = (clauses.auxiliaries(word) or [word])[0].tag_ == "VBD"
        return is_past and bool(
            ((word.i <= self._nights) & (self._nights < section.span.end)).any()
        )

    def unlikely(self, rows: slice) -> tuple[numpy.ndarray, numpy.ndarray, numpy.ndarray]:
        """Return the unlikely first bounds, the unlikely last ones, and the barred last ones."""
        slots, days, here = (
            each[rows] for each in (self._sheet.slots, self._sheet.days, self._sheet.words)
        )
        there, is_heading = self._places[slots], self._is_heading[slots]
        widths, today = days[..., 1] - days[..., 0], days[:, None, TODAY_SLOT]
        is_narrow = widths < _FEW_DAYS
        has_lasted, has_moved = (
            numpy.searchsorted(starts, here[:, None]) > numpy.searchsorted(starts, there, "right")
            for starts in (self._lengths, self._unplaced)
        )
        words = [self._doc[index] for index in here.tolist()]
        is_retold, is_background, is_just_done = (
            numpy.array(list(map(test, words)))[:, None]
            for test in (self._is_retold, _is_background, _is_just_done)
        )
        as_first = is_narrow & (is_background | (is_retold & (days == today).all(axis=2)))
        is_entry = self._is_entry[slots]  # An entry may run on for days, and a letter does not.
        as_last = is_narrow & ((has_lasted & is_entry) | (has_moved & (is_entry | ~is_heading)))
        is_old = is_just_done & (days[..., 1] < today[..., 0])
        is_far = (widths <= _MONTH_DAYS) & ~is_heading & (here[:, None] - there > _REACH_WORDS)
        return as_first | is_old, as_last, is_far | is_old
