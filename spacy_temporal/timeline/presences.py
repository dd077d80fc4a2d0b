"""Statements of where someone was, as in "Roe was not in Leeds", which no tagger finds."""

from spacy.tokens import Doc, Span, Token

from ..annotations.given import given_spans, put_spans
from ..annotations.people import people_by_token
from ..annotations.places import get_places
from ..annotations.storage import EVENTS, get_events, in_text_order
from ..grammar.clauses import PAST, is_verb, lemma, tense

PRESENCE = "presence"
_LOCATING = ("aboard", "at", "in")
_REACH_WORDS = 4


def _locates(verb: Token, places: set[int]) -> bool:
    after = verb.doc[verb.i + 1 : verb.i + 1 + _REACH_WORDS]
    word = next((w for w in after if w.pos_ not in ("ADV", "SPACE") and w.dep_ != "neg"), None)
    if word is None or word.lower_ not in _LOCATING:
        return False
    return any(child.i in places for child in word.rights if child.dep_ == "pobj")


def add_presences(doc: Doc) -> None:
    """Add each past "be" that puts a person at a place, unless the user gave the events."""
    verbs = [w for w in doc if lemma(w) == "be" and is_verb(w) and tense(w) == PAST]
    if not verbs or given_spans(doc, EVENTS) is not None:
        return
    events, people = get_events(doc), people_by_token(doc)
    taken = {word.i for event in events for word in event}
    places = {word.i for place in get_places(doc) for span in place.mentions for word in span}
    found = []
    for verb in verbs:
        clause = verb.head if verb.dep_ == "conj" else verb
        subjects = [c for each in (verb, clause) for c in each.lefts if c.dep_ == "nsubj"]
        subject = subjects[0].i if subjects else verb.i - 1
        if verb.i not in taken and subject in people and _locates(verb, places):
            found.append(Span(doc, verb.i, verb.i + 1, "STATE", kb_id=PRESENCE))
    if found:
        put_spans(doc, EVENTS, in_text_order([*events, *found]))
