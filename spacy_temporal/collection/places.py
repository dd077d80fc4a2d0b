"""Join each place across documents, and tell how places stand to each other."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from ..places.gazetteer.entries import kilometres
from .documents import Document, Named
from .people import bare, forms_of, is_proper, refs_of

Json = dict[str, Any]

_MAX_DEPTH = 8  # Of places within places.
_POINTS = ("town", "other")  # A larger place's centre says little of where in it someone is.


def _point(place: Named) -> Hashable:
    return place.geo and (place.geo["name"], place.geo["lat"], place.geo["lon"])


def _holders(place: Named) -> Iterator[Named]:
    for _ in range(_MAX_DEPTH):
        if place.within is None:
            return
        yield (place := place.within)


def _is_named(place: Named) -> bool:
    """Such as "the Leeds depot", but not "the depot"."""
    return place.is_fixed or any(map(is_proper, place.name.split()))


class _Keys:
    """Places with one key are one place."""

    def __init__(self, places: Sequence[Named]) -> None:
        self._points: dict[str, set[Hashable]] = defaultdict(set)
        self._around: dict[str, set[Hashable]] = defaultdict(set)
        self._by_noun: dict[tuple[str, Hashable], dict[Hashable, Named]] = defaultdict(dict)
        for place in filter(_point, places):
            self._points[bare(place.name)].add(_point(place))
        named = [place for place in places if _is_named(place) and not place.geo]
        for place in named:
            self._around[bare(place.name)].update(filter(None, [self._holder(place)]))
        for place in named:
            if holder := self._holder(place):
                self._by_noun[bare(place.name).rpartition(" ")[2], holder][self.of(place)] = place

    def _holder(self, place: Named) -> Hashable:
        return next(filter(None, map(_point, _holders(place))), None)

    def of(self, place: Named) -> Hashable:
        name, holder = bare(place.name), self._holder(place)
        if place.geo:
            return _point(place)
        if not _is_named(place):
            # "The depot" is the Leeds depot, if that is the one depot in the towns it speaks of.
            towns = [holder] if holder else map(_point, place.document.places)
            meant = {key for town in towns for key in self._by_noun.get((name, town), ())}
            return meant.pop() if len(meant) == 1 else (name, holder or place)
        if len(self._points[name]) == 1 and not holder and not place.is_fixed:
            return next(iter(self._points[name]))
        return name, next(iter(self._around[name])) if len(self._around[name]) == 1 else holder


def merge_places(documents: Sequence[Document]) -> list[Json]:
    """Give each place an id, and return the collection's places."""
    everywhere = [place for document in documents for place in document.places]
    keys, groups = _Keys(everywhere), defaultdict(list)
    for place in everywhere:
        groups[keys.of(place)].append(place)
    for number, group in enumerate(groups.values(), start=1):
        for place in group:
            place.id = f"l{number}"
    places = []
    for group in groups.values():
        best = [p for p in group if p.is_fixed] or list(filter(_is_named, group)) or group
        name = Counter(place.name for place in best).most_common(1)[0][0]
        holders = Counter(p.within.id for p in group if p.within and p.within.id != p.id)
        geos = [place.geo for place in (*best, *group) if place.geo]
        places.append(
            {
                "id": group[0].id,
                "name": name,
                "within": max(holders, key=holders.__getitem__, default=None),
            }
            | {"geo": geos[0] if geos else None}
            | {"names": forms_of(group, name), "refs": refs_of(group)}
        )
    return places


class Atlas:
    def __init__(self, places: Iterable[Json]) -> None:
        self.places = {place["id"]: place for place in places}

    def outwards(self, place: str | None) -> list[str]:
        """Return the place, and then those that hold it."""
        found: list[str] = []
        while place and place not in found:
            found.append(place)
            place = self.places[place]["within"]
        return found

    def geo(self, place: str | None) -> Json | None:
        """Return the place's own point, or else that of the nearest place that holds it."""
        return next(filter(None, (self.places[each]["geo"] for each in self.outwards(place))), None)

    def holds(self, outer: str, inner: str) -> bool:
        geo, own = self.places[outer]["geo"], self.geo(inner)
        if geo and own and geo["kind"] == "country" and geo["country"]:
            return bool(geo["country"] == own["country"])
        return outer in self.outwards(inner)

    def kilometres(self, a: str, b: str) -> float | None:
        """Return the distance, or None if either place is unmapped or may hold the other."""
        first, second = self.geo(a), self.geo(b)
        if not (first and second) or self.holds(a, b) or self.holds(b, a):
            return None
        are_points = first["kind"] in _POINTS and second["kind"] in _POINTS
        countries = {first["country"], second["country"]}
        if not are_points and (None in countries or len(countries) == 1):
            return None
        return float(kilometres(first["lat"], first["lon"], second["lat"], second["lon"]))
