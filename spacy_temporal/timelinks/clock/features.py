"""What the story's clock sees: cues of each word, of each date, and of how the two stand."""

import bisect
from collections.abc import Iterator
from typing import NamedTuple

import numpy
from spacy.tokens import Doc, Span, Token

from ...annotations.sentences import sentence_numbers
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
    paragraph_numbers,
    spellings,
    time_cues,
)
from ..attachment import attach_times, signal_of
from .options import FIRST_AHEAD, FIRST_BACK, N_SLOTS, STORY_SLOT, TODAY_SLOT, Mark, Options

N_BUCKETS = 4096
N_PAIR_CUES, PAIR_CUE_SIZE = 16, 64
_N_WORD_CUES, _N_MARK_CUES = 25, 22
_SIGNALS = ["", "on", "in", "at", "since", "from", "until", "till", "to", "by", "before", "after"]
_CLAUSES = ["conj", "advcl", "ccomp", "xcomp", "relcl", "acl", "pobj", "dobj", "nsubj", "pcomp"]
_COUNT_EDGES = (1, 2, 3, 5, 8, 13, 25, 50, 100, 250)
_BELIEF_EDGES = (0.35, 0.5, 0.7, 0.85, 0.95)
_MAX_DEPTH, _N_AROUND = 8, 5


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


def _padded(rows: list[list[object]], size: int) -> numpy.ndarray:
    cues = [(hashed(row, N_BUCKETS) + [0] * size)[:size] for row in rows]
    return numpy.array(cues, dtype=numpy.int32).reshape(-1, size)


def _sized(numbers: numpy.ndarray, edges: tuple[int, ...]) -> numpy.ndarray:
    return numpy.searchsorted(edges, abs(numbers), "right") * numpy.sign(numbers) + len(edges)


def _index(items: list[str], item: str) -> int:
    return items.index(item) if item in items else len(items)


def _line_of(token: Token) -> list[Token]:
    line = [token]
    while len(line) < _MAX_DEPTH and line[-1].head != line[-1]:
        line.append(line[-1].head)
    return line


