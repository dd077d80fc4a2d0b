"""Join the accounts of each stay across documents."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .documents import Document, Visit
from .sources import group_copies, review_of, sources_of
from .windows import FIRST_DAY, INFERRED, LAST_DAY, OPEN, Window, narrowest
from .words import folded


def possible_days(arrival: Window, departure: Window) -> Window | None:
    """Return the days between a stay's known bounds. One bound alone does not place it."""
    known = [day for day in (*arrival[:2], *departure[:2]) if FIRST_DAY < day < LAST_DAY]
    return Window(min(known), max(known)) if len(known) > 1 else None


def certain_days(arrival: Window, departure: Window) -> Window | None:
    return Window(arrival.last, departure.first) if arrival.last <= departure.first else None


def _joined(a: Window, b: Window, choose: Callable[..., Window]) -> Window:
    """One end of a stay, from two accounts. Either may have seen only a part of the stay."""
    if not a.overlaps(b):
        return choose(a, b, key=lambda each: each[:2])
    if a[:2] == b[:2] and a.clock and b.clock:
        return choose(a, b, key=lambda each: each.clock)
    return narrowest((a, b))


@dataclass(eq=False, slots=True)
class Stay:
    visits: list[Visit]
    arrival: Window
    departure: Window
    id: str = ""

    @property
    def days(self) -> Window | None:
        return possible_days(self.arrival, self.departure)

    @property
    def order(self) -> tuple[int, ...]:
        known = (
            each for each in (self.days, self.arrival, self.departure) if each and each.is_known
        )
        return next(known, OPEN).order[:2]

    def add(self, other: "Stay") -> None:
        self.visits += other.visits
        self.arrival = _joined(self.arrival, other.arrival, min)
        self.departure = _joined(self.departure, other.departure, max)

    def _end(self, name: str) -> Window:
        fixed = (getattr(visit, name) for visit in self.visits if name in visit.corrected)
        return next(fixed, getattr(self, name))

    def to_json(self) -> dict[str, Any]:
        fullest = max(self.visits, key=lambda v: v.name not in (v.name.lower(), v.name.upper()))
        return {
            "id": self.id,
            "place": fullest.name,
            "place_id": fullest.place.id,
            **{name: self._end(name).to_json() for name in ("arrival", "departure")},
            "review": review_of(self.visits),
            **sources_of(self.visits),
        }


def _can_join(a: Stay, b: Stay) -> bool:
    """A document that tells of two stays means two."""
    own = {visit.document for visit in a.visits[-50:] if not visit.quotations[0].is_quoted}
    return b.visits[0].document not in own or b.visits[0].quotations[0].is_quoted


def _goes_on(a: Stay, b: Stay) -> bool:
    """Whether `b`, a day after `a`, may be the same stay: `a` has no end, and `b` no start."""
    return not (a.departure.is_closed or b.arrival.is_closed)


def _merge(visits: Sequence[Visit]) -> list[Stay]:
    """Join one person's visits to one place: those whose days overlap, or are equally unknown."""
    groups = group_copies(
        visits, lambda visit: visit.arrival.basis != INFERRED and visit.arrival[:2]
    )
    stays = [Stay(group, group[0].arrival, group[0].departure) for group in groups]
    found: list[Stay] = []
    undated: dict[tuple[int, ...], Stay] = {}
    ongoing: list[Stay] = []
    for stay in sorted(stays, key=lambda each: each.order):
        if (days := stay.days) is None:
            # A source that gives no date tells of the one stay there that the others date.
            is_blank = not (stay.arrival.is_known or stay.departure.is_known)
            is_only = is_blank and len(found) == 1 and _can_join(found[0], stay)
            fitting = (
                found
                if is_only
                else [undated.setdefault((*stay.arrival[:2], *stay.departure[:2]), stay)]
            )
        else:
            ongoing = [each for each in ongoing if (each.days or OPEN).last >= days.first - 1][-20:]
            fitting = [
                each for each in ongoing if days.overlaps(each.days or OPEN) or _goes_on(each, stay)
            ]
        if fitting := [each for each in fitting if each is not stay and _can_join(each, stay)]:
            min(fitting, key=lambda each: (each.days or OPEN).n_days).add(stay)
        else:
            ongoing += [stay] if days else []
            found.append(stay)
    return found


def merge_stays(documents: Sequence[Document]) -> dict[str, list[Stay]]:
    """Return each person's stays and absences in order of date, and give them ids."""
    visits = defaultdict(list)
    position: dict[Visit, int] = {}
    everywhere = [each for document in documents for each in document.visits if each.quotations]
    for original, *copies in group_copies(everywhere, lambda v: (v.person.id, folded(v.name))):
        for copy in copies:  # "The depot" of a quoted message is that of the message itself.
            copy.place = original.place
    for visit in everywhere:
        visits[visit.person.id, visit.place.id, visit.is_absence].append(visit)
        position[visit] = len(position)
    by_person: dict[str, list[Stay]] = defaultdict(list)
    for (person, _, _), own in visits.items():
        by_person[person] += _merge(own)
    for stays in by_person.values():
        stays.sort(key=lambda stay: (stay.order[0], position[stay.visits[0]]))
    for number, stay in enumerate((each for own in by_person.values() for each in own), start=1):
        stay.id = f"s{number}"
    return by_person
