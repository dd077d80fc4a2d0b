"""Choose among the places that share a name, by the other places of the document.

A name's candidates start from their fame. Each then gains from the candidates of the names around
it, the more the nearer they lie, and beliefs pass back and forth until they settle. One more
candidate stands for a place that the gazetteer lacks, so that a lone namesake far away loses.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p
from typing import NamedTuple

import numpy

from .gazetteer.entries import Entry, Rank, kilometres
from .gazetteer.index import Gazetteer, Match

NEAR_KM = 161  # The hundred miles within which the field counts a position as right.
_N_NEIGHBOURS, _N_HUBS, _N_ROUNDS = 6, 6, 4
_DESCRIBED = re.compile(
    r"^(?:the )?(?:(?:city|town|village|port|state|province|county|island|isle|kingdom) of|county"
    r"|co\.|(?:north|south|east|west|north-?east|north-?west|south-?east|south-?west)(?:ern)"
    r"|central|downtown|greater|upper|lower) "
    r"| (?:city|town|township|village|county|parish|province|state|district|region|territory"
    r"|island|islands|harbou?r|airport|station)$",
    re.IGNORECASE,
)


class Weights(NamedTuple):
    """Chosen on the positions in the labelled passages' training and dev splits."""

    population: float = 0.7
    n_names: float = 0.6
    ranks: tuple[float, ...] = (0.0, -0.7, -3.0, -3.0)
    # Entries that are no towns have no count of names, and some no population.
    region: float = 0.5
    country: float = 4.0
    listed: float = 11.0  # Continents, and all that is famous enough to be in `areas.csv`.
    unknown: float = 4.5
    unknown_lift: float = 15.0
    context: float = 1.0
    floor: float = 1.0
    reach_km: float = 2000.0
    blur_km: float = 30.0
    decay: float = 1.5
    same_country: float = 2.0
    holding: float = 2.0
    gap_characters: float = 60.0
    anywhere: float = 0.1


@dataclass
class Name:
    """One sense of a name in a document, and the characters at which it stands."""

    matches: list[Match]
    offsets: list[int]
    is_certain: bool = False  # The text or the user vouches that one of the matches is meant.


class Choice(NamedTuple):
    entry: Entry
    score: float  # The belief that the place is there, or within `NEAR_KM` of it.


def find_matches(gazetteer: Gazetteer, name: str) -> list[Match]:
    """Look a name up, or else the name within it: "Harris" in "Harris Township"."""
    if found := gazetteer.find(name):
        return found
    core = _DESCRIBED.sub("", " ".join(name.split()))
    return [m._replace(rank=max(m.rank, Rank.OTHER)) for m in gazetteer.find(core)]


def _fame(match: Match, weights: Weights) -> float:
    entry = match.entry
    if entry.kind == "continent" or entry.source == "spacy-temporal":
        return weights.listed + weights.ranks[match.rank]
    bonus = {"region": weights.region, "country": weights.country}.get(entry.kind, 0.0)
    size = weights.population * log1p(entry.population + 200)
    return size + weights.n_names * log1p(entry.n_names) + bonus + weights.ranks[match.rank]


def _neighbours(names: Sequence[Name]) -> dict[tuple[int, int], float]:
    """Return the least gap in characters between names that follow closely, and the commonest."""
    order = sorted((at, n) for n, name in enumerate(names) for at in name.offsets if name.matches)
    gaps: dict[tuple[int, int], float] = {}
    recent: dict[int, int] = {}
    for at, n in order:
        recent.pop(n, None)
        for other, other_at in recent.items():
            pair = min(n, other), max(n, other)
            gaps[pair] = min(at - other_at, gaps.get(pair, numpy.inf))
        recent = dict([*recent.items(), (n, at)][-_N_NEIGHBOURS:])
    counts = Counter(n for _, n in order)
    for hub, _ in counts.most_common(_N_HUBS):
        for n in counts.keys() - {hub}:
            gaps.setdefault((min(n, hub), max(n, hub)), numpy.inf)
    # Two senses of one name say nothing of each other.
    return {(a, b): gap for (a, b), gap in gaps.items() if not _share(names[a], names[b])}


def _share(a: Name, b: Name) -> bool:
    return a.matches[0].entry.name == b.matches[0].entry.name


def _lifts(a: list[Entry], b: list[Entry], weights: Weights) -> numpy.ndarray:
    """Return how many times likelier each of `a` is in a text that names each of `b`."""
    here, there = (numpy.array([(e.lat, e.lon, e.radius_km) for e in each]).T for each in (a, b))
    distances = kilometres(here[0, :, None], here[1, :, None], there[0], there[1])
    reach = numpy.maximum(here[2, :, None], there[2])
    factors = numpy.ones(distances.shape)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            if (x.code and x.holds(y)) or (y.code and y.holds(x)):
                distances[i, j], factors[i, j] = 0, weights.holding
            if x.country and x.country == y.country:
                factors[i, j] *= weights.same_country
    spread = numpy.maximum(distances, reach) + weights.blur_km
    return factors * (weights.reach_km / spread) ** weights.decay


def _beliefs(names: Sequence[Name], weights: Weights) -> list[numpy.ndarray]:
    """Return each name's belief in its matches. What is left of 1 is for an unknown place."""
    entries = [[match.entry for match in name.matches] for name in names]
    priors = [
        numpy.exp(
            [
                *(_fame(m, weights) for m in name.matches),
                -30 if name.is_certain else weights.unknown,
            ]
        )
        for name in names
    ]
    lifts = {}
    for (a, b), gap in _neighbours(names).items():
        closeness = weights.anywhere + 1 / (1 + gap / weights.gap_characters)
        found = _lifts(entries[a], entries[b], weights)
        for pair, own in (((a, b), found), ((b, a), found.T)):
            unknown = numpy.full(own.shape[1], weights.unknown_lift)
            lifts[pair] = closeness * numpy.vstack([own, unknown])

    def belief(n: int, support: numpy.ndarray) -> numpy.ndarray:
        scores = priors[n] * (weights.floor + numpy.maximum(support, 0)) ** weights.context
        return scores[:-1] / scores.sum()

    supports = [numpy.zeros(len(prior)) for prior in priors]
    gains = {(a, b): supports[a] for a, b in lifts}
    for _ in range(_N_ROUNDS):
        # What b tells a leaves out what a told b, or a guess would confirm itself.
        gains = {(a, b): lifts[a, b] @ belief(b, supports[b] - gains[b, a]) for a, b in lifts}
        supports = [numpy.zeros(len(prior)) for prior in priors]
        for (a, _), gain in gains.items():
            supports[a] += gain
    return [belief(n, support) for n, support in enumerate(supports)]


def _choose(matches: list[Match], beliefs: numpy.ndarray) -> Choice:
    entries = [match.entry for match in matches]
    lats, lons = numpy.array([(entry.lat, entry.lon) for entry in entries]).T
    is_near = kilometres(lats[:, None], lons[:, None], lats, lons) < NEAR_KM
    around = is_near[(is_near @ beliefs).argmax()]
    best = (beliefs * around).argmax()
    return Choice(entries[best], float(beliefs[is_near[best]].sum()))


def resolve(names: Sequence[Name], weights: Weights | None = None) -> list[Choice | None]:
    """Return the likeliest entry for each name, however doubtful, or None if it has no match."""
    beliefs = _beliefs(names, weights or Weights())
    return [
        _choose(name.matches, own) if name.matches else None
        for name, own in zip(names, beliefs, strict=True)
    ]
