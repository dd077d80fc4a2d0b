"""Conflicts over where someone was: two distant places at once, an absence, or two departures."""

from collections.abc import Iterator, Sequence
from typing import Any

from .conflicts import conflict, who_says
from .documents import Visit
from .kinds import LEAVING
from .places import Atlas
from .stays import Stay, certain_days
from .windows import INFERRED, STATED, Window, say_when
from .words import main_root

Json = dict[str, Any]

DISTANT_KM = 100
_LONGEST_DAYS = 31  # One who lives somewhere may still be away for a day.
_SAME_TOWN_KM = 10


def _days(stay: Stay | Visit) -> Window | None:
    """Return the days on which the text itself puts someone there."""
    days = certain_days(stay.arrival, stay.departure)
    return days if days and days.n_days <= _LONGEST_DAYS else None


def _is_guessed(stay: Stay) -> bool:
    return {stay.arrival.basis, stay.departure.basis} <= {INFERRED, None}


def _are_at_once(own: Window, other: Window) -> bool:
    """On the first or last day of a longer stay, there is time to travel."""
    return own == other or (own.first < other.last and other.first < own.last)


def _kind(a: Stay, b: Stay, days: dict[Stay, Window], atlas: Atlas) -> str | None:
    """Return how `b`, a stay, conflicts with `a`, which may be an absence."""
    here, there = a.visits[0].place.id, b.visits[0].place.id
    distance = atlas.kilometres(here, there)
    if a.visits[0].is_absence:
        is_near = distance is not None and distance < _SAME_TOWN_KM and atlas.places[here]["geo"]
        is_during = days[a].overlaps(days[b])
        is_other = {each.voice for each in b.visits} != {each.voice for each in a.visits}
        return (
            "denial" if is_during and is_other and (is_near or atlas.holds(here, there)) else None
        )
    # One source that tells of both places tells of a journey.
    told = [{(v.document, v.voice) for v in stay.visits} for stay in (a, b)]
    is_distant = distance is not None and distance >= DISTANT_KM
    if is_distant and told[0].isdisjoint(told[1]) and _are_at_once(days[a], days[b]):
        return "place"
    return None


def _showing(stays: Sequence[Stay], days: Window) -> list[Visit]:
    visits = [visit for stay in stays for visit in stay.visits]
    return [each for each in visits if days.overlaps(_days(each) or days)] or visits


def _described(kind: str, sides: Sequence[Sequence[Stay]], days: Window, names: Json) -> Json:
    visits = [_showing(side, days) for side in sides]
    person = visits[0][0].person.id
    one, other = (
        f"{'not ' * own[0].is_absence}at {' and '.join(list({v.name: 0 for v in own})[:3])} "
        f"according to {who_says(own, names)}"
        for own in visits
    )
    when = say_when(days)
    text = f"{when[0].upper()}{when[1:]}, {names[person]} was {one}, but {other}."
    stays = [stay.id for side in sides for stay in side]
    return conflict(kind, text, [*visits[0], *visits[1]], people=[person], stays=stays)


def _two_places(stays: Sequence[Stay], atlas: Atlas, names: Json) -> Iterator[Json]:
    """Yield one conflict of each kind for a stretch of days, however many places take each side."""
    days = {stay: own for stay in stays if (own := _days(stay)) and not _is_guessed(stay)}
    found: dict[tuple[str, Window], tuple[dict[Stay, None], dict[Stay, None]]] = {}
    ongoing: list[Stay] = []
    for stay in sorted(days, key=days.__getitem__):
        ongoing = [each for each in ongoing if days[each].last >= days[stay].first][-50:]
        for other in ongoing:
            a, b = (stay, other) if stay.visits[0].is_absence else (other, stay)
            if not b.visits[0].is_absence and (kind := _kind(a, b, days, atlas)):
                shared = Window(days[stay].first, min(days[a].last, days[b].last))
                sides = found.setdefault((kind, shared), ({a: None}, {}))
                first = next(iter(sides[0]))
                if kind == "place" and a not in sides[0] and _kind(first, a, days, atlas):
                    a, b = b, a
                sides[0][a] = sides[1][b] = None
        ongoing.append(stay)
    for (kind, shared), sides in found.items():
        own = [each for each in sides[0] if each not in sides[1]] or list(sides[0])
        yield _described(kind, [own, list(sides[1])], shared, names)


def _two_departures(stay: Stay, names: Json) -> Iterator[Json]:
    """One source has someone leave a place on a day before another does."""
    stated = [v for v in stay.visits if v.departure.is_firm and v.departure.basis == STATED]
    leaving = [v for v in stated if not LEAVING.isdisjoint(map(main_root, v.words))]
    if not leaving or stay.visits[0].is_absence:
        return
    early, late = (
        min(leaving, key=lambda v: v.departure.last),
        max(stated, key=lambda v: v.departure.first),
    )
    is_one_stay = late.arrival.first <= early.departure.last
    if early.departure.last < late.departure.first and is_one_stay and early.voice != late.voice:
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
