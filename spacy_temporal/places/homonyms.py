"""Choose among the places that share a name, by the other places of the document.

A name's candidates start from their fame. Each then gains from the candidates of the names around
it, the more the nearer they lie, and beliefs pass back and forth until they settle. One more
candidate stands for a place that the gazetteer lacks, so that a lone namesake far away loses.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log1p
from typing import NamedTuple

import numpy

from .gazetteer.entries import Entry, Rank, kilometres
from .gazetteer.index import Match

NEAR_KM = 161  # The hundred miles within which the field counts a position as right.
_N_NEIGHBOURS, _N_HUBS, _N_ROUNDS = 6, 6, 3

# The weights are fitted to the positions in the labelled passages' training split, and rounded.
# These add up to the logarithm of an entry's fame.
_POPULATION, _N_NAMES, _OTHER_NAME = 0.53, 1.2, -2.9
_AREA = 3.4  # For regions and countries, which have no count of names.
_NAMED_AFTER_TOWN = -1.5  # For a region such as New York.
_FAMOUS = 11.2  # For continents and all of `areas.csv`, which have no population either.
_WELL_LISTED = -0.7  # For Europe and these countries, where the gazetteer has every village.
_WELL_LISTED_CODES = frozenset({"@EU", "US", "CA", "AU", "NZ"})
_UNKNOWN = 4.7
_VAST = ("country", "continent", "sea")
# These say how much one name lifts another.
_REACH_KM, _BLUR_KM, _DECAY = 2000, 33, 1.85
_UNKNOWN_LIFT, _FLOOR, _CONTEXT = 10.0, 0.8, 1.45
_GAP_CHARACTERS, _ANYWHERE = 70, 0.15


@dataclass
class Name:
    """One sense of a name in a document, and the characters at which it stands."""

    matches: list[Match]
    offsets: list[int]
    is_certain: bool = False  # The text or the user vouches that one of the matches is meant.


class Choice(NamedTuple):
    entry: Entry
    score: float  # The belief that the place is there, or within `NEAR_KM` of it.


def is_named_after_town(region: Entry, namesakes: list[Match]) -> bool:
    towns = (m.entry for m in namesakes if m.entry.kind == "town" and m.rank < Rank.OTHER)
    large = (town for town in towns if 30 * town.population > region.population)
    return region.kind == "region" and any(map(region.holds, large))


def _fame(match: Match, matches: list[Match]) -> float:
    entry = match.entry
    fame = _OTHER_NAME * (match.rank >= Rank.OTHER)
    fame += _WELL_LISTED * (not _WELL_LISTED_CODES.isdisjoint(entry.inside.split()))
    if entry.kind == "continent" or entry.source == "spacy-temporal":
        return fame + _FAMOUS + _AREA * (entry.kind in _VAST)
    fame += _NAMED_AFTER_TOWN * is_named_after_town(entry, matches)
    fame += _AREA if entry.kind in ("region", "country") else _N_NAMES * log1p(entry.n_names)
    return fame + _POPULATION * log1p(
        entry.population + (10**5 if entry.kind == "country" else 200)
    )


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


def _lifts(a: list[Entry], b: list[Entry]) -> numpy.ndarray:
    """Return how many times likelier each of `a` is in a text that names each of `b`."""
    here, there = (numpy.array([(e.lat, e.lon, e.radius_km) for e in each]).T for each in (a, b))
    distances = kilometres(here[0, :, None], here[1, :, None], there[0], there[1])
    for outer, inner, view in ((a, b, distances), (b, a, distances.T)):
        for row, entry in enumerate(outer):
            if entry.code:
                view[row, list(map(entry.holds, inner))] = 0
    spread = numpy.maximum(distances, numpy.maximum(here[2, :, None], there[2]))
    return (_REACH_KM / (spread + _BLUR_KM)) ** _DECAY


def _priors(name: Name) -> numpy.ndarray:
    fames = [_fame(match, name.matches) for match in name.matches]
    # What is vast gains little from its neighbours, and would lose to an unknown village.
    is_vast = any(m.entry.kind in _VAST and m.rank < Rank.OTHER for m in name.matches)
    return numpy.exp([*fames, -30 if name.is_certain else 0 if is_vast else _UNKNOWN])


def _beliefs(names: Sequence[Name]) -> list[numpy.ndarray]:
    """Return each name's belief in its matches. What is left of 1 is for an unknown place."""
    entries = [[match.entry for match in name.matches] for name in names]
    priors, lifts = list(map(_priors, names)), {}
    for (a, b), gap in _neighbours(names).items():
        closeness = _ANYWHERE + 1 / (1 + gap / _GAP_CHARACTERS)
        found = _lifts(entries[a], entries[b])
        for pair, own in (((a, b), found), ((b, a), found.T)):
            lifts[pair] = closeness * numpy.vstack([own, numpy.full(own.shape[1], _UNKNOWN_LIFT)])

    def belief(n: int, support: numpy.ndarray) -> numpy.ndarray:
        scores = priors[n] * (_FLOOR + numpy.maximum(support, 0)) ** _CONTEXT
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


def resolve(names: Sequence[Name]) -> list[Choice | None]:
    """Return the likeliest entry for each name, however doubtful, or None if it has no match."""
    beliefs = _beliefs(names)
    return [
        _choose(name.matches, own) if name.matches else None
        for name, own in zip(names, beliefs, strict=True)
    ]
