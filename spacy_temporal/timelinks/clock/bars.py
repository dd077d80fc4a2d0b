"""The windows that grammar rules out, whatever the network believes."""

import numpy
from spacy.tokens import Doc, Span, Token

from ...grammar import clauses
from ..attachment import ENDINGS, signal_of
from .features import Sheet

_QUESTIONS = {"ccomp", "csubj", "csubjpass", "pcomp"}


def _reports(word: Token, time: Span) -> bool:
    """Whoever says that a thing happened on Monday may say so long after."""
    clause = next((t for t in time.root.ancestors if t.head == word and t != word), None)
    if clause is None or clause.dep_ != "ccomp" or not clauses.has_subject(clause):
        return False
    is_marked = any(child.lower_ == "that" for child in clause.lefts)
    return is_marked and clauses.tense(time.root) == clauses.PAST


def _asks_when(word: Token) -> bool:
    return word.dep_ in _QUESTIONS and any(child.lower_ == "when" for child in word.lefts)


def barred_windows(doc: Doc, sheet: Sheet, rows: slice) -> numpy.ndarray:
    """Return a mask like the network's `windows`. The open window is never barred."""
    slots, sentence = sheet.slots[rows], sheet.sentences
    as_first, as_last = numpy.zeros((2, *slots.shape), dtype=bool)
    for row, word in enumerate(doc[index] for index in sheet.words[rows].tolist()):
        as_first[row, 1:] = _asks_when(word)
        for slot, number in enumerate(slots[row].tolist()):
            time = sheet.marks[number].time
            if time and word.i < time.start and sentence[word.i] == sentence[time.start]:
                as_first[row, slot] |= signal_of(time) in ENDINGS - {"to"}
                as_last[row, slot] = _reports(word, time)
    return (as_first[:, :, None] | as_last[:, None]).reshape(len(slots), -1)
