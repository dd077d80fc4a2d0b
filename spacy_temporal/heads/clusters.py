"""The CoNLL F1 of coreference: the mean of MUC, B-cubed and CEAF-e (Pradhan et al. 2014)."""

from collections.abc import Collection, Hashable, Iterable, Sequence

import numpy
from scipy.optimize import linear_sum_assignment

Clusters = Sequence[Collection[Hashable]]


def _counts(found: Clusters, gold: Clusters) -> list[list[float]]:
    """Return each metric's numerator and denominator of precision, and then of recall."""
    shared = numpy.zeros((len(found), len(gold)))
    owners = {mention: n for n, cluster in enumerate(gold) for mention in cluster}
    for n, cluster in enumerate(found):
        for mention in filter(owners.__contains__, cluster):
            shared[n, owners[mention]] += 1
    own, true = (numpy.array([len(each) for each in side], dtype=float) for side in (found, gold))
    links = (shared - 1).clip(min=0).sum()
    similarity = 2 * shared / (own[:, None] + true)
    aligned = similarity[linear_sum_assignment(similarity, maximize=True)].sum()
    return [
        [links, (own - 1).sum(), links, (true - 1).sum()],
        [(shared**2 / own[:, None]).sum(), own.sum(), (shared**2 / true).sum(), true.sum()],
        [aligned, len(found), aligned, len(gold)],
    ]


def conll_f1(documents: Iterable[tuple[Clusters, Clusters]]) -> float | None:
    """Score each document's found clusters against its gold ones. Clusters of one count."""
    counts = [_counts(found, gold) for found, gold in documents]
    if not counts:
        return None
    right, n_found, recalled, n_gold = numpy.sum(counts, axis=0).T
    precision, recall = right / n_found.clip(min=1), recalled / n_gold.clip(min=1)
    return float((2 * precision * recall / (precision + recall).clip(min=1e-9)).mean())
