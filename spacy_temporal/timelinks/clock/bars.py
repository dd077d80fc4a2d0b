"""The bounds that grammar rules out or makes unlikely, whatever the network believes."""

import numpy
from spacy.tokens import Doc, Span, Token

from ...grammar import clauses
from ...timex.asides import dates_a_message, is_yardstick
from ..attachment import ENDINGS, signal_of
from .features import Sheet
from .lapses import Lapses
from .options import FIRST_BACK, LAPSE_SLOT, NEXT_HEADING_SLOT, STORY_SLOT, TODAY_SLOT

BARRED, _UNLIKELY, _LAPSED = 1e4, 2.5, 2.0  # In logits. Chosen on held-out train books.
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


def _takes_so_long(word: Token, time: Span) -> bool:
    """Say whether this is "reached" in "we left on 1 May, and reached Cairo in a week"."""
    is_its_own = time.label_ == "DURATION" and clauses.governing_verb(time.root) == word
    return is_its_own and signal_of(time) in ("in", "after") and clauses.tense(word) == clauses.PAST


def _is_finite(word: Token) -> bool:
    return word.tag_ in ("VBD", "VBZ", "VBP") and clauses.is_verb(word)


def handicaps(
    doc: Doc, sheet: Sheet, lapses: Lapses, rows: slice
) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Return what to take from each slot's score, as a first bound and as a last.

    The open window is never barred.
    """
    slots, days, sentence = sheet.slots[rows], sheet.days[rows], sheet.sentences
    as_first, as_last, is_unlikely = numpy.zeros((3, *slots.shape), dtype=bool)
    at = {time.start: time for n in set(slots.ravel().tolist()) if (time := sheet.marks[n].time)}
    starts = numpy.array([mark.time.start if mark.time else -1 for mark in sheet.marks])[slots]
    for start, time in at.items():
        if is_yardstick(time):
            as_first |= starts == start
            as_last |= starts == start
        elif dates_a_message(time):
            as_last |= starts == start
    words = sheet.words[rows, None]
    is_near = (starts >= 0) & (sentence[starts] == sentence[words])
    is_ahead = (starts > words) & ~is_near
    is_ahead[:, :FIRST_BACK] = False
    is_unlikely |= is_ahead
    is_unlikely[:, NEXT_HEADING_SLOT] = True
    for row, word in enumerate(doc[index] for index in words[:, 0].tolist()):
        lefts = {child.lower_ for child in word.lefts} if word.n_lefts else ()
        as_first[row, 1:] |= "when" in lefts and _asks_when(word)
        if "never" in lefts:
            as_first[row, 1:] = as_last[row, 1:] = True
        if word.dep_ == "relcl" and clauses.is_past_perfect(word):  # Background of any age.
            as_first[row, TODAY_SLOT:FIRST_BACK] = as_first[row, STORY_SLOT:] = True
        if word.dep_ == "xcomp" and word.head.lower_ == "used" and word.head.tag_ == "VBD":
            is_unlikely[row, 1:] = True  # What used to be began no one knows when.
        if word.lower_ == "born":  # A life starts before its dates.
            as_first[row] |= is_ahead[row]
        for start in set(starts[row, is_near[row]].tolist()):
            time, own = at[start], starts[row] == start
            is_limit = word.i < start and signal_of(time) in ENDINGS - {"to"}
            as_first[row, own] |= is_limit
            if _is_reported(word, time):  # Nor may the days around today stand in for that one.
                as_first[row, own] = as_first[row, TODAY_SLOT:FIRST_BACK] = True
            as_last[row, own] |= _reports(word, time)
            is_unlikely[row, own] |= word.i < start and _is_later_step(word, time)
            if own[:LAPSE_SLOT].any() and _takes_so_long(word, time):
                reached = days[row, own.argmax(), 0]
                if reached <= days[row, TODAY_SLOT, 1]:
                    as_last[row] |= days[row, :, 1] < reached
                    is_unlikely[row] |= days[row, :, 1] < reached
                elif word.i < start:  # In a diary, "arrived in ten weeks" tells of the way there.
                    as_first[row, own] = as_last[row, own] = True
        if _describes_the_subject(word):  # Only a time in its own clause is likely to start it.
            below = [s for s in starts[row, is_near[row]].tolist() if word.is_ancestor(at[s].root)]
            is_unlikely[row, 1:] |= ~numpy.isin(starts[row, 1:], below)
    is_late, is_early, is_past = lapses.unlikely(rows)
    as_first_bound = BARRED * as_first + _UNLIKELY * is_unlikely + _LAPSED * is_late
    return as_first_bound, BARRED * (as_last | is_past) + _LAPSED * is_early
