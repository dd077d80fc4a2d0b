"""What the story's clock sees: cues of each word, of each date, and of how the two stand."""

import bisect
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy
from spacy.tokens import Doc, Span, Token

from ...annotations.sentences import paragraph_numbers, sentence_numbers
from ...annotations.storage import get_times
from ...annotations.whens import get_doubts
from ...expressions.expression import Expression
from ...expressions.parsing import parse
from ...expressions.values import UNKNOWN_YEAR, hour_of
from ...grammar import clauses
from ...grammar.status import status_of
from ...timex.cues import (
    GAP_EDGES,
    enclosure_numbers,
    enclosures,
    gap_between,
    gap_size,
    hashed,
    spellings,
    time_cues,
)
from ..attachment import attach_times, signal_of
from .options import FIRST_AHEAD, FIRST_BACK, N_SLOTS, NEVER, STORY_SLOT, TODAY_SLOT, Mark, Options

N_BUCKETS = 4096
N_PAIR_CUES, PAIR_CUE_SIZE = 16, 64
_N_WORD_CUES, _N_MARK_CUES = 27, 22
_SIGNALS = ["", "on", "in", "at", "since", "from", "until", "till", "to", "by", "before", "after"]
_CLAUSES = ["conj", "advcl", "ccomp", "xcomp", "relcl", "acl", "pobj", "dobj", "nsubj", "pcomp"]
_COUNT_EDGES = (1, 2, 3, 5, 8, 13, 25, 50, 100, 250)
_BELIEF_EDGES = (0.35, 0.5, 0.7, 0.85, 0.95)
_MAX_DEPTH, _N_AROUND = 8, 5


class Choices(NamedTuple):
    """Each field has a row for each word, and a column for each slot."""

    marks: numpy.ndarray
    is_filled: numpy.ndarray
    days: numpy.ndarray
    cues: numpy.ndarray


class Sheet(NamedTuple):
    """All that the network needs of one Doc, but its states."""

    words: numpy.ndarray
    word_cues: numpy.ndarray
    sentences: numpy.ndarray  # For each token.
    marks: list[Mark]
    mark_words: numpy.ndarray  # The head of its time, and that time's verb.
    mark_cues: numpy.ndarray
    slots: numpy.ndarray  # (n_words, N_SLOTS)
    days: numpy.ndarray  # (n_words, N_SLOTS, 2)
    pair_cues: numpy.ndarray  # (n_words, N_SLOTS, N_PAIR_CUES)

    @property
    def choices(self) -> Choices:
        is_filled = (self.slots > 0) | (numpy.arange(N_SLOTS) == 0)
        return Choices(self.slots, is_filled, self.days, self.pair_cues)


def _padded(rows: list[list[object]], size: int) -> numpy.ndarray:
    cues = [(hashed(row, N_BUCKETS) + [0] * size)[:size] for row in rows]
    return numpy.array(cues, dtype=numpy.int32).reshape(-1, size)


def _sized(numbers: numpy.ndarray, edges: tuple[int, ...]) -> numpy.ndarray:
    return numpy.searchsorted(edges, abs(numbers), "right") * numpy.sign(numbers) + len(edges)


def _index(items: list[str], item: str) -> int:
    return items.index(item) if item in items else len(items)


def _line_of(token: Token) -> dict[int, str]:
    """Return a token and its ancestors, each with its relation to the next."""
    return {each.i: each.dep_ for each in (token, *islice(token.ancestors, _MAX_DEPTH - 1))}


def _path(own: dict[int, str], other: dict[int, str]) -> int:
    """Say how a word stands to a time's verb, given each with its ancestors."""
    word, verb = list(own), list(other)
    if word[0] == verb[0]:
        return 1
    if verb[0] in word:
        depth = word.index(verb[0])
        return 2 + _index(_CLAUSES, own[word[depth - 1]]) + 11 * (depth > 1)
    if word[0] in verb:
        return 24 + _index(_CLAUSES, other[verb[verb.index(word[0]) - 1]])
    return 35 + _index(_CLAUSES, own[word[0]])


