"""The words that name a place, each with the word whose event sets its clock."""

from collections.abc import Iterator
from itertools import islice

from spacy.tokens import Doc, Token

from ...annotations.places import Place, get_places
from ...grammar.clauses import has_subject, is_verb, lemma
from ...grammar.lexicon import PLACE, is_a
from .phrases import preposition_of
from .wide import PLACE_TYPES, PLACE_VERBS, PREPOSITIONS, RELATIVE

_MAX_CLIMB = 12
_ADVERBS = set(
    "aboard abroad ashore downstairs here hither home indoors thence there thither upstairs".split()
)
_STAND_INS = {"it", "its", "where", "which", "hence"}
_PREPOSITIONS = PREPOSITIONS | {"about", "beneath", "by", "past", "under", "upon"}
# Nouns that tell of being at, coming to or going from the place that follows them.
_HAPPENINGS = set(
    "arrival assault attack battle birth capture death departure embarkation evacuation "
    "excursion expedition flight imprisonment invasion journey landing march meeting occupation "
    "passage removal residence retreat return ride siege sojourn stay tour trip visit "
    "voyage".split()
)
_PAST_PLACE_VERBS = {"left", "fled", *(verb.removesuffix("e") + "ed" for verb in PLACE_VERBS)}


def _is_misread_verb(word: Token) -> bool:
    """The parser takes a diary's "Reached Lyon" for one name."""
    return word.lower_ in _PAST_PLACE_VERBS and word.dep_ in ("compound", "amod") and word.is_title


def _is_governed_as_a_place(noun: Token) -> bool:
    if (preposition := preposition_of(noun)) is not None:
        is_part = preposition.lower_ == "of" and is_a(preposition.head, PLACE)
        return preposition.lower_ in _PREPOSITIONS or (is_part and noun.pos_ == "PROPN")
    return noun.dep_ == "dobj" and lemma(noun.head) in PLACE_VERBS


class Sites:
    """Where each word means, as `places` found it."""

    def __init__(self, doc: Doc) -> None:
        self.places: dict[int, Place] = {}  # By the heads of their mentions.
        self._qualifiers: set[int] = set()  # "Maine" in "Portland, Maine".
        mentions = ((span, place) for place in get_places(doc) for span in place.mentions)
        reach = 0
        for span, place in sorted(mentions, key=lambda each: (each[0].start, -each[0].end)):
            if span.end <= reach and doc[span.start - 1].text == ",":
                self._qualifiers.add(span.root.i)
            elif span.end > reach and span.text.lower() not in _STAND_INS:
                self.places[span.root.i] = place
            reach = max(reach, span.end)

    def __contains__(self, token: Token) -> bool:
        """`places` leaves out rooms, roads and the like, so those count where they are led to."""
        if token.i in self.places:
            return token.dep_ not in ("compound", "amod")
        if token.lower_ in _ADVERBS:
            return token.tag_ != "EX" and token.dep_ not in ("expl", "compound")
        if token.i in self._qualifiers or not _is_governed_as_a_place(token):
            return False
        return (
            token.ent_type_ in PLACE_TYPES or is_a(token, PLACE)
        ) and token.lower_ not in RELATIVE


def above(token: Token) -> Iterator[Token]:
    return islice(token.ancestors, _MAX_CLIMB)


def clock_of(word: Token) -> Token | None:
    """Return the nearest verb above the word, or a noun such as "arrival" on the way to it."""
    for steps, each in enumerate(above(word)):
        if is_verb(each) or (steps < 2 and lemma(each) in _HAPPENINGS):
            return each
    return next(filter(_is_misread_verb, word.lefts), None)


def is_subjectless(clock: Token) -> bool:
    """Say whether the clause leaves its subject out, as a diary's "Reached Lyon" does."""
    line = [each for each in (clock, *above(clock)) if is_verb(each)]
    if not line:
        return _is_misread_verb(clock)
    return line[-1].tag_ != "VB" and not any(map(has_subject, line))
