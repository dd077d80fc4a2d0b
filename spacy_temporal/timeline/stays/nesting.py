"""Whether being at one place means not being at another."""

from collections.abc import Iterable
from functools import cache

from ...annotations.places import Geo, Place
from ...annotations.tables import ends
from ...grammar.lexicon import PLACE, is_a
from ...places.gazetteer.entries import kilometres
from .sites import is_proper

_SUBURB_KM = 15
# A region may hold a place this far from its centre, where the text names no holder.
_REGION_KM = 1500


def _is_elsewhere(a: Geo, b: Geo) -> bool:
    distance = kilometres(a.lat, a.lon, b.lat, b.lon)
    if a.country and b.country and a.country != b.country:
        return True
    if a.kind == b.kind:
        return bool(distance > _SUBURB_KM)
    return bool({a.kind, b.kind} <= {"town", "region", "other"} and distance > _REGION_KM)


class Nesting:
    def __init__(self, places: Iterable[Place]) -> None:
        self._place_on = {ends(mention): place for place in places for mention in place.mentions}
        self.holders, self._is_locality = cache(self._holders), cache(self._find_is_locality)

    def _holders(self, place: Place) -> list[Place]:
        """Return the place and all that hold it, smallest first."""
        line = [place]
        while (within := line[-1].within) and (holder := self._place_on.get(ends(within))):
            if holder in line:
                break
            line.append(holder)
        return line

    def _find_is_locality(self, place: Place) -> bool:
        """Say whether it may be a town. A street, an inn or "the depot" may lie in any town."""
        if place.geo:
            return place.geo.kind == "town"
        names = list(filter(is_proper, place.mentions))
        return bool(names) and not any(is_a(name[-1], PLACE) for name in names)

    def are_apart(self, first: Place, second: Place) -> bool:
        """Say no if in doubt."""
        lines = [self.holders(first), self.holders(second)]
        if first in lines[1] or second in lines[0]:
            return False
        lines = [[each for each in a if each not in b] for a, b in (lines, lines[::-1])]
        a, b = (next((each.geo for each in line if each.geo), None) for line in lines)
        if a and b:
            return _is_elsewhere(a, b)
        return all(any(map(self._is_locality, line)) for line in lines)
