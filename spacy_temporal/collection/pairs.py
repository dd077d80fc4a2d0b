"""How likely two tellings are to tell one happening. Pairs come as two arrays of indexes."""

import json
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy
from numpy import ndarray
from scipy.sparse import csr_array
from scipy.special import expit

from .documents import Named, Telling
from .kinds import ONCE
from .people import is_proper
from .places import Atlas, is_named
from .rows import NEGATED, stance
from .similarity import Similarity, count_matrix, row_products
from .windows import STATED, read_window
from .wording import Wording, roots_of_telling
from .words import terms

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
IMPOSSIBLE = -1.0  # So that such a pair outweighs a likely one, where two groups are compared.
UNLIKELY = -0.3  # Other people, whose names are more often misread than dates or towns are.
SAME_OCCASION_MINUTES = 180
_MISDATED_DAYS = 31
_BE = "be"

# In log-odds. ECB+ has no document dates, so these are set by hand.
_SIGNS = {
    "same day": 2.0,
    "same clock": 2.0,
    "same person": 0.7,
    "same place": 0.5,
    "same words": 4.0,
    "no same word": -1.5,
    "other days": -1.0,
    "other stated days": -1.5,
    "other people": -2.0,
    "other places": -1.5,
    "covers": 2.5,
}


@cache
def _weights() -> dict[str, float]:
    return json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


@lru_cache(maxsize=2**12)
def _last_day(written: str | None) -> int:
    return read_window((written or "")[:10]).last


def _column(values: Iterable[Any], kind: str | None = None) -> ndarray:
    return numpy.array(list(values), kind)


def _named(records: Iterable[Named]) -> set[str]:
    return {each.id for each in records if each.is_fixed or is_proper(each.name)}


def _told_terms(telling: Telling) -> list[str]:
    """Return the terms of its text, but for its people's names, which count apart."""
    if not telling.document.is_joined:
        return []
    names = terms(" ".join(each.name for each in telling.people if is_proper(each.name)))
    return [term for term in terms(telling.text) if term not in names]


def _each_has_more(matrix: csr_array, a: ndarray, b: ndarray) -> tuple[ndarray, ndarray]:
    """Return whether each of two rows has an item that the other lacks, and how many they share."""
    n_shared, sizes = row_products(matrix, a, b), numpy.diff(matrix.indptr)
    return (sizes[a] > n_shared) & (sizes[b] > n_shared), n_shared


class Pairs(Wording):
    """Adds to the words what dates, people and places tell."""

    def __init__(self, tellings: Sequence[Telling], similarity: Similarity, atlas: Atlas) -> None:
        super().__init__(tellings, similarity)
        self.is_once = _column(roots_of_telling(each)[0] in ONCE for each in tellings)
        self.is_negated = _column(stance(each) == NEGATED for each in tellings)
        self.is_worded = _column(each.document.is_joined for each in tellings)
        self.told = similarity.vectors(map(_told_terms, tellings))

        whens = [each.found_when for each in tellings]
        self.first, self.last = _column(w.first for w in whens), _column(w.last for w in whens)
        self.is_firm = _column(each.is_firm for each in whens)
        self.is_stated = _column(each.basis == STATED for each in whens)
        self.minutes = _column((each.minutes for each in whens), "f")
        self.offset = _column((each.offset for each in whens), "f")
        self.written = _column(_last_day(each.document.date) for each in tellings)

        self.voice = count_matrix(([each.voice] for each in tellings), {}).indices
        people = (_named(p for p in each.people if p.kind != "group") for each in tellings)
        self.people = count_matrix(people, {})
        self.parties = count_matrix((_named(each.people) for each in tellings), {})
        columns: dict[str, int] = {}
        # All that "she was at the depot" tells is the place, so there even an unnamed one counts.
        self.is_presence = _column(roots_of_telling(each) == [_BE] for each in tellings)
        places = [
            {place.id for place in each.found_places if is_presence or is_named(place)}
            for each, is_presence in zip(tellings, self.is_presence, strict=True)
        ]
        self.is_mapped = _column(any(map(atlas.geo, own)) for own in places)
        around = ({outer for place in own for outer in atlas.around(place)} for own in places)
        self.around, self.places = count_matrix(around, columns), count_matrix(places, columns)

    def _signs(self, a: ndarray, b: ndarray) -> tuple[dict[str, ndarray], ndarray]:
        """Return the signs for and against each pair, and a verdict on those that are ruled out."""
        apart = (self.first[a] > self.last[b]) | (self.first[b] > self.last[a])
        gap, is_day = abs(self.first[a] - self.first[b]), self.first == self.last
        same_day = ~apart & is_day[a] & is_day[b]
        shift = numpy.nan_to_num(self.offset[a] - self.offset[b])
        minutes = abs(self.minutes[a] - self.minutes[b] - shift)

        other_people, n_shared = _each_has_more(self.people, a, b)
        other_parties, _ = _each_has_more(self.parties, a, b)
        n_places = numpy.diff(self.places.indptr)
        held = [self.places[x].multiply(self.around[y]).sum(axis=1) for x, y in ((a, b), (b, a))]
        same_place = held[0] + held[1] > 0
        is_once = self.is_once[a] & self.is_once[b] & (n_shared > 0) & ~other_people
        is_once &= gap < 366 * 5
        other_places = (n_places[a] > held[0]) & (n_places[b] > held[1]) & ~is_once
        other_days, words = apart & ~is_once, row_products(self.told, a, b)
        covers = same_day & self.meets(self.covers, a, b)
        signs = {
            "same day": same_day,
            "same clock": ~apart & (minutes <= 5),
            "same person": (n_shared > 0) * (1 + 3 * is_once),
            "same place": same_place,
            "same words": words,
            "no same word": self.is_worded[a] & self.is_worded[b] & (words == 0) & ~covers,
            "other days": other_days,
            "other stated days": other_days & self.is_stated[a] & self.is_stated[b],
            "other people": other_people,
            "other places": other_places,
            "covers": covers,
        }
        # Sources may disagree on a date. But one writer's two dates are two occasions, and so are
        # those of a document and of a day after it was written.
        one_voice = self.voice[a] == self.voice[b]
        is_later = (self.written[a] < self.first[b]) | (self.written[b] < self.first[a])
        are_two = one_voice | is_later | other_parties | (gap > _MISDATED_DAYS)
        impossible = other_days & self.is_firm[a] & self.is_firm[b] & are_two
        impossible |= minutes > numpy.where(one_voice | other_parties, 15, SAME_OCCASION_MINUTES)
        is_placed = n_places[a] + n_places[b] > 0
        impossible |= (self.is_presence[a] | self.is_presence[b]) & is_placed & ~same_place
        impossible |= self.is_negated[a] != self.is_negated[b]
        impossible |= other_places & ~same_place & self.is_mapped[a] & self.is_mapped[b]
        unlikely = other_people & (n_shared == 0)
        return signs, numpy.select([impossible, unlikely], [IMPOSSIBLE, UNLIKELY], numpy.nan)

    def likelihoods(self, a: ndarray, b: ndarray) -> ndarray:
        signs, verdicts = self._signs(a, b)
        weights = _weights() | _SIGNS
        odds = sum(weights[name] * x for name, x in (self.features(a, b) | signs).items())
        return numpy.where(numpy.isnan(verdicts), expit(odds), verdicts)
