"""How a mention of someone stands to a mention of a place."""

from collections.abc import Container, Sequence
from typing import NamedTuple, Self

from spacy.tokens import Span, Token

from ...annotations.people import Person
from ...grammar import clauses
from .senses import sense_of
from .sites import Site, bucket, climb, first_partner

_N_CUES = 22
_LONGEST_PATH = 6
_BEFORE_A_HEADING = 600  # A heading looks forward, so what comes before it counts as far off.


class Mention(NamedTuple):
    span: Span
    person: Person
    head: Token
    at: int  # The head's index.
    word: str  # The pronoun, or else the head's tag.
    partner: Token  # "Ann" for "Tom" in "Ann and Tom left", and otherwise the head.
    is_a_subject: bool
    governor: Token  # "letter" in "a letter from Ann".
    verb: Token | None
    part: tuple[
        str | None, ...
    ]  # Its link, the governor's word and sense, the verb's tag and sense.

    @classmethod
    def of(cls, span: Span, person: Person) -> Self:
        head = span.root
        partner = first_partner(head)
        link, governor = partner.dep_, partner.head
        if link == "pobj":
            link, governor = governor.lower_, governor.head
        verb = clauses.governing_verb(governor)
        tag = verb.tag_ if verb else None
        part = link, clauses.lemma(governor), sense_of(governor), tag, sense_of(verb)
        word = head.lower_ if head.pos_ == "PRON" else head.tag_
        return cls(
            span,
            person,
            head,
            head.i,
            word,
            partner,
            link.startswith("nsubj"),
            governor,
            verb,
            part,
        )


class Layout(NamedTuple):
    """For each token of a Doc, the number of its sentence, and how many of each came before it."""

    sentences: Sequence[int]
    paragraphs: Sequence[int]
    sections: Sequence[int]
    sites: Sequence[int]
    moves: Sequence[int]  # The datelines, and the places that someone plainly comes to.
    stops: Sequence[int]  # Semicolons.
    placed: Container[int]  # The sentences that have a site.
    witnessed: Container[int]  # Those that mention their writer.


class Tie(NamedTuple):
    words: tuple[Token | None, ...]  # The mention's head, its governor and its verb.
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
    return site.subject.i in (mention.partner.i, mention.at)


def distance(mention: Mention, site: Site, sentence: Sequence[int]) -> float:
    """Grammar counts in the sentence itself. Elsewhere an earlier subject is nearest."""
    word, at = mention.at, site.span.start
    if sentence[word] != sentence[at]:
        if site.heading is not None:
            return 20 + (word - at if word > at else _BEFORE_A_HEADING + at - word)
        return 20 + abs(word - at) * (2 if word > at else 1) + 15 * (not mention.is_a_subject)
    if is_subject(mention, site):
        return 0
    return len(_path(mention.head, site) or site.line) + abs(word - at) / 100


NO_TIE = Tie((None, None, None), (None,) * _N_CUES)


def make_tie(mention: Mention, is_own: bool, site: Site, layout: Layout) -> Tie:
    """Unless `is_own`, the mention is of the person's group or ship."""
    head, partner, i, at = mention.head, mention.partner, mention.at, site.span.start
    apart, paragraphs, sections, sites, moves, stops = [
        bucket(counts[i] - counts[at]) for counts in layout[:6]
    ]
    sentence, is_beside, role = layout.sentences[i], apart == 0, site.roles.get(i)
    setting = is_beside or (sentence in layout.placed, sentence in layout.witnessed)
    path = _path(head, site) if is_beside else None
    turn = path.index("^") if path else 0
    heading, subject = site.heading, site.subject
    is_under = heading is not None and heading.start <= i < heading.end
    link, word, sense, tag, verb_sense = mention.part
    cues = (
        (is_own, mention.person.kind, is_subject(mention, site)),
        (apart, partner.dep_),
        bucket(i - at),
        (role, site.roles.get(site.line[0].i)),
        (role, head.dep_, is_beside),
        path if path and len(path) <= _LONGEST_PATH else bool(path),
        path and path[:turn][-3:],
        path and path[turn:][:3],
        (head == subject, partner == subject, subject and subject.dep_),
        (mention.word, is_beside),
        (link, is_beside),
        (is_under, at <= i < site.span.end, is_beside and head.head == site.governor),
        (link, word),
        (link, tag, mention.verb == site.verb),
        (paragraphs, heading is not None),
        (sections, site.is_dateline),
        (sites, is_beside),
        (moves, apart > 0, site.is_dateline),
        (sense, link, is_beside),
        (verb_sense, setting),
        (setting, tag, moves == 0),
        is_beside and (stops, mention.is_a_subject),
    )
    return Tie((head, mention.governor, mention.verb), cues)
