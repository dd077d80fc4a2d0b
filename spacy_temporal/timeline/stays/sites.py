"""Each mention of a place, with the words that govern it."""

import bisect
from itertools import islice
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ...annotations.places import Place, get_places
from ...annotations.storage import Frame, get_frames
from ...annotations.structure import get_sections
from ...grammar import clauses
from ...grammar.status import status_of

# What a mention shows of someone. With ELSEWHERE, another mention shows them at the place.
NONE, ARRIVAL, PRESENCE, DEPARTURE, ELSEWHERE, ABSENCE = LABELS = (
    "none",
    "arrival",
    "presence",
    "departure",
    "elsewhere",
    "absence",
)
MAX_CLIMB = 10
_HEADING_WORDS = 25
_SHARING_SUBJECT = {"conj", "xcomp", "advcl", "pcomp", "prep", "acomp", "dep"}

Held = tuple[Frame | None, Span | None]


class Site(NamedTuple):
    span: Span
    place: Place
    head: Token  # "Rome" for "Pisa" in "to Rome and Pisa", and otherwise the mention's own.
    governor: Token  # "arrival" in "her arrival at Rome".
    verb: Token | None
    subject: Token | None  # The verb's, even if it stands with another verb.
    status: str | None  # The verb's.
    roles: dict[int, str]  # For each word of the frame that holds the mention, its role.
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


def _site(span: Span, place: Place, section: Span | None, is_part: bool, held: Held) -> Site:
    line = climb(span.root)
    head = next((each for each in line if each.dep_ not in ("conj", "appos")), line[-1])
    above = climb(head)[1:]
    governor = next((each for each in above if each.pos_ not in ("ADP", "ADV", "PART")), head)
    verb = next(filter(clauses.is_verb, above), None)
    subject = verb and subject_of(verb)
    opens = section is not None and span.start - section.start < _HEADING_WORDS
    is_heading = opens and not any(map(clauses.is_verb, span.doc[section.start : span.end]))  # type: ignore[union-attr]
    status, (frame, role) = verb and status_of(verb), held
    roles = (
        {i: each.label_ for each in frame.roles for i in range(each.start, each.end)}
        if frame
        else {}
    )
    heading = section if is_heading else None
    site = Site(span, place, head, governor, verb, subject, status, roles, heading, ())
    link, lemma = site.link, clauses.lemma(governor)
    before = span.doc[max(0, span.start - 2) : span.start].text.lower().split()
    cues = (
        link,
        lemma,
        (link, lemma),
        (link, governor.pos_, governor.dep_),
        verb and clauses.lemma(verb),
        verb and (status, clauses.tense(verb), clauses.is_past_perfect(verb)),
        verb and (verb.tag_, verb.dep_, subject is None),
        tuple(each.dep_ for each in line[:3]),
        subject and subject.tag_,
        (is_heading, opens, is_part),
        is_proper(span) or span[-1].lower_,
        span.root.ent_type_,
        (place.geo and place.geo.kind, bucket(len(place.mentions))),
        role and (role.label_, link, min(span.start - role.start, 3)),
        role and frame and (role.label_, clauses.lemma(frame.predicate.root)),
        before[-1:],
        span.doc[span.end : span.end + 1].text.lower(),
    )
    return site._replace(cues=cues)


def _smallest_roles(doc: Doc) -> dict[int, Held]:
    roles = ((frame, role) for frame in get_frames(doc) for role in frame.roles)
    ranked = sorted(roles, key=lambda pair: -len(pair[1]))
    return {i: (frame, role) for frame, role in ranked for i in range(role.start, role.end)}


def find_sites(doc: Doc) -> list[Site]:
    """Return them in text order. "Maine" comes after the "Portland, Maine" that holds it."""
    sections = [section.span for section in get_sections(doc)]
    starts = [section.start for section in sections]
    found = [(mention, place) for place in get_places(doc) for mention in place.mentions]
    sites, reach, roles = [], 0, _smallest_roles(doc)
    for span, place in sorted(found, key=lambda pair: (pair[0].start, -pair[0].end)):
        number = bisect.bisect(starts, span.start) - 1
        section = sections[number] if number >= 0 else None
        held = roles.get(span.root.i, (None, None))
        sites.append(_site(span, place, section, span.end <= reach, held))
        reach = max(reach, span.end)
    return sites