def _jumps(marks: list[Mark]) -> Iterator[tuple[int, list[object]]]:
    """Say how each date lies to those around it. A flashback or a wrong value is out of line."""
    for number, mark in enumerate(marks):
        before = [each.days for each in marks[max(0, number - _N_AROUND) : number]]
        after = [each.days for each in marks[number + 1 : number + 2]]
        others = (before[-1:], [max(before)] if before else [], after)
        gaps = (gap_between(mark.days, each[0]) if each else None for each in others)
        yield mark.word, [("jump", *gap) for gap in enumerate(gaps)]


class _Describer:
    def __init__(self, doc: Doc) -> None:
        self.doc, times = doc, get_times(doc)
        self.sentence, self.paragraph = sentence_numbers(doc), paragraph_numbers(doc)
        self.options = Options(doc, times, self.sentence)
        self.enclosure = enclosures(spellings(doc))
        self.attached = attach_times(doc, by_roles=False) if times else {}
        section = numpy.full(len(doc), -1)
        for number, each in enumerate(self.options.sections.sections):
            section[each.span.start : each.span.end] = number
        self.counts = numpy.array(self.sentence), numpy.array(self.paragraph), section
        self.written = len(doc._.document_date or "")
        self.tenses: dict[int, tuple[int, bool]] = {}
        self.is_undated = numpy.zeros(len(doc), dtype=int)  # "Some days later", "for a week".
        self.undated: dict[int, str] = {}
        self.beliefs = {doubt.time.start: doubt.score for doubt in get_doubts(doc)}
        self.jumps = dict(_jumps(self.options.times))
        self._time_cues: dict[int, list[object]] = {}
        for time in times:
            if not time.kb_id_[:2].isdigit():
                self.is_undated[time.start] = not time.kb_id_.startswith(("PRESENT", "PT"))
                value = "" if time.kb_id_.startswith(UNKNOWN_YEAR) else time.kb_id_
                self.undated[self.sentence[time.start]] = value[:2] + value[-1:]

    def word_cues(self, word: Token) -> list[object]:
        verb, section = clauses.governing_verb(word), self.options.sections.at(word.i)
        children = list(word.children)
        above = children if verb is None or verb.i == word.i else verb.children
        subject = next((t for t in above if t.dep_.startswith("nsubj")), None)
        tense = clauses.tense(word)
        self.tenses[word.i] = tense, clauses.is_past_perfect(word)
        is_perfect = (
            self.tenses[word.i][1] if verb == word else verb and clauses.is_past_perfect(verb)
        )
        cues = [
            word.tag_,
            word.dep_,
            (tense, bool(is_perfect)),
            clauses.is_aside(word),
            self.enclosure[word.i],
            status_of(word),
            None if subject is None else subject.lower_ if subject.tag_ == "PRP" else subject.pos_,
            section and section.kind,
            section and gap_size(self.sentence[word.i] - self.sentence[section.span.start]),
            section and gap_size((section.span.end - section.span.start) // 10),
            section and min(3, self.paragraph[word.i] - self.paragraph[section.span.start]),
            self.written,
            self.undated.get(self.sentence[word.i]),
            word.i in self.attached,
            tuple(t.lower_ for t in clauses.auxiliaries(word)[:2]),
            word.head.dep_,
            section and (section.when.basis, section.when.time is None),
            next((t.lower_ for t in children if t.dep_ in ("det", "poss") and t.is_stop), None),
            word.head.lower_ if word.dep_ in ("pobj", "pcomp") else None,
        ]
        near = (t.lower_ for t in children if t.dep_ in ("advmod", "mark", "prep", "neg"))
        return [*(("word", *cue) for cue in enumerate(cues)), *(("near", each) for each in near)]

    def time_cues(self, time: Span) -> list[object]:
        """A time has a mark for each stretch around it too, so these are worked out once."""
        if time.start not in self._time_cues:
            hour, belief = hour_of(time.kb_id_), self.beliefs.get(time.start)
            self._time_cues[time.start] = [
                *time_cues(time, parse(time.text) or Expression(), self.enclosure[time.start]),
                ("signal", signal_of(time)),
                ("hour", hour and hour // 4),
                ("belief", belief and bisect.bisect(_BELIEF_EDGES, belief)),
                *self.jumps.get(time.start, ()),
            ]
        return self._time_cues[time.start]

    def mark_cues(self, mark: Mark) -> list[object]:
        width = gap_size((mark.days[1] - mark.days[0]).days)
        return [mark.kind, ("width", width), *(self.time_cues(mark.time) if mark.time else ())]

    def syntax(
        self, words: list[int], slots: numpy.ndarray, is_near: numpy.ndarray, verbs: list[int]
    ) -> numpy.ndarray:
        """Return, for the times in each word's sentence, the path and any attachment."""
        found, marks = numpy.zeros((2, *slots.shape), dtype=int), self.options.marks
        line_of = cache(lambda index: _line_of(self.doc[index]))
        for row in numpy.flatnonzero(is_near.any(axis=1)).tolist():
            own = {}
            for each in self.attached.get(words[row], ()):
                own[each.time.start] = 1 + _index(_SIGNALS, each.signal) + 14 * bool(each.partner)
                if each.partner:
                    own[each.partner.start] = 30 + (each.link in ("and", "or"))
            path_to = cache(lambda verb, row=row: _path(line_of(words[row]), line_of(verb)))
            for slot in is_near[row].nonzero()[0].tolist():
                number = slots[row, slot]
                found[:, row, slot] = path_to(verbs[number]), own.get(marks[number].word, 0)
        return found

    def _tense(self, index: int) -> int:
        if index not in self.tenses:
            word = self.doc[index]
            self.tenses[index] = clauses.tense(word), clauses.is_past_perfect(word)
        return 1 + self.tenses[index][0] + 3 * self.tenses[index][1]

    def pair_cues(
        self, words: list[int], slots: numpy.ndarray, days: numpy.ndarray, verbs: list[int]
    ) -> Iterator[numpy.ndarray]:
        marks, here = self.options.marks, numpy.array(words)[:, None]
        there = numpy.array([mark.word for mark in marks])[slots]
        yield numpy.broadcast_to(numpy.arange(N_SLOTS), slots.shape)
        edges, places = enclosure_numbers(self.enclosure), numpy.arange(len(self.doc))
        counts = numpy.array([*self.counts, self.is_undated.cumsum(), edges, places])
        yield from _sized(counts[:, here] - counts[:, there], _COUNT_EDGES)
        others = [TODAY_SLOT, FIRST_BACK, FIRST_BACK + 1, FIRST_AHEAD, STORY_SLOT]
        first, last = days[:, others].T[..., None]
        gaps = numpy.maximum(0, days[..., 0] - last) + numpy.minimum(0, days[..., 1] - first)
        is_there = slots[:, others].T[..., None] > 0
        yield from numpy.where(is_there, _sized(gaps, GAP_EDGES), PAIR_CUE_SIZE - 1)
        is_time = numpy.array([mark.time is not None for mark in marks])[slots]
        starts = numpy.array([mark.time.start if mark.time else 0 for mark in marks])[slots]
        is_near = is_time & (self.counts[0][starts] == self.counts[0][here])
        yield from self.syntax(words, slots, is_near, verbs)
        own, theirs = (numpy.array(list(map(self._tense, each))) for each in (words, verbs))
        yield 6 * own[:, None] + theirs[slots]
        keys = days[..., 0] * (4 * NEVER) + days[..., 1]
        yield (keys[:, :, None] == keys[:, None]).sum(axis=2)


def describe(doc: Doc, words: list[int]) -> Sheet:
    describer = _Describer(doc)
    slots = describer.options.slots(words)
    marks, days = describer.options.marks, describer.options.ordinals()[slots]
    heads = [mark.time.root.i if mark.time else mark.word for mark in marks]
    verb_of = {head: (clauses.governing_verb(doc[head]) or doc[head]).i for head in set(heads)}
    verbs = [verb_of[head] for head in heads]
    word_cues = _padded([describer.word_cues(doc[word]) for word in words], _N_WORD_CUES)
    cues = [each.astype(numpy.int8) for each in describer.pair_cues(words, slots, days, verbs)]
    return Sheet(
        numpy.array(words),
        word_cues,
        describer.counts[0],
        marks,
        numpy.array([heads, verbs]).T,
        _padded(list(map(describer.mark_cues, marks)), _N_MARK_CUES),
        slots,
        days,
        numpy.stack(cues, axis=2),
    )
