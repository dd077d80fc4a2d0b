"""Each mention of a place, with the words that govern it."""

import bisect
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ...annotations.places import Place
from ...annotations.storage import Frame, get_frames
from ...annotations.structure import SECTION_PLACES, get_sections
from ...grammar import clauses
from ...grammar.status import status_of
from ...grammar.synopses import synopsis_tokens
from .senses import sense_of

# What a mention shows of someone. With ELSEWHERE, another mention shows them at the place.
LABELS = ("none", "arrival", "presence", "departure", "elsewhere", "absence")
NONE, ARRIVAL, PRESENCE, DEPARTURE, ELSEWHERE, ABSENCE = LABELS
ROLES = (ARRIVAL, PRESENCE, DEPARTURE)
VITAL = {"born", "buried", "died"}

_MAX_CLIMB = 10
_HEADING_WORDS, _BRACKET_WORDS = 25, 24
_HOURS = {"a.m.", "p.m.", "a.m", "p.m", "noon", "midnight", "o'clock"}
_LISTING = {",", "and", "or", "the", "then"}
_SHARING_SUBJECT = {"conj", "xcomp", "advcl", "pcomp", "prep", "acomp", "dep"}
_Held = tuple[Frame, Span] | tuple[None, None]


class Site(NamedTuple):
    span: Span
    place: Place
    line: list[Token]  # The mention's head, and the words above it.
    head: Token  # "Rome" for "Pisa" in "to Rome and Pisa", and otherwise the mention's own.
    governor: Token  # "arrival" in "her arrival at Rome".
    verb: Token | None
    subject: Token | None  # The verb's, even if it stands with another verb.
    status: str | None  # The verb's.
    roles: dict[int, str]  # For each word of the frame that holds the mention, its role.
    heading: Span | None  # The section whose heading holds the mention.
    is_dateline: bool
    is_in_a_life: bool  # In a bracket such as "(born 1850 in Linz)".
    cues: tuple[object, ...] = ()

    @property
    def link(self) -> str:
        """The preposition, or else the mention's part in its clause."""
        return self.head.head.lower_ if self.head.dep_ == "pobj" else self.head.dep_

    @property
    def is_told_of(self) -> bool:
        """Whether the text goes on to what happened there: "left for Goa, where they dined"."""
        following = self.span.doc[self.span.end : self.span.end + 4]
        return [each.lower_ for each in following if each.is_alpha][:1] == ["where"]

    @property
    def is_subjectless(self) -> bool:
        """Whether the clause leaves its subject out, as a diary's "Reached Lyon" does."""
        first = first_partner(self.verb) if self.verb and not self.subject else None
        if first is None or any(child.dep_ in ("expl", "attr") for child in first.children):
            return False  # "There were floods in Lyon"
        is_main = first.dep_ in ("ROOT", "ccomp", "parataxis") and first.tag_ in ("VBD", "VBN")
        return is_main and first.lower_ not in VITAL  # "Born in Linz" is a notice's.


def bucket(number: int) -> int:
    return number.bit_length() if number >= 0 else -number.bit_length()


def climb(token: Token) -> list[Token]:
    line = [token]
    while len(line) <= _MAX_CLIMB and (head := line[-1].head).i != line[-1].i:
        line.append(head)
    return line


def first_partner(word: Token) -> Token:
    if word.dep_ not in ("conj", "appos"):
        return word
    return next((each for each in climb(word) if each.dep_ not in ("conj", "appos")), word)


def is_proper(span: Span) -> bool:
    return (last := span[-1]).text[0].isupper() and last.pos_ not in ("PRON", "ADV")


def _is_an_hour(word: Token) -> bool:
    """A parser takes the hour for the subject of a log's "At 9 anchored"."""
    is_after_at = word.like_num and word.doc[word.i - 1].lower_ == "at"
    return is_after_at or word.lower_ in _HOURS


def subject_of(verb: Token) -> Token | None:
    for each in climb(verb):
        own = next((child for child in each.children if child.dep_.startswith("nsubj")), None)
        if own and _is_an_hour(own):
            return None
        if each.dep_ == "acl" or (each.dep_ == "relcl" and own and own.tag_.startswith("W")):
            return each.head
        if own or each.dep_ not in _SHARING_SUBJECT:
            return own
    return None


