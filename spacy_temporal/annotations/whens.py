"""Storage for dates, and for the one order that the `timeline` component infers."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .tables import Table, cell, read_spans, score_of

TIMELINE = "timeline"
TIME_ZONES = "time_zones"  # The times that give a zone, which is each span's `kb_id`.
TIME_DOUBTS = "time_doubts"
VERB_STATUSES = "verb_statuses"  # For the verbs of whereabouts records, which need not be events.
DATINGS = Table("datings", ("event", "when", "until"))
PLACINGS = Table("placings", ("word", "when", "own"))
PRECEDENCES = Table("precedences", ("earlier", "later"))


class Bounds(NamedTuple):
    """The days within which something falls, and the time expression that they rest on."""

    earliest: date | None
    latest: date | None
    basis: str | None
    time: Span | None
    clock: str | None = None  # HH:MM
    zone: str | None = None  # +HH:MM


OPEN = Bounds(None, None, None, None)


class Dating(NamedTuple):
    event: Span
    status: str
    when: Bounds
    until: Bounds
    length: str | None


class Doubt(NamedTuple):
    """How sure a time's value is, and how many days before and after it a likely rival reaches."""

    time: Span
    before: int
    after: int
    score: float


class Placing(NamedTuple):
    """Where the story's clock puts the start of an event or a verb."""

    word: Span
    when: Bounds
    own: Span | None  # The time that dates it directly.
    score: float | None  # In gold data, its weight in training.


def bounds_cell(bounds: Bounds, owner: Span, field: str = "") -> Span:
    """The span is the time, or else the owner. The label says which, after any field's name."""
    span = bounds.time or owner
    days = [day.isoformat() if day else "" for day in bounds[:2]]
    value = "/".join([*days, bounds.clock or "", bounds.zone or ""])
    label = f"{field}:{bounds.basis or ''}:{'time' if bounds.time else ''}"
    return Span(span.doc, span.start, span.end, label, kb_id=value)


def read_bounds(span: Span) -> Bounds:
    *_, basis, has_time = span.label_.split(":")
    parts = [part or None for part in span.kb_id_.split("/")]
    earliest, latest = (date.fromisoformat(day) if day else None for day in parts[:2])
    return Bounds(earliest, latest, basis or None, span if has_time else None, *parts[2:])


def set_datings(doc: Doc, datings: Iterable[Dating]) -> None:
    rows = (
        (
            Span(doc, event.start, event.end, status, kb_id=length or ""),
            bounds_cell(when, event),
            bounds_cell(until, event),
        )
        for event, status, when, until, length in datings
    )
    DATINGS.write(doc, rows)


def get_datings(doc: Doc) -> list[Dating]:
    return [
        Dating(event, event.label_, read_bounds(when), read_bounds(until), event.kb_id_ or None)
        for event, when, until in DATINGS.read(doc)
    ]


def set_placings(doc: Doc, placings: Iterable[Placing]) -> None:
    rows = (
        (cell(word, score=score), bounds_cell(when, word), cell(own, "time") if own else cell(word))
        for word, when, own, score in placings
    )
    PLACINGS.write(doc, rows)


def get_placings(doc: Doc) -> list[Placing]:
    return [
        Placing(word, read_bounds(when), own if own.label else None, score_of(word))
        for word, when, own in PLACINGS.read(doc)
    ]


def set_doubts(doc: Doc, doubts: Iterable[Doubt]) -> None:
    doc.spans[TIME_DOUBTS] = [cell(d.time, f"{d.before}/{d.after}", d.score) for d in doubts]


def get_doubts(doc: Doc) -> list[Doubt]:
    return [
        Doubt._make([span, *map(int, span.label_.split("/")), score_of(span)])
        for span in read_spans(doc, TIME_DOUBTS)
    ]
