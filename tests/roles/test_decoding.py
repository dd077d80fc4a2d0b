from itertools import pairwise, product

import numpy
import pytest
from scipy.special import log_softmax

from spacy_temporal.roles.decoding import best_tags, decode_roles


def is_legal(tags):
    return all(b == 0 or b % 2 or a in (b - 1, b) for a, b in pairwise([0, *tags]))


@pytest.mark.parametrize("seed", range(20))
def test_viterbi_agrees_with_trying_every_sequence(seed):
    scores = numpy.random.default_rng(seed).normal(size=(1 + seed % 5, 5))
    legal = filter(is_legal, product(range(5), repeat=len(scores)))
    best = max(legal, key=lambda tags: scores[range(len(scores)), tags].sum())
    assert best_tags(scores) == list(best)


@pytest.mark.parametrize("seed", range(20))
def test_roles_overlap_neither_each_other_nor_the_predicate(seed):
    rng = numpy.random.default_rng(seed)
    predicate = int(rng.integers(30))
    runs = decode_roles(log_softmax(rng.normal(size=(30, 9)) * 3, axis=1), predicate)
    words = [word for run in runs for word in range(run.start, run.end)]
    assert words
    assert len({*words, predicate}) == len(words) + 1
