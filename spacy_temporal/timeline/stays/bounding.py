"""Make each visit a stay, with its name, its arrival and its departure."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter

from spacy.tokens import Span

from ...annotations.people import Person, person_key
from ...annotations.stays import Stay
from ...annotations.whens import OPEN, Bounds
from ...places.matching import spelling
from ..claims import Claim, ending
from .nesting import Nesting
from .sites import ABSENCE, ARRIVAL, DEPARTURE, is_proper
from .visits import Visit, find_visits, speaker_of
from .witness import Sighting


def _by(known: Iterable[Bounds]) -> Bounds:
    """Return the earliest of the latest days, as a bound that is open before it."""
    first = min((each for each in known if each.latest), key=attrgetter("latest"), default=None)
    return Bounds(None, first.latest, "inferred", first.time) if first else OPEN


def _not_before(known: Iterable[Bounds]) -> Bounds:
    last = max((each for each in known if each.earliest), key=attrgetter("earliest"), default=None)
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
    own = last.until if last.until.latest else OPEN
    if last.role == DEPARTURE:
        own = last.when
    elif last.length and arrival.earliest:
        own = ending(Claim(length=last.length), arrival)
    own = _within(own, _not_before([arrival, *(each.when for each in visit.sightings)]))
    return _within(own, _by([visit.moved_on.when])) if visit.moved_on else own


def _name(visit: Visit) -> Span:
    """Return the visit's own name for the place, or else the text's. It is never "there"."""
    name, own = visit.place.name, [each.site.span for each in visit.sightings]

    def spelt(mentions: Iterable[Span]) -> Span | None:
        return next((each for each in mentions if spelling(each) == name), None)

    named = next((each for each in own if is_proper(each) and not each.text.isupper()), None)
    return spelt(own) or named or spelt(visit.place.mentions) or own[0]


def _stay(person: Person, visit: Visit) -> Stay:
    sightings = visit.sightings
    arrival = _arrival(sightings)
    if visit.moved_on:
        arrival = _within(arrival, _by([visit.moved_on.when]))
    if visit.came_from:
        arrival = _within(arrival, _not_before([visit.came_from.when]))
    words = {words for each in sightings for words in (each.words, *each.more_words)}
    return Stay(
        person.reference,
        _name(visit),
        arrival,
        _departure(visit, arrival),
        tuple(record for each in sightings for record in each.evidence),
        tuple(sorted(words, key=attrgetter("start", "end"))),
        speaker_of(*sightings),
        sightings[0].role == ABSENCE,
    )


def find_stays(person: Person, sightings: list[Sighting], nesting: Nesting) -> Iterator[Stay]:
    """Yield a stay for each visit, and then the absences. The sightings are in story order."""
    for visit in find_visits((each for each in sightings if each.role != ABSENCE), nesting):
        yield _stay(person, visit)
    absences = defaultdict(list)
    for each in sightings:
        if each.role == ABSENCE:
            speaker = each.speaker and person_key(each.speaker)
            absences[each.site.place, each.when[:2], speaker].append(each)
    for (place, _, _), own in absences.items():
        yield _stay(person, Visit(place, own))
