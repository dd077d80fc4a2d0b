"""What speaks for each entry that a name may mean: its fame, and the entries of other names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log, log1p
from typing import NamedTuple

import numpy

from .gazetteer.entries import Entry, Rank, kilometres
from .gazetteer.index import Fit, Match

_N_NEIGHBOURS, _N_HUBS = 6, 6
_FAR_CHARACTERS, _FAR_KM = 3000, 3000
_USUAL_LETTERS, _CITY_PEOPLE = 8, 50_000
# For these the gazetteer has nearly every village, so that a listing says less.
_WELL_LISTED = frozenset({"@EU", "US", "CA", "AU", "NZ"})

TRAITS = (
    "town", "town's people", "town's names", "region", "region's people", "named after a town",
    "country or continent", "wide sea", "in areas.csv", "landmark", "well listed", "in the USA",
    "former name", "other name", "part", "institution", "beside", "lender's people", "by sound",
    "unlike in sound", "town after the", "area after the", "unlisted", "unlisted after the",
    "city's people", "only bearer", "other name's people", "sound's letters", "unlisted, namesakes",
    "unlisted, letters", "unlisted, words", "unlisted, like the rest",
)  # fmt: skip
BONDS = (
    "listed", "distance", "beyond 400 km", "holds", "is held", "same country", "same state", "gap",
    "unlisted", "unlisted, gap",
)  # fmt: skip
_OTHER_WAY = [0, 1, 2, 4, 3, 5, 6, 7, 8, 9]  # "Holds" and "is held" change places.


@dataclass
class Name:
    """One sense of a name in a document, and the characters at which it stands."""

    matches: list[Match]
    offsets: list[int]
    is_certain: bool = False  # The text or the user vouches that one of the matches is meant.
    has_article: bool = False
    spelling: str = ""  # Empty for a word that only hints at a country.

    @cached_property
    def n_bearers(self) -> int:
        return sum(match.is_plain for match in self.matches)

    @property
    def length(self) -> float:
        """A long name is seldom borne twice, or like another by chance."""
        return log((len(self.spelling) or _USUAL_LETTERS) / _USUAL_LETTERS)


class Evidence(NamedTuple):
    """A name's candidates are its matches, and last a place that the gazetteer lacks.

    Each candidate has a slot for each neighbouring name. A bond joins two slots.
    """

    traits: numpy.ndarray  # (n_candidates, len(TRAITS))
    barred: numpy.ndarray  # (n_candidates,)
    names: numpy.ndarray  # (n_candidates,)
    candidates: numpy.ndarray  # (n_slots,)
    pairs: numpy.ndarray  # (n_slots,): the same for one name's slots for one neighbour.
    bonds: numpy.ndarray  # (n_bonds, len(BONDS))
    ends: numpy.ndarray  # (n_bonds, 2): the slot that gains, and the slot that gives.


def is_named_after_town(region: Entry, namesakes: list[Match]) -> bool:
    towns = (m.entry for m in namesakes if m.entry.kind == "town" and m.is_plain)
    large = (town for town in towns if 30 * town.population > region.population)
    return region.kind == "region" and any(map(region.holds, large))


def _traits(match: Match, name: Name) -> dict[str, float]:
    entry, is_lent = match.entry, match.fit in (Fit.INSTITUTION, Fit.LANDMARK)
    is_ours = entry.source == "spacy-temporal"
    is_town = not is_ours and not entry.radius_km
    is_region = not is_ours and not is_town and entry.kind in ("region", "other")
    people = log1p(entry.population / 200)
    return {
        "town": is_town,
        "town's people": is_town * people,
        "town's names": is_town * log1p(entry.n_names),
        "region": is_region,
        "region's people": is_region * people,
        "named after a town": is_named_after_town(entry, name.matches),
        "country or continent": entry.kind in ("country", "continent"),
        "wide sea": entry.kind == "sea" and entry.radius_km >= 300,
        "in areas.csv": is_ours,
        "landmark": is_ours and entry.radius_km < 5,
        "well listed": is_town and not _WELL_LISTED.isdisjoint(entry.inside.split()),
        "in the USA": is_town and entry.country == "US",
        "former name": match.rank == Rank.FORMER,
        "other name": match.rank >= Rank.OTHER,
        "part": match.fit == Fit.PART,
        "institution": match.fit == Fit.INSTITUTION,
        "beside": match.fit == Fit.LANDMARK,
        "lender's people": is_lent * people,
        "by sound": match.fit == Fit.SOUND,
        "unlike in sound": 10 * (1 - match.likeness),
        "town after the": name.has_article and entry.kind == "town",
        "area after the": name.has_article and not is_ours and entry.kind == "region",
        "city's people": is_town * log(max(1, entry.population / _CITY_PEOPLE)),
        "only bearer": match.is_plain and name.n_bearers == 1,
        "other name's people": (match.rank >= Rank.OTHER) * people / 4,
        "sound's letters": (match.fit == Fit.SOUND) * name.length,
    }


def _candidates(name: Name, share_unlisted: float) -> Iterator[list[float]]:
    unlisted: dict[str, float] = {
        "unlisted": 1,
        "unlisted after the": name.has_article,
        "unlisted, namesakes": log1p(name.n_bearers),
        "unlisted, letters": name.length,
        "unlisted, words": " " in name.spelling,
        "unlisted, like the rest": 3 * share_unlisted,
    }
    for traits in (*(_traits(match, name) for match in name.matches), unlisted):
        yield [traits.get(trait, 0) for trait in TRAITS]


def _neighbours(names: Sequence[Name]) -> dict[tuple[int, int], int]:
    """Return the least gap in characters between names that follow closely, and the commonest."""
    order = sorted((at, n) for n, name in enumerate(names) for at in name.offsets if name.matches)
    gaps: dict[tuple[int, int], int] = {}
    recent: dict[int, int] = {}
    for at, n in order:
        recent.pop(n, None)
        for other, other_at in recent.items():
            pair = min(n, other), max(n, other)
            gaps[pair] = min(at - other_at, gaps.get(pair, _FAR_CHARACTERS))
        recent = dict([*recent.items(), (n, at)][-_N_NEIGHBOURS:])
    counts = Counter(n for _, n in order)
    for hub, _ in counts.most_common(_N_HUBS):
        for n in counts.keys() - {hub}:
            gaps.setdefault((min(n, hub), max(n, hub)), _FAR_CHARACTERS)
    # Two senses of one name say nothing of each other.
    firsts = [name.matches[0].entry.name if name.matches else "" for name in names]
    return {(a, b): gap for (a, b), gap in gaps.items() if firsts[a] != firsts[b]}


def _runs(lengths: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Lay runs of these lengths end to end, and return each item's run and its place in it."""
    runs = numpy.repeat(numpy.arange(len(lengths)), lengths)
    return runs, numpy.arange(len(runs)) - (numpy.cumsum(lengths) - lengths)[runs]