def _cues(site: Site, held: _Held) -> tuple[object, ...]:
    span, verb, governor, link = site.span, site.verb, site.governor, site.link
    (frame, role), lemma = held, clauses.lemma(governor)
    return (
        link,
        lemma,
        (link, lemma),
        (link, governor.pos_, governor.dep_),
        verb and clauses.lemma(verb),
        verb and (site.status, clauses.tense(verb), clauses.is_past_perfect(verb)),
        verb and (verb.tag_, verb.dep_, site.subject is None),
        tuple(each.dep_ for each in site.line[:3]),
        site.subject and site.subject.tag_,
        (site.heading is not None, site.is_dateline),
        is_proper(span) or span[-1].lower_,
        site.line[0].ent_type_,
        (site.place.geo and site.place.geo.kind, min(bucket(len(site.place.mentions)), 3)),
        role and (role.label_, link, min(span.start - role.start, 3)),
        role and frame and (role.label_, clauses.lemma(frame.predicate.root)),
        span.doc[max(0, span.start - 1) : span.start].text.lower(),
        span.doc[span.end : span.end + 1].text.lower(),
        span.doc[max(0, site.head.left_edge.i - 2) : site.head.left_edge.i].text.lower(),
        (site.head == site.line[0], link),
        (sense_of(governor), link),
        (sense_of(governor), governor == verb),
        (sense_of(verb), link, governor == verb),
        (sense_of(verb), site.status),
        verb and verb.head != verb and (sense_of(verb.head), verb.dep_),
    )


def _head(span: Span, last: Site | None) -> Token:
    """A long list of places is seldom parsed as one, so the words between them decide."""
    head = first_partner(span.root)
    if last is None or not 0 < span.start - last.span.end < 4 or head.dep_.startswith("nsubj"):
        return head
    between = span.doc[last.span.end : span.start]
    return last.head if all(each.is_space or each.lower_ in _LISTING for each in between) else head


def _is_in_a_life(span: Span) -> bool:
    before = span.doc[max(0, span.start - _BRACKET_WORDS) : span.start].text
    _, bracket, inside = before.rpartition("(")
    return bool(bracket) and ")" not in inside and not VITAL.isdisjoint(inside.split())


def _site(
    span: Span, place: Place, head: Token, section: Span | None, is_dateline: bool, held: _Held
) -> Site:
    above = climb(head)[1:]
    governor = next((each for each in above if each.pos_ not in ("ADP", "ADV", "PART")), head)
    verb = next(filter(clauses.is_verb, above), None)
    subject, status = (subject_of(verb), status_of(verb)) if verb else (None, None)
    if section and not is_dateline:
        is_near = span.start - section.start < _HEADING_WORDS
        if not is_near or any(map(clauses.is_verb, span.doc[section.start : span.end])):
            section = None
    spans = held[0].roles if held[0] else []
    roles = {i: each.label_ for each in spans for i in range(each.start, each.end)}
    site = Site(
        span,
        place,
        climb(span.root)
        if head in (span.root, *span.root.ancestors)
        else [span.root, *climb(head)],
        head,
        governor,
        verb,
        subject,
        status,
        roles,
        section,
        is_dateline,
        _is_in_a_life(span),
    )
    return site._replace(cues=_cues(site, held))


def _smallest_roles(doc: Doc) -> dict[int, _Held]:
    roles = ((frame, role) for frame in get_frames(doc) for role in frame.roles)
    ranked = sorted(roles, key=lambda pair: -len(pair[1]))
    return {i: (frame, role) for frame, role in ranked for i in range(role.start, role.end)}


def find_sites(doc: Doc, places: Iterable[Place]) -> Iterator[Site]:
    """Yield them in text order. In "Portland, Maine", "Maine" only says which Portland."""
    sections = [section.span for section in get_sections(doc)]
    starts = [section.start for section in sections]
    datelines = {place.start for _, place in SECTION_PLACES.read(doc)}
    topics = synopsis_tokens(doc)
    found = [(m, place) for place in places for m in place.mentions if m.start not in topics]
    reach, roles, last = 0, _smallest_roles(doc), None
    for span, place in sorted(found, key=lambda pair: (pair[0].start, -pair[0].end)):
        if span.end > reach or doc[span.start - 1].text != ",":
            number = bisect.bisect(starts, span.start) - 1
            section = sections[number] if number >= 0 else None
            held = roles.get(span.root.i, (None, None))
            last = _site(span, place, _head(span, last), section, span.start in datelines, held)
            yield last
        reach = max(reach, span.end)
