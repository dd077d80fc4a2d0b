"""Join a person's sightings into visits."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from spacy.tokens import Span

from ...annotations.people import person_key
from ...annotations.places import Place
from ...annotations.whens import Bounds
from .nesting import Nesting
from .sites import ARRIVAL, DEPARTURE
from .witness import Sighting

_MAX_OPEN = 12  # Only this many of the latest visits wait for a move that closes them.
_NEAR_WORDS = 200
_AGAIN = {"again", "back", "return", "returned", "returning", "returns", "revisited"}


@dataclass(eq=False)
class Visit:
    place: Place
    sightings: list[Sighting] = field(default_factory=list)
    moved_on: Sighting | None = None  # The first that then shows the person somewhere else.
    came_from: Sighting | None = None  # The last that showed them somewhere else before it.


def _precedes(first: Bounds, second: Bounds) -> bool:
    return bool(first.latest and second.earliest and first.latest < second.earliest)


def speaker_of(*sightings: Sighting) -> Span | None:
    """Return whoever claims all of them, if anyone does."""
    keys = {each.speaker and person_key(each.speaker) for each in sightings}
    return sightings[0].speaker if len(keys) == 1 else None


def _is_new_visit(visit: Visit, new: Sighting) -> bool:
    """Texts retell a visit far more often than they tell of a second, so a doubt joins them."""
    last, away = visit.sightings[-1], visit.moved_on
    if new.site is last.site:
        return False
    is_later = _precedes(last.when, new.when) or (
        away is not None and _precedes(away.when, new.when)
    )
    if new.role == ARRIVAL:
        is_again = any(word.lower_ in _AGAIN for word in new.words)
        has_left = away is not None or last.role == DEPARTURE
        return (has_left and (is_later or is_again)) or (is_later and last.role == ARRIVAL)
    if not is_later or last.role == DEPARTURE:
        return is_later
    if new.site.is_dateline:  # A writer who makes an outing between two of them still lives there.
        return away is not None and away.site.is_dateline
    return away is not None


def _ends(visit: Visit, new: Sighting) -> bool:
    """Say whether the sighting is surely after the visit, by its dates or as the story's next move.

    What one speaker claims ends nothing that another has said.
    """
    last = visit.sightings[-1]
    if not new.is_sure or ((new.speaker or last.speaker) and not speaker_of(new, last)):
        return False
    is_told_next = new.word.i > last.word.i or (new.word == last.word and last.role == DEPARTURE)
    # Far from the next move, an undated mention may be an aside on any part of a life.
    is_in_story = last.when.latest or last.role == ARRIVAL or new.word.i - last.word.i < _NEAR_WORDS
    return bool(new.role == ARRIVAL and is_told_next and is_in_story) or _precedes(
        last.when, new.when
    )


def find_visits(sightings: Iterable[Sighting], nesting: Nesting) -> list[Visit]:
    """The sightings are in story order."""
    visits: list[Visit] = []
    latest: dict[Place, Visit] = {}
    waiting: list[Visit] = []
    for each in sightings:
        place = each.site.place
        left = None
        for visit in waiting:
            if _ends(visit, each) and nesting.are_apart(visit.place, place):
                visit.moved_on, left = each, visit.sightings[-1]
        if place not in latest or _is_new_visit(latest[place], each):
            latest[place] = Visit(place, came_from=left)
            visits.append(latest[place])
        latest[place].sightings.append(each)
        latest[place].moved_on = None
        others = (visit for visit in waiting if not visit.moved_on and visit.place is not place)
        waiting = [*others, latest[place]][-_MAX_OPEN:]
    return visits
