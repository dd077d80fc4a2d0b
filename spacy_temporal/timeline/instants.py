"""Order events by their clock times, across zones."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby, pairwise, product

from ..annotations.whens import Bounds
from ..expressions.clocks import minutes_of

_DAY_MINUTES = 24 * 60
_N_LINKED = 6  # Of the events at one instant, so that a log of them stays linear.


class Instants:
    """Reckons in the first zone that the text gives, and takes a time with none to be in that."""

    def __init__(self, whens: list[Bounds]) -> None:
        home = next((minutes_of(when.zone) for when in whens if when.zone), 0)
        self._minutes = {
            event: _DAY_MINUTES * when.earliest.toordinal()
            + minutes_of(when.clock)
            + (home - minutes_of(when.zone) if when.zone else 0)
            for event, when in enumerate(whens)
            if when.clock and when.earliest and when.earliest == when.latest
        }

    def at_home(self, event: int, when: Bounds) -> Bounds:
        """Return the event's day in that one zone."""
        if event not in self._minutes or not when.earliest:
            return when
        n_days = self._minutes[event] // _DAY_MINUTES - when.earliest.toordinal()
        if not n_days or when.earliest in (date.min, date.max):
            return when
        day = when.earliest + timedelta(n_days)
        return when._replace(earliest=day, latest=day)

    def pairs(self) -> Iterator[tuple[int, int]]:
        """Yield the events at each instant, each with those at the next on the same day."""
        at = self._minutes.__getitem__
        groups = (list(events) for _, events in groupby(sorted(self._minutes, key=at), at))
        for earlier, later in pairwise(groups):
            if at(later[0]) - at(earlier[0]) < 2 * _DAY_MINUTES:
                yield from product(earlier[:_N_LINKED], later[:_N_LINKED])
