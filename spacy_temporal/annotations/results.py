"""The typed results that `doc._.temporal` gives, each with its JSON."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from spacy.tokens import Span

from . import storage
from .storage import Answer


def _offsets(span: Span) -> dict[str, Any]:
    return {"start": span.start_char, "end": span.end_char}


def _span_json(span: Span) -> dict[str, Any]:
    return {**_offsets(span), "text": span.text}


@dataclass(frozen=True)
class Time:
    id: str
    span: Span
    type: str | None
    value: str | None  # None if the text does not settle it.

    @property
    def text(self) -> str:
        return self.span.text

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, **_span_json(self.span), "type": self.type, "value": self.value}


@dataclass(frozen=True)
class When:
    """The days within which something falls. None is an open bound."""

    earliest: date | None = None
    latest: date | None = None
    basis: str | None = None
    time: Time | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "earliest": self.earliest and self.earliest.isoformat(),
            "latest": self.latest and self.latest.isoformat(),
            "basis": self.basis,
            "time": self.time and self.time.id,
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

    @property
    def text(self) -> str:
        return self.span.text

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
        return self.span.text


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

    def to_json(self) -> dict[str, Any]:
        return {
            "place": self.place.text,
            "arrival": self.arrival.to_json(),
            "departure": self.departure.to_json(),
            "evidence": list(self.evidence),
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


@dataclass(frozen=True)
class Itinerary:
    name: str
    mentions: tuple[Span, ...]
    stays: tuple[Stay, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "mentions": list(map(_span_json, self.mentions)),
            "stays": [stay.to_json() for stay in self.stays],
        }
