"""How alike texts are, and which documents are worth comparing."""

from array import array
from collections.abc import Hashable, Iterable, Sequence

import numpy
from numpy import ndarray
from scipy.sparse import csr_array

from .documents import Document
from .words import terms

N_NEIGHBOURS = 20
_MAX_SHARERS = 400  # A word in more documents than this finds no neighbours.
_PRIOR_DOCUMENTS = 200  # So that in a small folder a word that all its files share still counts.
_N_CLOSEST = 8  # Two documents that share these are of one story, whatever their own words.
_UNRELATED = 0.05
_ROWS_AT_ONCE = 500


def count_matrix(rows: Iterable[Iterable[Hashable]], columns: dict) -> csr_array:
    """Count each row's items. An item that `columns` lacks is added to it."""
    indices, starts = array("i"), array("i", [0])
    for row in rows:
        indices.extend([columns.setdefault(item, len(columns)) for item in row])
        starts.append(len(indices))
    parts = numpy.ones(len(indices), "f"), numpy.array(indices), numpy.array(starts)
    matrix = csr_array(parts, shape=(len(starts) - 1, max(len(columns), 1)))
    matrix.sum_duplicates()
    return matrix


def row_products(matrix: csr_array, first: ndarray, second: ndarray) -> ndarray:
    return matrix[first].multiply(matrix[second]).sum(axis=1)


def _own_terms(document: Document) -> list[str]:
    days = {each.when.first for each in document.tellings if each.when.n_days == 1}
    return [*terms(f"{document.text} {document.author or ''}"), *map("day {}".format, sorted(days))]


class Similarity:
    """Texts as TF-IDF vectors of length one, with the collection's own frequencies."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._columns: dict[str, int] = {}
        counts = count_matrix(map(_own_terms, documents), self._columns)
        self._n_sharers = numpy.bincount(counts.indices, minlength=counts.shape[1])
        self._n_documents = len(documents)
        self.documents = self._weighted(counts)
        self.neighbours, self._company = self._find_neighbours()

    def vectors(self, texts: Iterable[Iterable[str]]) -> csr_array:
        known = (filter(self._columns.__contains__, text) for text in texts)
        return self._weighted(count_matrix(known, self._columns))

    def _weighted(self, counts: csr_array) -> csr_array:
        rarity = numpy.log(
            (self._n_documents + _PRIOR_DOCUMENTS) / (self._n_sharers + 1), dtype="f"
        )
        counts.data = (1 + numpy.log(counts.data)) * rarity[counts.indices]
        lengths = numpy.sqrt(counts.multiply(counts).sum(axis=1))
        counts.data /= numpy.repeat(lengths, numpy.diff(counts.indptr))
        return counts

    def _find_neighbours(self) -> tuple[list[list[int]], csr_array]:
        """Return for each document those most like it, with those that have it among theirs.

        The matrix has only the closest.
        """
        telling = self.documents[:, numpy.flatnonzero(self._n_sharers <= _MAX_SHARERS)]
        found: list[set[int]] = [set() for _ in range(self._n_documents)]
        closest: list[list[int]] = []
        transposed = telling.T.tocsr()
        for start in range(0, self._n_documents, _ROWS_AT_ONCE):
            alike = telling[start : start + _ROWS_AT_ONCE] @ transposed
            for row in range(alike.shape[0]):
                own = slice(alike.indptr[row], alike.indptr[row + 1])
                best = numpy.argsort(-alike.data[own], kind="stable")[: N_NEIGHBOURS + 1]
                others = alike.indices[own][best].tolist()
                closest.append(others[: min(_N_CLOSEST, (alike.data[own] > _UNRELATED).sum())])
                for other in others:
                    found[start + row].add(other)
                    found[other].add(start + row)
        company = count_matrix(closest, {n: n for n in range(self._n_documents)})
        return [sorted(others - {number}) for number, others in enumerate(found)], company

    def compare(self, first: ndarray, second: ndarray) -> tuple[ndarray, ndarray]:
        """Return how alike pairs of documents are in their words, and in their closest others."""
        both = first.astype("q") * self._n_documents + second
        both, back = numpy.unique(both, return_inverse=True)
        a, b = divmod(both, self._n_documents)
        sizes = numpy.diff(self._company.indptr).clip(min=1)
        company = row_products(self._company, a, b) / numpy.sqrt(sizes[a] * sizes[b])
        return row_products(self.documents, a, b)[back], company[back]

    def themes(self, documents: ndarray, roots: Sequence[str]) -> ndarray:
        """Return how much each root weighs in the documents closest to its own."""
        columns = numpy.array([self._columns.get(each, -1) for each in roots])
        closest = self._company[documents].tocoo()
        if not closest.nnz:
            return numpy.zeros(len(roots))
        own = columns[closest.row]
        weights = self.documents[closest.col, own] * (own >= 0)
        sizes = numpy.bincount(closest.row, minlength=len(roots)).clip(min=1)
        return numpy.sqrt(numpy.bincount(closest.row, weights, len(roots)) / sizes)
