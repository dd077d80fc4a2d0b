"""The typed results that `doc._.temporal` gives, each with its JSON."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from spacy.tokens import Span

from ..ligatures import plain_name
from . import storage
from .places import Geo
from .storage import Answer
from .tables import text_of


def _offsets(span: Span) -> dict[str, Any]:
    return {"start": span.start_char, "end": span.end_char}


def _span_json(span: Span) -> dict[str, Any]:
    return {**_offsets(span), "text": text_of(span)}


@dataclass(frozen=True)
class Time:
    id: str
    span: Span
    type: str | None
    value: str | None  # None if the text does not settle it.
    zone: str | None = None

    @property
    def text(self) -> str:
        return text_of(self.span)

    def to_json(self) -> dict[str, Any]:
        facts = {"type": self.type, "value": self.value, "zone": self.zone}
        return {"id": self.id, **_span_json(self.span), **facts}


@dataclass(frozen=True)
class When:
    """The days within which something falls. None is an open bound."""

    earliest: date | None = None
    latest: date | None = None
    basis: str | None = None
    time: Time | None = None
    clock: str | None = None
    zone: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "earliest": self.earliest and self.earliest.isoformat(),
            "latest": self.latest and self.latest.isoformat(),
            "basis": self.basis,
            "time": self.time and self.time.id,
            "clock": self.clock,
            "zone": self.zone,
        }


@dataclass(frozen=True)
class Person:
    """A person, a group or a vessel."""

    id: str
    name: str
    kind: str
    mentions: tuple[Span, ...]
    members: tuple[str, ...] = ()  # A group's, as ids.

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "kind": self.kind,
            "mentions": list(map(_span_json, self.mentions)),
            "members": list(self.members),
        }


@dataclass(frozen=True)
class Place:
    id: str
    name: str
    mentions: tuple[Span, ...]
    within: str | None  # The id of the place that holds it.
    geo: Geo | None

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "mentions": list(map(_span_json, self.mentions)),
            "within": self.within,
            "geo": self.geo and self.geo._asdict(),
        }


@dataclass(frozen=True)
class Page:
    span: Span
    label: str

    def to_json(self) -> dict[str, Any]:
        return {**_offsets(self.span), "label": self.label}


@dataclass(frozen=True)
class Section:
    """A stretch with a date or a writer of its own."""

    span: Span
    when: When
    author: Person | None
    place: Place | None
    kind: str | None

    def to_json(self) -> dict[str, Any]:
        return {
            **_offsets(self.span),
            "when": self.when.to_json(),
            "author": self.author and self.author.id,
            "place": self.place and self.place.id,
            "kind": self.kind,
        }


@dataclass(frozen=True)
class Event:
    id: str
    span: Span
    event_class: str | None
    sentence: Span
    status: str | None = None
    when: When = When()
    until: When = When()
    length: str | None = None
    said_by: Person | None = None

    @property
    def text(self) -> str:
        return text_of(self.span)

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            **_span_json(self.span),
            "class": self.event_class,
            "sentence": _offsets(self.sentence),
            "status": self.status,
            "when": self.when.to_json(),
            "until": self.until.to_json(),
            "length": self.length,
            "said_by": self.said_by and self.said_by.id,
        }


@dataclass(frozen=True)
class Relation:
    """`source` stands before `target` in the text. BEFORE means that it is first in time too."""

    source: Event
    target: Event
    scheme: str
    label: str
    score: float | None

    def to_json(self) -> dict[str, Any]:
        return {
            "source": self.source.id,
            "target": self.target.id,
            "scheme": self.scheme,
            "label": self.label,
            "score": self.score,
        }


@dataclass(frozen=True)
class Role:
    label: str
    span: Span

    @property
    def text(self) -> str:
        return text_of(self.span)


@dataclass(frozen=True)
class Frame:
    predicate: Span
    event: Event | None
    roles: tuple[Role, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "predicate": _span_json(self.predicate),
            "event": self.event and self.event.id,
            "roles": [{"label": role.label, **_span_json(role.span)} for role in self.roles],
        }


@dataclass(frozen=True)
class Whereabout:
    """Whether `entity` is at `place` before, during and after what `verb` tells."""

    entity: Span
    place: Span
    verb: Span
    event: Event | None
    sentence: Span
    status: str | None  # The verb's.
    before: Answer
    during: Answer
    after: Answer

    def to_json(self) -> dict[str, Any]:
        return {
            "entity": _span_json(self.entity),
            "place": _span_json(self.place),
            "verb": _span_json(self.verb),
            "event": self.event and self.event.id,
            "sentence": _offsets(self.sentence),
            "status": self.status,
            **{anchor: getattr(self, anchor)._asdict() for anchor in storage.ANCHORS},
        }


@dataclass(frozen=True)
class Stay:
    place: Span
    arrival: When
    departure: When
    evidence: tuple[int, ...]  # Indexes into `whereabouts`.
    place_id: str | None = None
    said_by: Person | None = None
    support: tuple[Span, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "place": plain_name(text_of(self.place)),
            "arrival": self.arrival.to_json(),
            "departure": self.departure.to_json(),
            "evidence": list(self.evidence),
            "place_id": self.place_id,
            "said_by": self.said_by and self.said_by.id,
            "support": list(map(_span_json, self.support)),
        }

    def covers(self, day: date) -> str | None:
        """Return `certain`, `possible` if the day is only among the stay's known dates, or None."""
        came, left = self.arrival.latest, self.departure.earliest
        if came and left and came <= day <= left:
            return "certain"
        known = [
            each for each in (self.arrival.earliest, came, left, self.departure.latest) if each
        ]
        return "possible" if len(known) > 1 and min(known) <= day <= max(known) else None


@dataclass(frozen=True)
class Presence:
    """An answer of `where`."""

    place: Span
    certainty: str
    stay: Stay
    is_absence: bool = False


@dataclass(frozen=True)
class Itinerary:
    name: str
    mentions: tuple[Span, ...]
    stays: tuple[Stay, ...]
    person: Person | None = None
    absences: tuple[Stay, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "mentions": list(map(_span_json, self.mentions)),
            "stays": [stay.to_json() for stay in self.stays],
            "person": self.person and self.person.id,
            "absences": [absence.to_json() for absence in self.absences],
        }


@dataclass(frozen=True)
class Entry:
    """One row of a chronology: a happening, with every event that tells it."""

    id: str
    events: tuple[Event, ...]
    text: str
    when: When
    until: When
    status: str | None
    people: tuple[Person, ...]
    places: tuple[Place, ...]
    said_by: Person | None
    score: float | None

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "events": [event.id for event in self.events],
            "text": self.text,
            "when": self.when.to_json(),
            "until": self.until.to_json(),
            "status": self.status,
            "people": [person.id for person in self.people],
            "places": [place.id for place in self.places],
            "said_by": self.said_by and self.said_by.id,
            "score": self.score,
        }
