"""Storage for who is who, and for who said what."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .tables import Records, Table, cell, ends, field

PEOPLE = Records("people", head="person")
CLAIMS = Table("claims", ("claim", "speaker"))
WRITERS = Table("writers", ("stretch", "writer"))  # Sections or not. A writer is a reference.

PersonKey = tuple[int, int, str]


def refer(anchor: Span, name: str) -> Span:
    """Return the span by which other records name a person: an anchor that carries the name.

    The anchor is a mention, or for a writer whom the text never mentions, any of their words.
    """
    return Span(anchor.doc, anchor.start, anchor.end, kb_id=name)


def person_key(reference: Span) -> PersonKey:
    return *ends(reference), reference.kb_id_


@dataclass(frozen=True, eq=False)
class Person:
    reference: Span
    kind: str  # person, group or vessel.
    mentions: tuple[Span, ...]  # In text order.
    members: tuple[Span, ...] = ()  # A group's, as references.

    @property
    def name(self) -> str:
        return self.reference.kb_id_


class Claim(NamedTuple):
    """Words that the text credits to someone other than its writer. Claims may nest."""

    span: Span
    speaker: Span  # A reference.


def set_people(doc: Doc, people: Iterable[Person]) -> None:
    records = (
        [
            field(f"person:{person.kind}", person.reference),
            *(field("mention", mention, "") for mention in person.mentions),
            *(field("member", member) for member in person.members),
        ]
        for person in people
    )
    PEOPLE.write(doc, records)


def get_people(doc: Doc) -> list[Person]:
    return [
        Person(head, head.label_.partition(":")[2], tuple(own["mention"]), tuple(own["member"]))
        for own in PEOPLE.read(doc)
        for head in own["person"]
    ]


def set_claims(doc: Doc, claims: Iterable[Claim]) -> None:
    CLAIMS.write(doc, ((cell(span), speaker) for span, speaker in claims))


def get_claims(doc: Doc) -> list[Claim]:
    return [Claim(*row) for row in CLAIMS.read(doc)]


def speakers_by_token(doc: Doc) -> dict[int, Span]:
    """Return the speaker of the innermost claim that holds each token."""
    claims = sorted(get_claims(doc), key=lambda claim: -len(claim.span))
    return {i: speaker for span, speaker in claims for i in range(span.start, span.end)}


def people_by_token(doc: Doc) -> dict[int, Person]:
    """Return whom each word of a mention means. In "her son", "her" is not the son."""
    found = ((mention, person) for person in get_people(doc) for mention in person.mentions)
    ranked = sorted(found, key=lambda pair: -len(pair[0]))
    return {i: person for span, person in ranked for i in range(span.start, span.end)}


def writers_by_token(doc: Doc) -> list[Span | None]:
    """Return the reference of whoever writes each token, if the text has a writer there."""
    writers: list[Span | None] = [None] * len(doc)
    for stretch, writer in WRITERS.read(doc):
        writers[stretch.start : stretch.end] = [writer] * len(stretch)
    return writers
