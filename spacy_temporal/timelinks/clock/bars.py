"""The bounds that grammar rules out or makes unlikely, whatever the network believes."""

import numpy
from spacy.tokens import Doc, Span, Token

from ...grammar import clauses
from ...timex.asides import dates_a_message, is_yardstick
from ..attachment import ENDINGS, signal_of
from .features import Sheet
from .options import FIRST_BACK, STORY_SLOT, TODAY_SLOT

BARRED, _UNLIKELY = 1e4, 2.5  # In logits. Chosen on the train passages, in two folds.
_RELATIVES = {"where", "which", "who", "whom", "whose"}
_TELLING = {"announce", "confirm", "disclose", "report", "reveal", "say", "tell", "write"}
_KNOWING = {"ask", "know", "recall", "remember", "say", "tell", "wonder"}
_SUBJECTS = {"nsubj", "nsubjpass", "ROOT"}  # The parser may miss the verb after such a clause.
_QUESTIONS = {"ccomp", "csubj", "csubjpass", "pcomp"}


def _reports(word: Token, time: Span) -> bool:
    """Whoever says that a thing happened on Monday may say so long after."""
    clause = next((t for t in time.root.ancestors if t.head == word and t != word), None)
    if clause is None or clause.dep_ != "ccomp" or not clauses.has_subject(clause):
        return False
    is_marked = any(child.lower_ == "that" for child in clause.lefts)
    return is_marked and clauses.tense(time.root) == clauses.PAST


def _is_reported(word: Token, time: Span) -> bool:
    """What is told on Monday may have happened long before."""
    is_told = word.dep_ == "ccomp" and clauses.governing_verb(time.root) == word.head
    return is_told and clauses.tense(word) == clauses.PAST and clauses.lemma(word.head) in _TELLING


def _asks_when(word: Token) -> bool:
    """Say whether this is "sank" in "we do not know when it sank" or "when it sank is unknown"."""
    if not any(child.lower_ == "when" for child in word.lefts):
        return False
    is_object = clauses.lemma(word.head) in _KNOWING and word.head.i < word.i
    is_subject = word.i < word.head.i and not clauses.has_subject(word.head)
    return word.dep_ in _QUESTIONS or is_object or (is_subject and word.head.lemma_ == "be")


def _describes_the_subject(word: Token) -> bool:
    """Say whether this is "studied" in "Roe, who studied law, was elected"."""
    is_set_off = word.dep_ in ("relcl", "acl") and "," in word.doc[word.head.i : word.i].text
    return is_set_off and word.head.dep_ in _SUBJECTS and clauses.tense(word) == clauses.PAST


def _is_later_step(word: Token, time: Span) -> bool:
    """Say whether the story moves on between a word and a later time of its sentence.

    It does in "went to Pisa, where he died in May", and in "In May he wed, and in June ...".
    """
    between, before = word.doc[word.i + 1 : time.start], word.doc[word.sent.start : word.i]
    if any(each.lower_ in _RELATIVES for each in between):
        return True
    is_led = (
        len(before) > 1 and before[0].lower_ in ("in", "on") and not any(map(_is_finite, before))
    )
    is_dated = is_led and any(each.like_num or each.shape_.startswith("d") for each in before[:4])
    return is_dated and any(each.text in ",;" for each in between)


def _is_finite(word: Token) -> bool:
    return word.tag_ in ("VBD", "VBZ", "VBP") and clauses.is_verb(word)


def handicaps(doc: Doc, sheet: Sheet, rows: slice) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Return what to take from each slot's score, as a first bound and as a last.

    The open window is never barred.
    """
    slots, sentence = sheet.slots[rows], sheet.sentences
    as_first, as_last, is_unlikely = numpy.zeros((3, *slots.shape), dtype=bool)
    times = {n: time for n in numpy.unique(slots).tolist() if (time := sheet.marks[n].time)}
    yardsticks = [n for n, time in times.items() if is_yardstick(time)]
    messages = [n for n, time in times.items() if dates_a_message(time)]
    as_first |= numpy.isin(slots, yardsticks)
    as_last |= numpy.isin(slots, yardsticks + messages)
    for row, word in enumerate(doc[index] for index in sheet.words[rows].tolist()):
        as_first[row, 1:] = _asks_when(word)
        if any(child.lower_ == "never" for child in word.lefts):
            as_first[row, 1:] = as_last[row, 1:] = True
        if word.dep_ == "relcl" and clauses.is_past_perfect(word):  # Background of any age.
            as_first[row, TODAY_SLOT:FIRST_BACK] = as_first[row, STORY_SLOT:] = True
        for slot, time in enumerate(map(times.get, slots[row].tolist())):
            if time and sentence[word.i] == sentence[time.start]:
                is_limit = word.i < time.start and signal_of(time) in ENDINGS - {"to"}
                as_first[row, slot] |= is_limit or _is_reported(word, time)
                as_last[row, slot] |= _reports(word, time)
                is_unlikely[row, slot] = word.i < time.start and _is_later_step(word, time)
            elif time and word.i < time.start and slot >= FIRST_BACK:
                is_unlikely[row, slot] = True
                as_first[row, slot] |= word.lower_ == "born"  # A life starts before its dates.
        if _describes_the_subject(word):  # Only a time in its own clause is likely to start it.
            own = (times.get(number) for number in slots[row, 1:].tolist())
            is_unlikely[row, 1:] |= [not (time and word.is_ancestor(time.root)) for time in own]
    return BARRED * as_first + _UNLIKELY * is_unlikely, BARRED * as_last
