"""How likely two tellings are to tell one happening. Pairs come as two arrays of indexes."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy
from numpy import ndarray
from scipy.special import expit

from .documents import Telling
from .kinds import ONCE
from .people import is_proper
from .places import Atlas
from .similarity import Similarity, count_matrix, row_products
from .wording import Wording, roots_of_telling
from .words import terms

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
IMPOSSIBLE = -1.0  # So that such a pair outweighs a likely one, where two groups are compared.
SAME_OCCASION_MINUTES = 180

# In log-odds. ECB+ has no document dates, so these are set by hand.
_SIGNS = {
    "same day": 2.0,
    "same clock": 2.0,
    "same person": 0.7,
    "same place": 0.5,
    "same words": 2.0,
    "other days": -2.5,
    "other people": -2.0,
    "other places": -1.5,
    "covers": 2.5,
}


@cache
def _weights() -> dict[str, float]:
    return json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))  # type: ignore[no-any-return]


class Pairs(Wording):
    def __init__(self, tellings: Sequence[Telling], similarity: Similarity, atlas: Atlas) -> None:
        def column(values: object) -> ndarray:
            return numpy.array(list(values))  # type: ignore[call-overload]

        super().__init__(tellings, similarity)
        self.is_once = column(roots_of_telling(each)[0] in ONCE for each in tellings)
        self.told = similarity.vectors(
            terms(t.text) if t.document.is_joined else () for t in tellings
        )

        self.first, self.last = (column(t.when[side] for t in tellings) for side in (0, 1))
        self.is_firm = column(each.when.is_firm for each in tellings)
        minutes = (numpy.nan if t.when.minutes is None else t.when.minutes for t in tellings)
        offsets = (numpy.nan if t.when.offset is None else t.when.offset for t in tellings)
        self.minutes, self.offset = column(minutes), column(offsets)
        self.voice = count_matrix(([each.voice] for each in tellings), {}).indices
        self.people = count_matrix(
            ({p.id for p in t.people if p.kind != "group" and is_proper(p.name)} for t in tellings),
            {},
        )
        columns = {}
        named = [{p.id for p in t.places if is_proper(p.name)} for t in tellings]
        self.around = count_matrix(
            ({o for p in own for o in atlas.outwards(p)} for own in named), columns
        )
        self.places = count_matrix(named, columns)

    def _signs(self, a: ndarray, b: ndarray) -> tuple[dict[str, ndarray], ndarray]:
        """Return what dates, people and places tell, and which pairs they rule out."""
        apart = (self.first[a] > self.last[b]) | (self.first[b] > self.last[a])
        are_firm = self.is_firm[a] & self.is_firm[b]
        same_day = are_firm & ~apart & (self.first == self.last)[a] & (self.first == self.last)[b]
        shift = numpy.nan_to_num(self.offset[a] - self.offset[b])
        minutes = abs(self.minutes[a] - self.minutes[b] - shift)
        one_voice = self.voice[a] == self.voice[b]

        n_shared, n_people = row_products(self.people, a, b), numpy.diff(self.people.indptr)
        other_people = (n_people[a] > n_shared) & (n_people[b] > n_shared)
        n_places = numpy.diff(self.places.indptr)
        held = [self.places[x].multiply(self.around[y]).sum(axis=1) for x, y in ((a, b), (b, a))]
        other_places = (n_places[a] > held[0]) & (n_places[b] > held[1])
        is_once = self.is_once[a] & self.is_once[b] & (n_shared > 0) & ~other_people
        is_once &= abs(self.first[a] - self.first[b]) < 366 * 5
        signs = {
            "same day": same_day,
            "same clock": ~apart & (minutes <= 5),
            "same person": (n_shared > 0) * (1 + 3 * is_once),
            "same place": held[0] + held[1] > 0,
            "same words": row_products(self.told, a, b) ** 2,
            "other days": apart & ~is_once,
            "other people": other_people,
            "other places": other_places & ~is_once,
            "covers": same_day & self.meets(self.covers, a, b),
        }
        impossible = (apart & are_firm & ~is_once) | (other_people & (n_shared == 0))
        impossible |= other_places & (held[0] + held[1] == 0) & ~is_once
        impossible |= minutes > numpy.where(one_voice, 15, SAME_OCCASION_MINUTES)
        return signs, impossible

    def likelihoods(self, a: ndarray, b: ndarray) -> ndarray:
        signs, impossible = self._signs(a, b)
        weights = _weights() | _SIGNS
        odds = sum(weights[name] * x for name, x in (self.features(a, b) | signs).items())
        return numpy.where(impossible, IMPOSSIBLE, expit(odds))
