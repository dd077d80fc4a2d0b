"""Join a person's sightings into visits, and bound each visit's arrival and departure."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from spacy.tokens import Span

from ...annotations.people import Person, person_key
from ...annotations.places import Place
from ...annotations.stays import Stay
from ...annotations.whens import OPEN, Bounds
from ..dating import Claim, ending
from .nesting import Nesting
from .sightings import Sighting
from .sites import ABSENCE, ARRIVAL, DEPARTURE, is_proper

_MAX_OPEN = 12  # Only this many of the latest visits wait for a move that closes them.


@dataclass(eq=False)
class Visit:
    place: Place
    sightings: list[Sighting] = field(default_factory=list)
    moved_on: Sighting | None = None  # The first that then shows the person somewhere else.


def _precedes(first: Bounds, second: Bounds) -> bool:
    return bool(first.latest and second.earliest and first.latest < second.earliest)


def _is_new_visit(visit: Visit, new: Sighting) -> bool:
    last = visit.sightings[-1]
    if new.role == ARRIVAL:
        is_retold = last.role == ARRIVAL and not visit.moved_on
        has_left = last.role == DEPARTURE or visit.moved_on is not None
        return _precedes(last.when, new.when) or (has_left and not is_retold)
    if visit.moved_on:
        return _precedes(visit.moved_on.when, new.when) or _precedes(last.when, visit.moved_on.when)
    return last.role == DEPARTURE and _precedes(last.when, new.when)


def _follows(visit: Visit, new: Sighting) -> bool:
    """Say whether the sighting is surely after the visit, by its dates or as the story's next move.

    What one speaker claims ends nothing that another has said.
    """
    last = visit.sightings[-1]
    if _speaker([new]) != _speaker([last]):
        return False
    is_told_next = new.word.i > last.word.i or (new.word == last.word and last.role == DEPARTURE)
    is_move = new.role == ARRIVAL and is_told_next
    return is_move or _precedes(last.when, new.when)


def _speaker(sightings: list[Sighting]) -> object:
    keys = {each.speaker and person_key(each.speaker) for each in sightings}
    return keys.pop() if len(keys) == 1 else None


def _visits(sightings: Iterable[Sighting], nesting: Nesting) -> list[Visit]:
    visits: list[Visit] = []
    latest: dict[Place, Visit] = {}
    waiting: list[Visit] = []
    for each in sightings:
        place = each.site.place
        for visit in waiting:
            if nesting.are_apart(visit.place, place) and _follows(visit, each):
                visit.moved_on = each
        if place not in latest or _is_new_visit(latest[place], each):
            latest[place] = Visit(place)
            visits.append(latest[place])
        latest[place].sightings.append(each)
        latest[place].moved_on = None
        others = (visit for visit in waiting if not visit.moved_on and visit.place is not place)
        waiting = [*others, latest[place]][-_MAX_OPEN:]
    return visits


def _by(known: Iterable[Bounds]) -> Bounds:
    """Return the earliest of the latest days, as a bound that is open before it."""
    first = min((each for each in known if each.latest), key=lambda b: b.latest, default=None)  # type: ignore[arg-type,return-value]
    return Bounds(None, first.latest, "inferred", first.time) if first else OPEN


def _not_before(known: Iterable[Bounds]) -> Bounds:
    last = max((each for each in known if each.earliest), key=lambda b: b.earliest, default=None)  # type: ignore[arg-type,return-value]
    return Bounds(last.earliest, None, "inferred", last.time) if last else OPEN


def _within(bounds: Bounds, limit: Bounds) -> Bounds:
    """Narrow the bounds, unless that leaves no day."""
    earliest = max(filter(None, (bounds.earliest, limit.earliest)), default=None)
    latest = min(filter(None, (bounds.latest, limit.latest)), default=None)
    if (earliest, latest) == bounds[:2] or (earliest and latest and earliest > latest):
        return bounds
    return Bounds(earliest, latest, "inferred", bounds.time or limit.time)


def _arrival(sightings: list[Sighting]) -> Bounds:
    first = sightings[0]
    is_start = first.role == ARRIVAL or (first.role != DEPARTURE and first.until.latest)
    return _within(first.when if is_start else OPEN, _by(each.when for each in sightings))


def _departure(visit: Visit, arrival: Bounds) -> Bounds:
    last = visit.sightings[-1]
    own = last.when if last.role == DEPARTURE else last.until if last.until.latest else OPEN
    if last.role != DEPARTURE and last.length and (arrival.earliest or own is OPEN):
        own = ending(
            Claim(length=last.length), arrival._replace(latest=arrival.earliest and arrival.latest)
        )
    own = _within(own, _not_before(each.when for each in visit.sightings))
    return _within(own, _by([visit.moved_on.when])) if visit.moved_on else own


def _name(place: Place, sightings: list[Sighting]) -> Span:
    """Return the visit's own name for the place, or else the text's."""
    own = [each.site.span for each in sightings]
    spelt = (each for each in place.mentions if " ".join(each.text.split()) == place.name)
    named = sorted(
        filter(is_proper, own), key=lambda each: (each.text != place.name, each.text.isupper())
    )
    return next(iter(named), None) or next(spelt, own[0])


def _stay(person: Person, sightings: list[Sighting], arrival: Bounds, departure: Bounds) -> Stay:
    return Stay(
        person.reference,
        _name(sightings[0].site.place, sightings),
        arrival,
        departure,
        tuple(record for each in sightings for record in each.evidence),
        tuple(sorted({each.words for each in sightings}, key=lambda words: words.start)),
        sightings[0].speaker if _speaker(sightings) else None,
        sightings[0].role == ABSENCE,
    )


def find_stays(person: Person, sightings: list[Sighting], nesting: Nesting) -> Iterator[Stay]:
    """Yield a stay for each visit, and then the absences. The sightings are in story order."""
    for visit in _visits((each for each in sightings if each.role != ABSENCE), nesting):
        arrival = _arrival(visit.sightings)
        yield _stay(person, visit.sightings, arrival, _departure(visit, arrival))
    absences: dict[object, list[Sighting]] = {}
    for each in sightings:
        if each.role == ABSENCE:
            absences.setdefault((each.site.place, each.when[:2], _speaker([each])), []).append(each)
    for own in absences.values():
        arrival = _arrival(own)
        yield _stay(person, own, arrival, _departure(Visit(own[0].site.place, own), arrival))