def _relations(
    entries: list[Entry], a: numpy.ndarray, b: numpy.ndarray
) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Say which pairs of entries are near enough for a bond, and give those the bond's middle."""
    points = [(entry.lat, entry.lon, entry.radius_km, bool(entry.code)) for entry in entries]
    lats, lons, radii, is_coded = numpy.array(points).reshape(-1, 4).T

    def holds(outer: numpy.ndarray, inner: numpy.ndarray) -> numpy.ndarray:
        found = is_coded[outer] > 0
        pairs = zip(outer[found].tolist(), inner[found].tolist(), strict=True)
        found[found] = [entries[m].holds(entries[n]) for m, n in pairs]
        return found

    def share(codes: list[str | None]) -> numpy.ndarray:
        numbers = {code: n for n, code in enumerate(codes, 1) if code}
        own = numpy.array([numbers.get(code or "", 0) for code in codes], int)
        return (own[a] == own[b]) & (own[a] > 0)

    nested = holds(a, b), holds(b, a)
    distances = kilometres(lats[a], lons[a], lats[b], lons[b]) * ~(nested[0] | nested[1])
    far = numpy.log((numpy.maximum(distances, numpy.maximum(radii[a], radii[b])) + 30) / 400)
    states = (entry.inside.partition(" ")[0] for entry in entries)
    country = share([entry.country for entry in entries])
    state = share([code if "." in code else None for code in states])
    is_bound = (distances < _FAR_KM) | country
    return is_bound, numpy.stack([far, far.clip(0), *nested, country, state], axis=1)[is_bound]


def _bonds(names: Sequence[Name], sizes: numpy.ndarray) -> tuple[numpy.ndarray, ...]:
    """Return an `Evidence`'s last four fields. `sizes` counts each name's candidates."""
    neighbours = _neighbours(names)
    sides = numpy.array(list(neighbours), int).reshape(-1, 2)
    gaps = numpy.log1p(numpy.array(list(neighbours.values())) / 70)
    # Side 2n and side 2n + 1 are one pair of neighbours. Each side has a run of slots.
    owners = sides.ravel()
    pairs, places = _runs(sizes[owners])
    candidates = (numpy.cumsum(sizes) - sizes)[owners][pairs] + places
    firsts, n_listed = numpy.cumsum(sizes[owners]) - sizes[owners], sizes[owners] - 1
    pair, place = _runs(n_listed[::2] * n_listed[1::2])
    row, column = numpy.divmod(place, n_listed[1::2][pair])
    ends = numpy.stack([firsts[::2][pair] + row, firsts[1::2][pair] + column], axis=1)
    entries = [match.entry for name in names for match in name.matches]
    is_bound, middles = _relations(entries, *(candidates[ends] - sides[pair]).T)
    listed = numpy.zeros((len(middles), len(BONDS)), "float32")
    listed[:, 0], listed[:, 1:-3], listed[:, -3] = 1, middles, gaps[pair[is_bound]]
    # The last slot of a side, for an unlisted place, gains from each listed one of the other side.
    giving, given = _runs(n_listed)
    unlisted = numpy.zeros((len(giving), len(BONDS)), "float32")
    unlisted[:, -2], unlisted[:, -1] = 1, gaps[giving // 2]
    last = numpy.stack([(firsts + n_listed)[giving ^ 1], firsts[giving] + given], axis=1)
    bonds = numpy.concatenate([listed, listed[:, _OTHER_WAY], unlisted])
    return candidates, pairs, bonds, numpy.concatenate([ends[is_bound], ends[is_bound, ::-1], last])


def gather_evidence(names: Sequence[Name]) -> Evidence:
    sizes = numpy.array([len(name.matches) + 1 for name in names], int)
    barred = numpy.zeros(sizes.sum(), dtype=bool)
    barred[sizes.cumsum() - 1] = [name.is_certain for name in names]
    # Where the gazetteer lacks a text's other names, it may lack this one too.
    n_unlisted = sum(not name.n_bearers for name in names)
    shares = ((n_unlisted - (not name.n_bearers) + 0.5) / (len(names) + 1) for name in names)
    rows = [row for each in map(_candidates, names, shares) for row in each]
    return Evidence(
        numpy.array(rows, dtype="float32").reshape(-1, len(TRAITS)),
        barred,
        numpy.repeat(numpy.arange(len(names)), sizes),
        *_bonds(names, sizes),
    )
