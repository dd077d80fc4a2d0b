"""How a mention of someone stands to a mention of a place."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from spacy.tokens import Span, Token

from ...annotations.people import Person
from .sites import Site, bucket, climb, first_partner

_N_CUES = 12
_LONGEST_PATH = 6


class Mention(NamedTuple):
    span: Span
    person: Person
    head: Token
    partner: Token  # "Ann" for "Tom" in "Ann and Tom left", and otherwise the head.
    is_a_subject: bool

    @classmethod
    def of(cls, span: Span, person: Person) -> Self:
        partner = first_partner(span.root)
        return cls(span, person, span.root, partner, partner.dep_.startswith("nsubj"))


class Tie(NamedTuple):
    words: tuple[Token | None, Token | None]  # The mention's head, and the word above it.
    cues: tuple[object, ...]


def _path(start: Token, site: Site) -> tuple[str, ...] | None:
    """Return the relations that lead up from a word, and then down to the place."""
    depths = {token.i: depth for depth, token in enumerate(site.line)}
    line = climb(start)
    for height, token in enumerate(line):
        if token.i in depths:
            down = (each.dep_ for each in reversed(site.line[: depths[token.i]]))
            return (*(each.dep_ for each in line[:height]), "^", *down)
    return None


def is_subject(mention: Mention | None, site: Site) -> bool:
    if mention is None or site.verb is None:
        return False
    if site.subject is None:  # In "On 6 July Moller left", a parser takes the name for the date's.
        return mention.span.end == site.verb.i and site.verb.tag_ == "VBD"
    return site.subject.i in (mention.partner.i, mention.head.i)


def distance(mention: Mention, site: Site, sentence: Sequence[int]) -> float:
    """Grammar counts in the sentence itself. Elsewhere an earlier subject is nearest."""
    word, at = mention.head.i, site.span.start
    if sentence[word] != sentence[at]:
        return 20 + abs(word - at) * (2 if word > at else 1) + 15 * (not mention.is_a_subject)
    if is_subject(mention, site):
        return 0
    return len(_path(mention.head, site) or site.line) + abs(word - at) / 100


def make_tie(mention: Mention | None, person: Person, site: Site, sentence: Sequence[int]) -> Tie:
    """The mention may be of the person's group or ship."""
    if mention is None:
        return Tie((None, None), (None,) * _N_CUES)
    head, partner, at = mention.head, mention.partner, site.span.start
    apart = bucket(sentence[head.i] - sentence[at])
    path = None if apart else _path(head, site)
    turn = path.index("^") if path else 0
    is_under = site.heading is not None and site.heading.start <= head.i < site.heading.end
    is_object = partner.dep_ == "pobj"
    cues = (
        (mention.person is person, mention.person.kind, is_subject(mention, site)),
        (apart, partner.dep_),
        bucket(head.i - at),
        (site.roles.get(head.i), site.roles.get(site.line[0].i)),
        (site.roles.get(head.i), head.dep_, apart == 0),
        path if path and len(path) <= _LONGEST_PATH else bool(path),
        path and path[:turn][-3:],
        path and path[turn:][:3],
        (head == site.subject, partner == site.subject, site.subject and site.subject.dep_),
        (head.lower_ if head.pos_ == "PRON" else head.tag_, apart == 0),
        (partner.head.lower_ if is_object else partner.dep_, apart == 0),
        (is_under, site.span.start <= head.i < site.span.end, head.head == site.governor),
    )
    return Tie((head, partner.head.head if is_object else partner.head), cues)
