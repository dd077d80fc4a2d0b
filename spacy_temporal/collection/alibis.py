"""Conflicts over where someone was: two distant places at once, an absence, or two departures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from .conflicts import Json, conflict, who_says
from .documents import Visit
from .kinds import LEAVING, TRAVELLING
from .places import Atlas
from .stays import Stay, certain_days
from .windows import Window, say_when
from .words import terms

DISTANT_KM = 100
_SAME_TOWN_KM = 15
_KM_A_MINUTE = 5  # By air, with the time that it takes to board.
_LONGEST_DAYS = 31  # One who lives somewhere may still be away for a day.
_MAX_COMPARED = 50


class _Claim(NamedTuple):
    visit: Visit
    stay: Stay
    days: Window  # Those on which the text itself puts someone there, or not there.


def _claims(stays: Sequence[Stay]) -> Iterator[_Claim]:
    for stay in stays:
        for visit in stay.visits:
            days = certain_days(visit.arrival, visit.departure)
            if days and visit.is_dated and days.n_days <= _LONGEST_DAYS:
                yield _Claim(visit, stay, days)


def _sentence_terms(visit: Visit) -> list[str]:
    return terms(" ".join(visit.document.text[each.start : each.end] for each in visit.quotations))


def _minutes(claim: _Claim, day: int) -> list[int]:
    """Return the clock times at which someone is said to be there on a day."""
    ends = zip((claim.visit.arrival, claim.visit.departure), claim.days[:2], strict=True)
    return [end.minutes for end, own in ends if own == day and end.minutes is not None]


def _could_travel(a: _Claim, b: _Claim, distance: float) -> bool:
    first, last = max(a.days.first, b.days.first), min(a.days.last, b.days.last)
    if first < last or any(each.days.first < first < each.days.last for each in (a, b)):
        return False
    own, other = _minutes(a, first), _minutes(b, first)
    if own and other and a.visit.arrival.zone == b.visit.arrival.zone:
        return max(min(own) - max(other), min(other) - max(own)) * _KM_A_MINUTE >= distance
    if a.days != b.days:  # The first or last day of a longer stay.
        return True
    return any(not TRAVELLING.isdisjoint(_sentence_terms(each.visit)) for each in (a, b))


def _kind(a: _Claim, b: _Claim, atlas: Atlas) -> str | None:
    """Return how `b`, a stay, conflicts with `a`, which may be an absence."""
    here, there = a.visit.place.id, b.visit.place.id
    # One source that tells of both places tells of a journey.
    if b.visit.is_absence or a.visit.voice == b.visit.voice or not a.days.overlaps(b.days):
        return None
    distance = atlas.kilometres(here, there)
    if a.visit.is_absence:
        is_town = (atlas.places[here]["geo"] or {}).get("kind") == "town"
        is_near = is_town and distance is not None and distance < _SAME_TOWN_KM
        return "denial" if is_near or atlas.holds(here, there) else None
    if distance is None or distance < DISTANT_KM or _could_travel(a, b, distance):
        return None
    return "place"


def _at(visits: Sequence[Visit], atlas: Atlas) -> str:
    """Return such as `in Hull and at Elmwood House`, without the places that lie in the others."""
    places = dict.fromkeys(visit.place.id for visit in visits)
    outer = [atlas.places[x] for x in places if places.keys().isdisjoint(atlas.outwards(x)[1:])]
    return " and ".join(
        f"{'in' if place['geo'] and place['geo']['kind'] != 'other' else 'at'} {place['name']}"
        for place in (outer or [atlas.places[visits[0].place.id]])[:3]
    )


def _described(
    kind: str, sides: Sequence[Sequence[_Claim]], days: Window, atlas: Atlas, names: Json
) -> Json:
    visits = [[claim.visit for claim in side] for side in sides]
    person = visits[0][0].person.id
    one, other = (
        f"{'not ' * own[0].is_absence}{_at(own, atlas)} according to {who_says(own, names)}"
        for own in visits
    )
    when = say_when(days)
    text = f"{when[0].upper()}{when[1:]}, {names[person]} was {one}, but {other}."
    stays = list({claim.stay.id: None for side in sides for claim in side})
    return conflict(kind, text, [*visits[0], *visits[1]], people=[person], stays=stays)


def _side(claim: _Claim, rival: _Claim, present: Sequence[_Claim], atlas: Atlas) -> list[_Claim]:
    """Return the claim, with those of the same days that put the person in the same district."""

    def agrees(other: _Claim) -> bool:
        a, b, rivals = (each.visit.place.id for each in (claim, other, rival))
        distance = 0 if atlas.holds(a, b) or atlas.holds(b, a) else atlas.kilometres(a, b)
        is_near = distance is not None and distance < 2 * _SAME_TOWN_KM
        is_near &= rival.visit.is_absence or claim.visit.is_absence or not atlas.holds(b, rivals)
        is_alike = other.visit.is_absence == claim.visit.is_absence
        return is_alike and other.visit.voice != rival.visit.voice and is_near

    return [claim, *(each for each in present if each is not claim and agrees(each))]


def _two_places(stays: Sequence[Stay], atlas: Atlas, names: Json) -> Iterator[Json]:
    """Yield one conflict for each two sides, however many sources and places take each."""
    by_day = defaultdict(list)
    for claim in _claims(stays):
        for day in range(claim.days.first, claim.days.last + 1):
            by_day[day].append(claim)
    listed: dict[tuple[str, Visit], set[int]] = defaultdict(set)  # The conflicts that each is in.
    numbers = count()
    for day in sorted(by_day):
        present = by_day[day][:_MAX_COMPARED]
        for a, b in ((a, b) for a in present for b in present):
            kind = _kind(a, b, atlas)
            if kind and listed[kind, a.visit].isdisjoint(listed[kind, b.visit]):
                sides, number = (
                    (_side(a, b, present, atlas), _side(b, a, present, atlas)),
                    next(numbers),
                )
                for claim in (*sides[0], *sides[1]):
                    listed[kind, claim.visit].add(number)
                days = Window(max(a.days.first, b.days.first), min(a.days.last, b.days.last))
                yield _described(kind, sides, days, atlas, names)


def _two_departures(stay: Stay, names: Json) -> Iterator[Json]:
    """One source has someone leave a place on a day before another has them still there."""
    dated = [each for each in stay.visits if each.is_dated and each.departure.is_closed]
    if not dated[1:] or stay.visits[0].is_absence:
        return
    early, late = (
        min(dated, key=lambda v: v.departure.last),
        max(dated, key=lambda v: v.departure.first),
    )
    is_one_stay = late.arrival.first <= early.departure.last < late.departure.first
    has_left = not LEAVING.isdisjoint(_sentence_terms(early))
    if is_one_stay and has_left and (early.voice != late.voice):
        text = (
            f"{names[early.person.id]} left {early.name} {say_when(early.departure)} according to "
            f"{who_says([early], names)}, but was still there {say_when(late.departure)} "
            f"according to {who_says([late], names)}."
        )
        yield conflict("time", text, [early, late], people=[early.person.id], stays=[stay.id])


def stay_conflicts(stays: Sequence[Stay], atlas: Atlas, names: Json) -> Iterator[Json]:
    """Yield the conflicts among one person's stays. A group can be in two places, and has none."""
    if stays[0].visits[0].person.kind != "group":
        yield from _two_places(stays, atlas, names)
        for stay in stays:
            yield from _two_departures(stay, names)