def _path(word: list[Token], verb: list[Token]) -> int:
    """Say how a word stands to a time's verb, given each with its ancestors."""
    if word[0] == verb[0]:
        return 1
    if verb[0] in word:
        depth = word.index(verb[0])
        return 2 + _index(_CLAUSES, word[depth - 1].dep_) + 11 * (depth > 1)
    if word[0] in verb:
        return 24 + _index(_CLAUSES, verb[verb.index(word[0]) - 1].dep_)
    return 35 + _index(_CLAUSES, word[0].dep_)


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
        self.doc, self.options = doc, Options(doc)
        words = spellings(doc)
        self.sentence, self.paragraph = sentence_numbers(doc), paragraph_numbers(words)
        self.enclosure, self.attached = enclosures(words), attach_times(doc, by_roles=False)
        self.is_undated = numpy.zeros(len(doc), dtype=int)  # "Some days later", "for a week".
        self.undated: dict[int, str] = {}
        self.beliefs = {doubt.time.start: doubt.score for doubt in get_doubts(doc)}
        self.jumps = dict(_jumps(self.options.times))
        self._time_cues: dict[int, list[object]] = {}
        for time in get_times(doc):
            if not time.kb_id_[:2].isdigit():
                self.is_undated[time.start] = not time.kb_id_.startswith(("PRESENT", "PT"))
                value = "" if time.kb_id_.startswith(UNKNOWN_YEAR) else time.kb_id_
                self.undated[self.sentence[time.start]] = value[:2] + value[-1:]

    def word_cues(self, word: Token) -> list[object]:
        verb, section = clauses.governing_verb(word), self.options.sections.at(word.i)
        subjects = (t for t in (verb or word).children if t.dep_.startswith("nsubj"))
        subject = next(subjects, None)
        cues = [
            word.tag_,
            word.dep_,
            (clauses.tense(word), verb is not None and clauses.is_past_perfect(verb)),
            clauses.is_aside(word),
            self.enclosure[word.i],
            status_of(word),
            None if subject is None else subject.lower_ if subject.tag_ == "PRP" else subject.pos_,
            section and section.kind,
            section and gap_size(self.sentence[word.i] - self.sentence[section.span.start]),
            section and gap_size((section.span.end - section.span.start) // 10),
            section and min(3, self.paragraph[word.i] - self.paragraph[section.span.start]),
            len(self.doc._.document_date or ""),
            self.undated.get(self.sentence[word.i]),
            word.i in self.attached,
            tuple(t.lower_ for t in clauses.auxiliaries(word)[:2]),
            word.head.dep_,
            section and (section.when.basis, section.when.time is None),
        ]
        near = (t.lower_ for t in word.children if t.dep_ in ("advmod", "mark", "prep", "neg"))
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

    def syntax(self, words: list[int], slots: numpy.ndarray, verbs: list[int]) -> numpy.ndarray:
        """Return, for the times in each word's sentence, the path and any attachment."""
        found, marks = numpy.zeros((*slots.shape, 2), dtype=int), self.options.marks
        for row, (word, numbers) in enumerate(zip(words, slots.tolist(), strict=True)):
            own = {}
            for each in self.attached.get(word, ()):
                own[each.time.start] = 1 + _index(_SIGNALS, each.signal) + 14 * bool(each.partner)
                if each.partner:
                    own[each.partner.start] = 30 + (each.link in ("and", "or"))
            line = _line_of(self.doc[word])
            for slot, number in enumerate(numbers):
                time = marks[number].time
                if time and self.sentence[time.start] == self.sentence[word]:
                    path = _path(line, _line_of(self.doc[verbs[number]]))
                    found[row, slot] = path, own.get(time.start, 0)
        return found

    def pair_cues(
        self, words: list[int], slots: numpy.ndarray, days: numpy.ndarray, verbs: list[int]
    ) -> Iterator[numpy.ndarray]:
        doc, here = self.doc, numpy.array(words)[:, None]
        there = numpy.array([mark.word for mark in self.options.marks])[slots]
        sections = [self.options.sections.number_at(word) for word in range(len(doc))]
        section = numpy.array([-1 if number is None else number for number in sections])
        yield numpy.broadcast_to(numpy.arange(N_SLOTS), slots.shape)
        edges = enclosure_numbers(self.enclosure)
        for counts in (self.sentence, self.paragraph, section, self.is_undated.cumsum(), edges):
            numbers = numpy.array(counts)
            yield _sized(numbers[here] - numbers[there], _COUNT_EDGES)
        yield _sized(here - there, _COUNT_EDGES)
        for slot in (TODAY_SLOT, FIRST_BACK, FIRST_BACK + 1, FIRST_AHEAD, STORY_SLOT):
            first, last = days[:, slot, None, 0], days[:, slot, None, 1]
            gap = numpy.maximum(0, days[..., 0] - last) + numpy.minimum(0, days[..., 1] - first)
            yield numpy.where(slots[:, slot, None] > 0, _sized(gap, GAP_EDGES), PAIR_CUE_SIZE - 1)
        yield from self.syntax(words, slots, verbs).transpose(2, 0, 1)
        states = {
            word: 1 + clauses.tense(doc[word]) + 3 * clauses.is_past_perfect(doc[word])
            for word in {*words, *verbs}
        }
        own, others = (numpy.array([states[word] for word in each]) for each in (words, verbs))
        yield 6 * own[:, None] + others[slots]
        is_same = (days[:, :, None] == days[:, None]).all(axis=3)
        yield is_same.sum(axis=2)


def describe(doc: Doc, words: list[int]) -> Sheet:
    describer = _Describer(doc)
    slots = describer.options.slots(words)
    marks, days = describer.options.marks, describer.options.ordinals()[slots]
    heads = [mark.time.root if mark.time else doc[mark.word] for mark in marks]
    verbs = [(clauses.governing_verb(head) or head).i for head in heads]
    cues = [each.astype(numpy.int8) for each in describer.pair_cues(words, slots, days, verbs)]
    return Sheet(
        numpy.array(words),
        _padded([describer.word_cues(doc[word]) for word in words], _N_WORD_CUES),
        numpy.array(describer.sentence),
        marks,
        numpy.array([[head.i for head in heads], verbs]).T,
        _padded(list(map(describer.mark_cues, marks)), _N_MARK_CUES),
        slots,
        days,
        numpy.stack(cues, axis=2),
    )
