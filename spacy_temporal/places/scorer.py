"""Scores for mentions of places, for their joins, and for what holds what."""

from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.places import DESCRIPTION, NAME, PLACE_MENTIONS, PLACES, get_places
from ..heads.scoring import prf


def _mentions(doc: Doc, label: str) -> set[tuple[int, int]]:
    spans = doc.spans.get(PLACE_MENTIONS, ())
    return {(span.start_char, span.end_char) for span in spans if span.label_ == label}


def _links(doc: Doc) -> tuple[set[tuple[int, int]], set[tuple[int, int]]]:
    """Pair each description with its place's first name, and each place with its holder's.

    A mention is known by where it ends, and a name with a qualifier by its own words alone.
    """
    end_of = {span.start: span.end_char for span in doc.spans.get(PLACE_MENTIONS, ())}
    names = {end for _, end in _mentions(doc, NAME)}
    places, firsts, joins = get_places(doc), {}, set()
    for place in places:
        own = [end_of.get(mention.start, mention.end_char) for mention in place.mentions]
        first = next((end for end in own if end in names), own[0])
        firsts.update({mention.start: first for mention in place.mentions})
        joins |= {(end, first) for end in own if end not in names and first in names}
    held = [(p.mentions[0].start, p.within.start) for p in places if p.within]
    return joins, {(firsts[inner], firsts[outer]) for inner, outer in held}


def score_places(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """Names must have their exact bounds. A description must end where its label does."""
    scores = {key: PRFScore() for key in ("names", "descriptions", "joins", "within")}
    for example in examples:
        docs = example.predicted, example.reference
        if PLACE_MENTIONS in example.reference.spans:
            scores["names"].score_set(*(_mentions(doc, NAME) for doc in docs))
        if PLACES.is_set(example.reference):
            found = ({end for _, end in _mentions(doc, DESCRIPTION)} for doc in docs)
            scores["descriptions"].score_set(*found)
            for key, *sets in zip(("joins", "within"), *map(_links, docs), strict=True):
                scores[key].score_set(*sets)
    return {k: v for key, score in scores.items() for k, v in prf(f"place_{key}", score).items()}
