"""Mentions of places, as the plain form finds them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from spacy.tokens import Doc, Span, Token
from spacy.util import filter_spans

from ..annotations.given import given_spans
from ..annotations.places import DESCRIPTION, PLACE_MENTIONS
from ..grammar.lexicon import BEING, PLACE, is_a
from .gazetteer.index import Gazetteer, Match

PLACE_TYPES = ("GPE", "LOC", "FAC")
_PREPOSITIONS = ("in", "at", "to", "from", "near", "into")
MOVING = frozenset(
    "arrive come cycle depart drive emigrate flee fly go journey march move relocate return ride "
    "sail travel walk".split()
)
_LARGE_TOWN = 100_000
# These point at a place, and are none by themselves.
POINTERS = ("there", "here", "thither", "hither", "thence", "hence", "where", "it", "its")
# What a description's noun says of the gazetteer's entry for its place.
NOUN_CLASSES = {
    noun: kind
    for kind, nouns in {
        "town": "town city village capital port metropolis burg borough hamlet settlement",
        "country": "country land kingdom nation republic empire",
        "region": "region province state county district colony island",
        "water": "river stream bay lake sea gulf harbour harbor creek",
        "any": "place",
    }.items()
    for noun in nouns.split()
}


@dataclass(eq=False)
class Mention:
    span: Span
    is_named: bool = True
    same: "Mention | None" = None  # Another mention of its place.
    holder: "Mention | None" = None  # A mention of the place that the text puts it in.
    qualifier: "Mention | None" = None  # "Maine" in "Portland, Maine".

    @property
    def bounds(self) -> tuple[int, int]:
        return self.span.start, self.span.end

    @property
    def is_pointer(self) -> bool:
        return self.span.text.lower() in POINTERS

    @property
    def noun_class(self) -> str | None:
        return NOUN_CLASSES.get(self.span[-1].lower_)

    @property
    def looks_back(self) -> bool:
        """Say whether it takes its place to be known: "there", "the city", "this island"."""
        if self.is_named or self.is_pointer:
            return self.is_pointer
        return self.noun_class is not None and self.span[0].lower_ not in ("a", "an", "another")

    @property
    def is_household(self) -> bool:
        """Say whether it is the name in "dined at Lydia's", with no noun after it."""
        after = self.span.doc[self.span.end : self.span.end + 2]
        if not (self.is_named and after and after[0].lower_ in ("'s", "\u2019s")):
            return False
        is_owner = len(after) > 1 and after[1].pos_ in (
            "NOUN",
            "PROPN",
            "ADJ",
            "NUM",
            "VERB",
            "AUX",
        )
        before = self.span.doc[max(0, self.span.start - 3) : self.span.start]
        return not is_owner and any(token.lower_ in _PREPOSITIONS for token in before)

    @property
    def name(self) -> Span:
        """Its words, with a household's "'s"."""
        return self.span.doc[self.span.start : self.span.end + self.is_household]

    @property
    def whole(self) -> Span:
        """Its words, with any qualifier's."""
        return (
            self.span.doc[self.span.start : self.qualifier.span.end]
            if self.qualifier
            else self.name
        )


def given_mentions(doc: Doc) -> list[Mention] | None:
    """Return the user's own mentions, if there are any. Of two that overlap, the longer counts."""
    spans = given_spans(doc, PLACE_MENTIONS)
    if spans is None:
        return None
    return [Mention(span, span.label_ != DESCRIPTION) for span in filter_spans(filter(len, spans))]


def trimmed(span: Span) -> Span:
    """Return a name without its article, its possessive, or the spaces and marks around it."""
    while len(span) > 1 and (span[0].text == "the" or span[0].is_space or span[0].is_punct):
        span = span[1:]
    while len(span) > 1 and (span[-1].tag_ == "POS" or span[-1].is_space or span[-1].is_punct):
        span = span[:-1]
    return span


def is_famous(matches: list[Match]) -> bool:
    return any(m.is_plain and m.entry.population >= _LARGE_TOWN for m in matches)


def split_name(span: Span) -> Iterator[Span]:
    """Yield the names between the commas, trimmed."""
    for is_comma, group in groupby(span, key=lambda token: token.text == ","):
        words = list(group)
        if not is_comma and any(letter.isalpha() for word in words for letter in word.text):
            yield trimmed(span.doc[words[0].i : words[-1].i + 1])


def entity_mentions(doc: Doc, gazetteer: Gazetteer) -> list[Mention]:
    """Take the pipeline's places, and what it took for a person or a firm in "flew to Austin"."""
    spans: list[Span] = []
    for entity in doc.ents:
        span = trimmed(entity)
        if entity.label_ in PLACE_TYPES:
            spans += split_name(span)
        elif entity.label_ in ("PERSON", "ORG") and span.start:
            word = doc[span.start - 1]
            is_led = word.lower_ in _PREPOSITIONS and entity[-1].tag_ != "POS"
            if is_led and _takes_a_place(word) and is_famous(gazetteer.find(span.text)):
                spans.append(span)
    return list(map(Mention, spans))


def with_returns(doc: Doc, mentions: list[Mention]) -> list[Mention]:
    """Add the place of "back at the depot", which the tagger often misses in a terse note."""
    taken = {token.i for mention in mentions for token in mention.span}
    phrases = (doc[t.i : t.i + 4] for t in doc[:-3] if t.lower_ == "back" and t.dep_ == "advmod")
    added = [
        Mention(doc[article.i : noun.i + 1], is_named=False)
        for back, link, article, noun in phrases
        if back.head.lemma_ == "be"
        and (link.lower_, article.lower_) in (("at", "the"), ("in", "the"))
        and (noun.pos_, noun.dep_, noun.n_rights) == ("NOUN", "pobj", 0)
        and (is_a(noun, PLACE) or is_a(noun, BEING))  # WordNet has a clinic as its staff.
        and taken.isdisjoint((article.i, noun.i))
    ]
    return sorted([*mentions, *added], key=lambda mention: mention.bounds)


def _takes_a_place(preposition: Token) -> bool:
    return preposition.lower_ in ("in", "near") or preposition.head.lemma_ in MOVING
