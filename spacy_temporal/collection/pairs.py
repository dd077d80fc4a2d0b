"""How likely two tellings are to tell one happening. Pairs come as two arrays of indexes."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy
from numpy import ndarray
from scipy.sparse import csr_array
from scipy.special import expit

from .documents import Telling
from .kinds import COVERED, EMPTY, LIGHT, ONCE, SPEECH
from .people import is_proper
from .places import Atlas
from .similarity import Similarity, count_matrix, row_products
from .words import lexicon, main_root, terms

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
IMPOSSIBLE = -1.0  # So that such a pair outweighs a likely one, where two groups are compared.
SAME_OCCASION_MINUTES = 180

_NEAR_CHARACTERS = 45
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


def roots_of_telling(telling: Telling) -> list[str]:
    """Return the roots of its event words, the most telling first."""
    roots = list(dict.fromkeys(map(main_root, telling.words)))
    return [each for each in roots if each not in EMPTY] or roots[:1]


def _near_terms(telling: Telling, side: int) -> list[str]:
    """Return the terms just before or after the event's word, in its sentence."""
    (start, end, ((first, last), *_), *_), text = telling.quotations[0], telling.document.text
    if side < 0:
        start = max(start, first - _NEAR_CHARACTERS)
        return terms(text[start:first])[-4:]
    return terms(text[last : min(end, last + _NEAR_CHARACTERS)])[:4]


def _relations(columns: dict[str, int]) -> tuple[csr_array, csr_array]:
    """Return which roots can mean the same, and which cover each other."""
    kin = [
        (name, other)
        for name in columns
        for other in (*lexicon().kin.get(name, ()), *(name[n:] for n in range(3, len(name) - 3)))
        if not {name, other} & LIGHT
    ]

    def matrix(pairs: Sequence[tuple[str, str]]) -> csr_array:
        known = [(columns[a], columns[b]) for a, b in pairs if a in columns and b in columns]
        where = numpy.array(known, "i").reshape(-1, 2).T
        shape = max(len(columns), 1), max(len(columns), 1)
        one_way = csr_array((numpy.ones(len(known), "f"), tuple(where)), shape=shape)
        return one_way + one_way.T

    return matrix(kin), matrix(sorted(COVERED))


class Pairs:
    def __init__(self, tellings: Sequence[Telling], similarity: Similarity, atlas: Atlas) -> None:
        def column(values: object) -> ndarray:
            return numpy.array(list(values))  # type: ignore[call-overload]

        self.similarity = similarity
        self.document = column(each.document.number for each in tellings).astype("i")
        roots, columns = list(map(roots_of_telling, tellings)), {}
        self.roots = count_matrix(roots, columns)
        kin, covers = _relations(columns)
        self.kin, self.covers = self.roots @ kin, self.roots @ covers
        self.form = count_matrix(([each.words[0].lower()] for each in tellings), {}).indices
        self.commonness = numpy.log1p(column(lexicon().counts.get(r[0], 0) for r in roots)) / 7
        self.is_speech = column(own[0] in SPEECH for own in roots)
        self.is_once = column(own[0] in ONCE for own in roots)

        sentences: dict[tuple[int, int, int], int] = {}
        places = ((each.document.number, *each.quotations[0][:2]) for each in tellings)
        self.sentence = column(sentences.setdefault(key, len(sentences)) for key in places)
        texts = {each.document.number: each.document.text for each in tellings}
        self.sentences = similarity.vectors(terms(texts[n][a:b]) for n, a, b in sentences)
        self.near = similarity.vectors(_near_terms(t, -1) + _near_terms(t, 1) for t in tellings)
        self.told = similarity.vectors(
            terms(t.text) if t.document.is_joined else () for t in tellings
        )
        self.start = column(each.quotations[0].start for each in tellings)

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

    def _any(self, matrix: csr_array, a: ndarray, b: ndarray) -> ndarray:
        return matrix[a].multiply(self.roots[b]).sum(axis=1) > 0

    def features(self, a: ndarray, b: ndarray) -> dict[str, ndarray]:
        """Return what the words alone tell, which is what `weights.json` weighs."""
        same = self._any(self.roots, a, b)
        kin = ~same & (self._any(self.kin, a, b) | self._any(self.covers, a, b))
        one_document = self.document[a] == self.document[b]
        n_documents = self.similarity.documents.shape[0]
        both, back = numpy.unique(
            self.document[a].astype("q") * n_documents + self.document[b], return_inverse=True
        )
        alike = row_products(self.similarity.documents, *divmod(both, n_documents))[back]
        documents = numpy.where(one_document, 0, numpy.sqrt(alike.clip(0, 0.5)))
        one_sentence = self.sentence[a] == self.sentence[b]
        sentences = row_products(self.sentences, self.sentence[a], self.sentence[b])
        sentences = numpy.where(one_sentence, 0, numpy.sqrt(sentences))
        near = numpy.where(one_sentence, 0, numpy.sqrt(row_products(self.near, a, b)))
        commonness = numpy.maximum(self.commonness[a], self.commonness[b])
        return {
            "bias": numpy.ones(len(a)),
            "same root": same,
            "kin": kin,
            "same form": self.form[a] == self.form[b],
            "commonness": commonness,
            "same root, commonness": same * commonness,
            "speech": self.is_speech[a] | self.is_speech[b],
            "one document": one_document,
            "one sentence": one_sentence,
            "documents": documents,
            "same root, documents": same * documents,
            "sentences": sentences,
            "near words": near,
            "speech, sentences": (self.is_speech[a] | self.is_speech[b]) * sentences,
        }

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
            "covers": same_day & self._any(self.covers, a, b),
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
