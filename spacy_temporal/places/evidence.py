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


class _Table:
    """A name's entries, by column."""

    def __init__(self, name: Name) -> None:
        self.entries = entries = [match.entry for match in name.matches]
        points = [(entry.lat, entry.lon, entry.radius_km) for entry in entries]
        self.lats, self.lons, self.radii = numpy.array(points).reshape(-1, 3).T
        self.countries = numpy.array([entry.country or "" for entry in entries])
        codes = (entry.inside.partition(" ")[0] for entry in entries)
        self.states = numpy.array([code if "." in code else "" for code in codes])

    def holds(self, other: "_Table") -> numpy.ndarray:
        found = numpy.zeros((len(self.entries), len(other.entries)), dtype=bool)
        for row, entry in enumerate(self.entries):
            if entry.code:
                found[row] = list(map(entry.holds, other.entries))
        return found


def _bonds(a: _Table, b: _Table, gap: int) -> Iterator[tuple[numpy.ndarray, numpy.ndarray]]:
    """Yield the bonds by which `a` gains from `b`, and their ends; then the other way round."""
    holds, is_held = a.holds(b), b.holds(a).T
    distances = kilometres(a.lats[:, None], a.lons[:, None], b.lats, b.lons) * ~(holds | is_held)
    spread = numpy.maximum(distances, numpy.maximum(a.radii[:, None], b.radii))
    country, state = (
        (own[:, None] == other) & (other != "")
        for own, other in ((a.countries, b.countries), (a.states, b.states))
    )
    rows, columns = numpy.nonzero((distances < _FAR_KM) | country)
    far, log_gap = numpy.log((spread + 30) / 400), log1p(gap / 70)
    for ends, nested, n_own, n_other in (
        ((rows, columns), (holds, is_held), len(a.entries), len(b.entries)),
        ((columns, rows), (is_held, holds), len(b.entries), len(a.entries)),
    ):
        bonds = numpy.zeros((len(rows) + n_other, len(BONDS)), dtype="float32")
        for column, values in enumerate((far, far.clip(0), *nested, country, state), 1):
            bonds[: len(rows), column] = values[rows, columns]
        bonds[: len(rows), [0, -3]] = bonds[len(rows) :, -2:] = 1, log_gap
        unlisted = numpy.full(n_other, n_own), numpy.arange(n_other)
        yield bonds, numpy.hstack([ends, unlisted]).T


def gather_evidence(names: Sequence[Name]) -> Evidence:
    sizes = [len(name.matches) + 1 for name in names]
    starts = numpy.cumsum([0, *sizes])
    barred = numpy.zeros(starts[-1], dtype=bool)
    barred[starts[1:] - 1] = [name.is_certain for name in names]
    tables = list(map(_Table, names))
    candidates: list[int] = []
    pairs: list[int] = []
    bonds, ends = [numpy.zeros((0, len(BONDS)), "float32")], [numpy.zeros((0, 2), int)]
    for (a, b), gap in _neighbours(names).items():
        slots = len(candidates), len(candidates) + sizes[a]
        found = _bonds(tables[a], tables[b], gap)
        for n, first, (own, own_ends) in zip((a, b), (slots, slots[::-1]), found, strict=True):
            candidates += range(starts[n], starts[n + 1])
            pairs += [first[0]] * sizes[n]
            bonds.append(own)
            ends.append(own_ends + first)
    # Where the gazetteer lacks a text's other names, it may lack this one too.
    n_unlisted = sum(not name.n_bearers for name in names)
    shares = ((n_unlisted - (not name.n_bearers) + 0.5) / (len(names) + 1) for name in names)
    rows = [row for each in map(_candidates, names, shares) for row in each]
    return Evidence(
        numpy.array(rows, dtype="float32").reshape(-1, len(TRAITS)),
        barred,
        numpy.repeat(numpy.arange(len(names)), sizes),
        numpy.array(candidates, dtype=int),
        numpy.array(pairs, dtype=int),
        numpy.concatenate(bonds),
        numpy.concatenate(ends),
    )
