"""Group the tellings of each happening, comparing them only within blocks of like documents."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import numpy
from numpy import ndarray
from scipy.cluster.hierarchy import DisjointSet, fcluster, linkage

from .documents import Document, Telling
from .pairs import Pairs
from .places import Atlas
from .similarity import Similarity
from .sources import group_copies
from .words import folded

LIKELY = 0.45  # The mean likelihood at which two groups are one. Chosen on ECB+'s dev topics.
_MAX_GROUP = 150
_PAIRS_AT_ONCE, _ROWS_AT_ONCE = 200_000, 200
_OWN_REACH = 5_000  # Characters, within which one document's own tellings are compared.


def candidates(pairs: Pairs, documents: Sequence[Document]) -> Iterator[ndarray]:
    """Yield pairs with kindred words, in like documents. Tellings are in the documents' order."""
    starts = numpy.searchsorted(pairs.document, numpy.arange(len(documents) + 1))
    related = pairs.roots + pairs.kin + pairs.covers
    for number, (start, end) in enumerate(pairwise(starts)):
        others = [n for n in pairs.similarity.neighbours[number] if n > number]
        others += [] if documents[number].is_joined else [number]
        if not others or start == end:
            continue
        columns = numpy.concatenate([numpy.arange(starts[n], starts[n + 1]) for n in others])
        theirs = pairs.roots[columns].T.tocsr()
        for row in range(start, end, _ROWS_AT_ONCE):
            a, b = (related[row : min(row + _ROWS_AT_ONCE, end)] @ theirs).nonzero()
            a, b = a + row, columns[b]
            is_near = (a < b) & (abs(pairs.start[a] - pairs.start[b]) < _OWN_REACH)
            yield numpy.stack([a, b])[:, (pairs.document[b] != number) | is_near]


def _scored(pairs: Pairs, blocks: Iterable[ndarray]) -> Iterator[tuple[ndarray, ndarray]]:
    """Yield each block with its likelihoods. Small blocks are scored together, which is quicker."""
    waiting: list[ndarray] = []
    n_waiting = 0
    for block in chain(blocks, [None]):
        if block is not None:
            waiting.append(block)
            n_waiting += block.shape[1]
        if n_waiting and (block is None or n_waiting > _PAIRS_AT_ONCE):
            found = pairs.likelihoods(*numpy.concatenate(waiting, axis=1))
            ends = numpy.cumsum([each.shape[1] for each in waiting])
            yield from zip(waiting, numpy.split(found, ends[:-1]), strict=True)
            waiting, n_waiting = [], 0


def _neighbourhoods(pairs: Pairs, documents: Sequence[Document]) -> list[list[int]]:
    """Return the tellings that likely pairs connect, the likeliest pairs first."""
    kept = [
        (block[:, found >= LIKELY].astype("i"), found[found >= LIKELY].astype("f"))
        for block, found in _scored(pairs, candidates(pairs, documents))
    ]
    if not kept:
        return []
    links = numpy.concatenate([block for block, _ in kept], axis=1)
    links = links[:, numpy.argsort(-numpy.concatenate([x for _, x in kept]), kind="stable")]
    groups = {each: [each] for each in numpy.unique(links).tolist()}
    for start in range(0, links.shape[1], _PAIRS_AT_ONCE):
        for a, b in links[:, start : start + _PAIRS_AT_ONCE].T.tolist():
            own, other = groups[a], groups[b]
            if own is not other and len(own) + len(other) <= _MAX_GROUP:
                own += other
                groups.update(dict.fromkeys(other, own))
    return [sorted(group) for each, group in groups.items() if group[0] == each and group[1:]]


def _clusters(pairs: Pairs, documents: Sequence[Document]) -> Iterator[list[int]]:
    groups = _neighbourhoods(pairs, documents)
    blocks = (numpy.array(g)[numpy.array(numpy.triu_indices(len(g), 1))] for g in groups)
    for group, (_, found) in zip(groups, _scored(pairs, blocks), strict=True):
        if found.min() >= LIKELY:
            yield group
            continue
        clusters = defaultdict(list)
        labels = fcluster(linkage(1 - found, "average"), 1 - LIKELY, "distance")
        for member, label in zip(group, labels, strict=True):
            clusters[label].append(member)
        yield from clusters.values()


def originals_of(documents: Sequence[Document]) -> list[list[Telling]]:
    """Return each telling with its copies, in the documents' order."""
    tellings = [telling for document in documents for telling in document.tellings]

    def key(telling: Telling) -> tuple:
        own = telling.quotations[0]
        days = telling.found_when[:2] if telling.found_when.is_firm else None
        before = telling.document.text[own.start : own.words[0][1]]
        return len(folded(before)), days, telling.label

    order = {telling: n for n, telling in enumerate(tellings)}
    return sorted(group_copies(tellings, key), key=lambda group: order[group[0]])


def group_tellings(
    documents: Sequence[Document], similarity: Similarity, atlas: Atlas
) -> list[list[Telling]]:
    """Return each happening's tellings. Those that deny it are a group of their own."""
    if not (copies := originals_of(documents)):
        return []
    tellings = [group[0] for group in copies]
    same = DisjointSet(range(len(tellings)))
    labelled: dict[str, int] = {}
    for cluster in _clusters(Pairs(tellings, similarity, atlas), documents):
        # A label joins what a person has joined, and an empty one keeps a telling apart.
        free = [member for member in cluster if tellings[member].label != ""]
        if len({tellings[n].document for n in free}) > 1 or not all(
            tellings[n].document.is_joined for n in free
        ):
            for a, b in pairwise(free):
                same.merge(a, b)
    for number, telling in enumerate(tellings):
        if telling.label:
            same.merge(number, labelled.setdefault(telling.label, number))
    groups: dict[int, list[Telling]] = defaultdict(list)
    for number, group in enumerate(copies):
        groups[same[number]] += group
    return list(groups.values())
