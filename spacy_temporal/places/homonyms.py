"""Choose among the places that share a name, by the other places of the document.

A name's candidates start from their fame. Each then gains from the candidates of the names around
it, the more the nearer they lie, and beliefs pass back and forth until they settle. One more
candidate stands for a place that the gazetteer lacks, so that a lone namesake far away loses.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from .evidence import BONDS, TRAITS, Evidence, Name, gather_evidence, is_named_after_town
from .gazetteer.entries import Entry, kilometres
from .gazetteer.index import Match

NEAR_KM = 161  # The hundred miles within which the field counts a position as right.
WEIGHTS_FILE = Path(__file__).with_name("homonyms.json")
# `fame` and `floor` weigh TRAITS. A candidate whose floor is high needs little from its neighbours.
WEIGHED = {"fame": TRAITS, "floor": TRAITS, "bond": BONDS, "context": ("power",)}
_N_ROUNDS = 3

Weights = dict[str, Tensor]


class Choice(NamedTuple):
    entry: Entry
    score: float  # The belief that the place is there, or within `NEAR_KM` of it.
    is_guess: bool = False  # The point is that of a place named near it in the text.


@cache
def read_weights() -> Weights:
    saved = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return {
        key: torch.tensor([float(saved[key][each]) for each in own], device="cpu")
        for key, own in WEIGHED.items()
    }


def _totals(values: Tensor, groups: Tensor, n_groups: int) -> Tensor:
    return values.new_zeros(n_groups).index_add(0, groups, values)


def _shares(scores: Tensor, groups: Tensor) -> Tensor:
    return scores / _totals(scores, groups, len(groups))[groups]


def find_beliefs(evidence: Evidence, weights: Weights) -> Tensor:
    """Return the belief in each candidate. It is differentiable, so the weights can be fitted."""
    traits, barred, names, candidates, pairs, bonds, ends = map(torch.from_numpy, evidence)
    fames = (traits @ weights["fame"]).double().exp() * ~barred
    floors = (traits @ weights["floor"]).double().exp()
    lifts = (bonds @ weights["bond"]).double().exp()

    def scores(rows: Tensor | slice, support: Tensor) -> Tensor:
        return fames[rows] * (1 + support.clamp(min=0) / floors[rows]) ** weights["context"]

    gains, supports = fames.new_zeros(len(candidates)), torch.zeros_like(fames)
    for _ in range(_N_ROUNDS):
        # What b tells a leaves out what a told b, or a guess would confirm itself.
        told = _shares(scores(candidates, supports[candidates] - gains), pairs)
        gains = _totals(lifts * told[ends[:, 1]], ends[:, 0], len(candidates))
        supports = _totals(gains, candidates, len(fames))
    return _shares(scores(slice(None), supports), names)


def _choose(matches: list[Match], beliefs: numpy.ndarray) -> Choice:
    entries = [match.entry for match in matches]
    lats, lons = numpy.array([(entry.lat, entry.lon) for entry in entries]).T
    is_near = kilometres(lats[:, None], lons[:, None], lats, lons) < NEAR_KM
    around = is_near[(is_near @ beliefs).argmax()]
    # Positions alone cannot teach that "Cadiz" is more often the town than its province.
    odds = [0.01 if is_named_after_town(entry, matches) else 1 for entry in entries]
    best = (beliefs * around * odds).argmax()
    return Choice(entries[best], float(beliefs[is_near[best]].sum()))


def resolve(names: Sequence[Name]) -> list[Choice | None]:
    """Return the likeliest entry for each name, however doubtful, or None if it has no match."""
    if not names:
        return []
    beliefs = find_beliefs(gather_evidence(names), read_weights()).numpy()
    each = numpy.split(beliefs, numpy.cumsum([len(name.matches) + 1 for name in names])[:-1])
    return [
        _choose(name.matches, own[:-1]) if name.matches else None
        for name, own in zip(names, each, strict=True)
    ]
