"""Storage for what the `timeline` component infers: dates, one order, and stays."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .tables import Table, cell

TIMELINE = "timeline"
VERB_STATUSES = "verb_statuses"  # For the verbs of whereabouts records, which need not be events.
DATINGS = Table("datings", ("event", "when", "until"))
PRECEDENCES = Table("precedences", ("earlier", "later"))
MENTIONS = Table("mentions", ("person", "mention"))
# One row for each piece of evidence. `stay` is the verb of the stay's first, which names it.
STAYS = Table("stays", ("person", "stay", "arrival", "departure", "entity", "place", "verb"))


class Bounds(NamedTuple):
    """The days within which something falls, and the time expression that they rest on."""

    earliest: date | None
    latest: date | None
    basis: str | None
    time: Span | None


OPEN = Bounds(None, None, None, None)


class Dating(NamedTuple):
    event: Span
    status: str
    when: Bounds
    until: Bounds
    length: str | None


class Visit(NamedTuple):
    person: Span  # The mention that names the person best.
    arrival: Bounds
    departure: Bounds
    evidence: list[tuple[Span, Span, Span]]  # The entity, place and verb of whereabouts records.


def _bounds_cell(bounds: Bounds, owner: Span) -> Span:
    """The span is the time, or else the owner. The label says which."""
    span = bounds.time or owner
    days = "/".join(day.isoformat() if day else "" for day in bounds[:2])
    label = f"{bounds.basis or ''}:{'time' if bounds.time else ''}"
    return Span(span.doc, span.start, span.end, label, kb_id=days)


def _read_bounds(span: Span) -> Bounds:
    basis, _, has_time = span.label_.partition(":")
    earliest, latest = (date.fromisoformat(day) if day else None for day in span.kb_id_.split("/"))
    return Bounds(earliest, latest, basis or None, span if has_time else None)


def set_datings(doc: Doc, datings: Iterable[Dating]) -> None:
    rows = (
        (
            Span(doc, event.start, event.end, status, kb_id=length or ""),
            _bounds_cell(when, event),
            _bounds_cell(until, event),
        )
        for event, status, when, until, length in datings
    )
    DATINGS.write(doc, rows)


def get_datings(doc: Doc) -> list[Dating]:
    return [
        Dating(event, event.label_, _read_bounds(when), _read_bounds(until), event.kb_id_ or None)
        for event, when, until in DATINGS.read(doc)
    ]


def set_visits(doc: Doc, visits: Iterable[Visit]) -> None:
    rows = (
        (
            cell(person),
            cell(evidence[0][2], "more" if index else "first"),
            _bounds_cell(arrival, person),
            _bounds_cell(departure, person),
            *map(cell, record),
        )
        for person, arrival, departure, evidence in visits
        for index, record in enumerate(evidence)
    )
    STAYS.write(doc, rows)


def get_visits(doc: Doc) -> list[Visit]:
    visits: list[Visit] = []
    for person, stay, arrival, departure, entity, place, verb in STAYS.read(doc):
        if stay.label_ == "first" or not visits:
            visits.append(Visit(person, _read_bounds(arrival), _read_bounds(departure), []))
        visits[-1].evidence.append((entity, place, verb))
    return visits
