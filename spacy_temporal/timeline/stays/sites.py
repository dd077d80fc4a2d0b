"""Each mention of a place, with the words that govern it."""

import bisect
from itertools import islice
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ...annotations.places import Place, get_places
from ...annotations.structure import get_sections
from ...grammar import clauses
from ...grammar.status import status_of

MAX_CLIMB = 10
_HEADING_WORDS = 25
_SHARING_SUBJECT = {"conj", "xcomp", "advcl", "pcomp", "prep", "acomp", "dep"}


class Site(NamedTuple):
    span: Span
    place: Place
    head: Token  # "Rome" for "Pisa" in "to Rome and Pisa", and otherwise the mention's own.
    governor: Token  # "arrival" in "her arrival at Rome".
    verb: Token | None
    subject: Token | None  # The verb's, even if it stands with another verb.
    heading: Span | None  # The section whose heading holds the mention.
    cues: tuple[object, ...]

    @property
    def link(self) -> str:
        """The preposition, or else the mention's part in its clause."""
        return self.head.head.lower_ if self.head.dep_ == "pobj" else self.head.dep_


def bucket(number: int) -> int:
    return abs(number).bit_length() * (1 if number >= 0 else -1)


def climb(token: Token) -> list[Token]:
    return [token, *islice(token.ancestors, MAX_CLIMB)]


def is_proper(span: Span) -> bool:
    return span[-1].text[0].isupper() and span[-1].pos_ not in ("PRON", "ADV")


def subject_of(verb: Token) -> Token | None:
    for each in climb(verb):
        own = next((child for child in each.children if child.dep_.startswith("nsubj")), None)
        if each.dep_ == "acl" or (each.dep_ == "relcl" and own and own.tag_.startswith("W")):
            return each.head
        if own or each.dep_ not in _SHARING_SUBJECT:
            return own
    return None


def _site(span: Span, place: Place, section: Span | None, is_part: bool) -> Site:
    line = climb(span.root)
    head = next((each for each in line if each.dep_ not in ("conj", "appos")), line[-1])
    above = climb(head)[1:]
    governor = next((each for each in above if each.pos_ not in ("ADP", "ADV", "PART")), head)
    verb = next(filter(clauses.is_verb, above), None)
    subject = verb and subject_of(verb)
    opens = section is not None and span.start - section.start < _HEADING_WORDS
    is_heading = opens and not any(map(clauses.is_verb, span.doc[section.start : span.end]))  # type: ignore[union-attr]
    site = Site(span, place, head, governor, verb, subject, section if is_heading else None, ())
    link, lemma = site.link, clauses.lemma(governor)
    before = span.doc[max(0, span.start - 2) : span.start].text.lower().split()
    cues = (
        link,
        lemma,
        (link, lemma),
        (link, governor.pos_, governor.dep_),
        verb and clauses.lemma(verb),
        verb and (status_of(verb), clauses.tense(verb), clauses.is_past_perfect(verb)),
        verb and (verb.tag_, verb.dep_, subject is None),
        tuple(each.dep_ for each in line[:3]),
        subject and subject.tag_,
        (is_heading, opens, is_part),
        is_proper(span) or span[-1].lower_,
        span.root.ent_type_,
        before[-1:],
        span.doc[span.end : span.end + 1].text.lower(),
    )
    return site._replace(cues=cues)


def find_sites(doc: Doc) -> list[Site]:
    """Return them in text order. "Maine" comes after the "Portland, Maine" that holds it."""
    sections = [section.span for section in get_sections(doc)]
    starts = [section.start for section in sections]
    found = [(mention, place) for place in get_places(doc) for mention in place.mentions]
    sites, reach = [], 0
    for span, place in sorted(found, key=lambda pair: (pair[0].start, -pair[0].end)):
        number = bisect.bisect(starts, span.start) - 1
        sites.append(_site(span, place, sections[number] if number >= 0 else None, span.end <= reach))
        reach = max(reach, span.end)
    return sites
