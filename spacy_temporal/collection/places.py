"""Join each place across documents, and tell how places stand to each other."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from ..places.gazetteer.entries import kilometres
from .documents import Document, Named
from .people import bare, forms_of, is_proper, refs_of
from .words import folded

Json = dict[str, Any]

_MAX_DEPTH = 8  # Of places within places.
_POINTS = ("town", "other")  # A larger place's centre says little of where in it someone is.


def _point(place: Named) -> Hashable:
    return (place.geo["name"], place.geo["lat"], place.geo["lon"]) if place.geo else None


def _holders(place: Named) -> Iterator[Named]:
    for _ in range(_MAX_DEPTH):
        if place.within is None:
            return
        yield (place := place.within)


def is_named(place: Named) -> bool:
    """Such as "the Leeds depot", but not "the depot"."""
    return place.is_fixed or any(map(is_proper, place.name.split()))


def _is_spot(place: Named) -> bool:
    """A building or a street has no point, or only that of the town that it seemed to be in."""
    if place.geo is None:
        return True
    is_borrowed = any(each.geo and each.geo["lat"] == place.geo["lat"] for each in _holders(place))
    return is_borrowed and place.geo["kind"] == "other" and not place.is_fixed


def _name(place: Named) -> str:
    return bare(place.name).replace("centre", "center")


def _town(place: Named) -> Hashable:
    towns = (x for x in _holders(place) if not _is_spot(x) and x.geo and x.geo["kind"] in _POINTS)
    return next(map(_point, towns), None)


def _leader(counts: Counter[Any]) -> Any:
    """Return what most of the documents say, or None."""
    return next((key for key, n in counts.most_common(1) if 2 * n > counts.total()), None)


class _Keys:
    """Places with one key are one place."""

    def __init__(self, places: Sequence[Named]) -> None:
        self._mapped: dict[str, dict[Hashable, Named]] = defaultdict(dict)
        self._towns: dict[str, Counter[Hashable]] = defaultdict(Counter)
        self._longer: dict[str, Counter[str]] = defaultdict(Counter)
        self._by_noun: dict[tuple[str, Hashable], set[Hashable]] = defaultdict(set)
        for place in (each for each in places if not _is_spot(each)):
            self._mapped[_name(place)].setdefault(_point(place), place)
        spots = [place for place in places if _is_spot(place) and is_named(place)]
        for place in spots:
            start = _name(place).rpartition(" ")[0]
            if place.within is None and not is_proper(place.name) and not place.is_fixed:
                place.within = self._only(start)  # "The Leeds depot" is in Leeds.
            if is_proper(place.name) and start not in self._mapped:
                self._longer[start][_name(place)] += 1
        self._spots = set(map(_name, spots))
        for place in filter(_town, spots):
            self._towns[self._shortest(_name(place))][_town(place)] += 1
        for place in filter(_town, spots):
            self._by_noun[_name(place).rpartition(" ")[2], _town(place)].add(self.of(place))

    def _shortest(self, name: str) -> str:
        """Elmwood House is "Elmwood", unless as many documents have an Elmwood Farm."""
        start = name.rpartition(" ")[0]
        is_same = start in self._spots and _leader(self._longer.get(start, Counter())) == name
        return self._shortest(start) if is_same else name

    def _only(self, name: str) -> Named | None:
        found = self._mapped.get(name, {})
        return next(iter(found.values())) if len(found) == 1 else None

    def _towns_near(self, place: Named) -> list[Hashable]:
        titled = map(self._only, folded(place.document.title or "").split())
        return [_point(each) for each in (*place.document.places, *titled) if each]

    def of(self, place: Named) -> Hashable:
        name, town = _name(place), _town(place)
        if not _is_spot(place):
            return _point(place)
        if not is_named(place):
            # "The depot" is the Leeds depot, if that is the one depot in the towns it speaks of.
            towns = [town] if town else self._towns_near(place)
            meant = {key for each in towns for key in self._by_noun.get((name, each), ())}
            return meant.pop() if len(meant) == 1 else (name, town or place)
        if place.is_fixed:
            return name, town
        if not place.within and (mapped := self._only(name)):
            return _point(mapped)
        name = self._shortest(name)
        return name, town or _leader(self._towns[name])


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
        best = [p for p in group if p.is_fixed] or list(filter(is_named, group)) or group
        counts = Counter(place.name for place in best)
        name = max(counts, key=lambda each: (not each.isupper(), counts[each]))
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
        geos = ((name, place["geo"]) for name, place in self.places.items() if place["geo"])
        self._countries = {geo["country"]: name for name, geo in geos if geo["kind"] == "country"}

    def outwards(self, place: str | None) -> list[str]:
        """Return the place, and then those that hold it."""
        found: list[str] = []
        while place and place not in found:
            found.append(place)
            place = self.places[place]["within"]
        return found

    def around(self, place: str) -> list[str]:
        """Return `outwards`, and the place's country, which no text need have said holds it."""
        country = (self.geo(place) or {}).get("country")
        return [*self.outwards(place), *filter(None, [country and self._countries.get(country)])]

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
