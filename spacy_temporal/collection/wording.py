"""What their words alone tell of whether two tellings are one. `weights.json` weighs it."""

from collections.abc import Sequence

import numpy
from numpy import ndarray
from scipy.sparse import csr_array

from .documents import Telling
from .kinds import COVERED, EMPTY, LIGHT, OCCURRING, SPEECH
from .similarity import Similarity, count_matrix, row_products
from .words import WORD, lexicon, main_root, terms

_NEAR_CHARACTERS = 45
_LEAD_CHARACTERS = 250


def roots_of_telling(telling: Telling) -> list[str]:
    """Return the roots of its event words, the most telling first."""
    roots = list(dict.fromkeys(map(main_root, telling.words)))
    if telling.document.is_joined and OCCURRING.issuperset(roots):  # "The fire broke out."
        roots = [
            each for each in _near_terms(telling, -1)[-1:] if each in lexicon().counts
        ] or roots
    return [each for each in roots if each not in EMPTY] or roots[:1]


def _near_terms(telling: Telling, side: int) -> list[str]:
    """Return the terms just before or after the event's word, in its sentence."""
    (start, end, ((first, last), *_), *_), text = telling.quotations[0], telling.document.text
    if side < 0:
        return terms(text[max(start, first - _NEAR_CHARACTERS) : first])[-3:]
    return terms(text[last : min(end, last + _NEAR_CHARACTERS)])[:3]


def _names(sentence: str) -> list[str]:
    return terms(" ".join(word for word in WORD.findall(sentence) if not word.islower()))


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


class Wording:
    """Pairs of tellings come as two arrays of indexes."""

    def __init__(self, tellings: Sequence[Telling], similarity: Similarity) -> None:
        self.similarity = similarity
        self.document = numpy.array([each.document.number for each in tellings], "i")
        self.start = numpy.array([each.quotations[0].start for each in tellings])
        roots = list(map(roots_of_telling, tellings))
        columns: dict[str, int] = {}
        self.roots = count_matrix(roots, columns)
        kin, covers = _relations(columns)
        self.kin, self.covers = self.roots @ kin, self.roots @ covers
        self.form = count_matrix(([each.words[0].lower()] for each in tellings), {}).indices
        self.commonness = numpy.log1p([lexicon().counts.get(own[0], 0) for own in roots]) / 7
        self.is_speech = numpy.array([own[0] in SPEECH for own in roots])
        self.theme = similarity.themes(self.document, [own[0] for own in roots])

        sentences: dict[tuple[int, int, int], int] = {}
        places = ((each.document.number, *each.quotations[0][:2]) for each in tellings)
        self.sentence = numpy.array([sentences.setdefault(key, len(sentences)) for key in places])
        texts = {each.document.number: each.document.text for each in tellings}
        self.sentences = similarity.vectors(terms(texts[n][a:b]) for n, a, b in sentences)
        self.names = similarity.vectors(_names(texts[n][a:b]) for n, a, b in sentences)
        self.before, self.after = (
            similarity.vectors(_near_terms(each, side) for each in tellings) for side in (-1, 1)
        )

    def meets(self, matrix: csr_array, a: ndarray, b: ndarray) -> ndarray:
        """Return whether the row of `a` in `roots`, `kin` or `covers` has a root of `b`."""
        return matrix[a].multiply(self.roots[b]).sum(axis=1) > 0

    def _contexts(self, a: ndarray, b: ndarray) -> dict[str, ndarray]:
        one_document = self.document[a] == self.document[b]
        one_sentence = self.sentence[a] == self.sentence[b]
        alike, company = self.similarity.compare(self.document[a], self.document[b])
        sentences = self.sentence[a], self.sentence[b]
        across = self.before[a].multiply(self.after[b]) + self.after[a].multiply(self.before[b])
        shared = {
            "sentences": row_products(self.sentences, *sentences),
            "names": row_products(self.names, *sentences),
            "before": row_products(self.before, a, b),
            "after": row_products(self.after, a, b),
            "across": across.sum(axis=1),
        }
        return {
            "bias": numpy.ones(len(a)),
            "one document": one_document,
            "one sentence": one_sentence,
            "documents": ~one_document * numpy.sqrt(alike.clip(0, 0.4)),
            "company": ~one_document * company,
            **{name: ~one_sentence * numpy.sqrt(x) for name, x in shared.items()},
            "commonness": numpy.maximum(self.commonness[a], self.commonness[b]),
            "speech": self.is_speech[a] | self.is_speech[b],
            "theme": numpy.minimum(self.theme[a], self.theme[b]),
            "leads": numpy.maximum(self.start[a], self.start[b]) < _LEAD_CHARACTERS,
        }

    def features(self, a: ndarray, b: ndarray) -> dict[str, ndarray]:
        same = self.meets(self.roots, a, b)
        kin = ~same & (self.meets(self.kin, a, b) | self.meets(self.covers, a, b))
        contexts = self._contexts(a, b)
        return {
            **contexts,
            **{f"same root, {name}": same * x for name, x in contexts.items()},
            **{f"kin, {name}": kin * contexts[name] for name in ("bias", "commonness", "theme")},
            "same form": self.form[a] == self.form[b],
        }
