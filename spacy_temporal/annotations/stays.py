"""Storage for each person's stays and absences."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .tables import Records, Table, field, first
from .whens import Bounds, bounds_cell, read_bounds

STAYS = Records("itineraries", head="person")
# The mentions of those who have stays, where the `people` component has not run.
MENTIONS = Table("mentions", ("person", "mention"))
_EVIDENCE = ("entity", "scene", "verb")
# As version 0.1.0 stored them: a row for each piece of evidence, `stay` marking a stay's first.
_FIRST_STAYS = Table("stays", ("person", "stay", "arrival", "departure", "entity", "place", "verb"))


class Stay(NamedTuple):
    person: Span  # A person's `reference`, or else the mention that names them best.
    place: Span  # The mention that names it.
    arrival: Bounds
    departure: Bounds
    evidence: tuple[tuple[Span, ...], ...] = ()  # The entity, place and verb of whereabouts.
    support: tuple[Span, ...] = ()  # The words that it rests on.
    said_by: Span | None = None  # A reference.
    is_absence: bool = False


def _fields(stay: Stay) -> Iterator[Span | None]:
    yield field("person", stay.person)
    yield field("absence" if stay.is_absence else "place", stay.place, "")
    yield bounds_cell(stay.arrival, stay.place, "arrival")
    yield bounds_cell(stay.departure, stay.place, "departure")
    yield field("said_by", stay.said_by)
    yield from (field("support", span, "") for span in stay.support)
    for record in stay.evidence:
        yield from (field(name, span, "") for name, span in zip(_EVIDENCE, record, strict=True))


def set_stays(doc: Doc, stays: Iterable[Stay]) -> None:
    """Store the stays, each person's in the order of their itinerary."""
    STAYS.write(doc, map(_fields, stays))


def _get_first_stays(doc: Doc) -> list[Stay]:
    stays: list[Stay] = []
    for person, stay, arrival, departure, *record in _FIRST_STAYS.read(doc):
        if stay.label_ == "first" or not stays:
            stays.append(Stay(person, record[1], read_bounds(arrival), read_bounds(departure)))
        stays[-1] = stays[-1]._replace(evidence=(*stays[-1].evidence, tuple(record)))
    return stays


def get_stays(doc: Doc) -> list[Stay]:
    if not STAYS.is_set(doc):
        return _get_first_stays(doc)
    return [
        Stay(
            own["person"][0],
            (own["absence"] or own["place"])[0],
            read_bounds(own["arrival"][0]),
            read_bounds(own["departure"][0]),
            tuple(zip(*(own[name] for name in _EVIDENCE), strict=True)),
            tuple(own["support"]),
            first(own, "said_by"),
            bool(own["absence"]),
        )
        for own in STAYS.read(doc)
    ]
