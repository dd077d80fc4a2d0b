import math
from itertools import pairwise, product

import pytest
import torch

from spacy_temporal.encoder.kernels import scripted
from spacy_temporal.roles.decoding import best_tags, decode_roles


def is_legal(tags):
    return all(b == 0 or b % 2 or a in (b - 1, b) for a, b in pairwise([0, *tags]))


def noise(seed, *shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(seed))


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_agrees_with_trying_every_sequence(seed):
    lengths = [3, 1, 5, 2, 4]
    scores, expected = noise(seed, sum(lengths), 5), []
    for row in scores.split(lengths):
        legal, own = filter(is_legal, product(range(5), repeat=len(row))), row.numpy()
        expected += max(legal, key=lambda tags: own[range(len(own)), tags].sum())
    assert best_tags(scores, torch.tensor(lengths)).tolist() == expected


@pytest.mark.parametrize("seed", range(20))
def test_roles_overlap_neither_each_other_nor_the_predicate(seed):
    scores = (3 * noise(seed, 60, 9)).log_softmax(dim=1)
    roles = decode_roles(scores, torch.tensor([30, 30]), torch.tensor([seed, 29]), 0.0).tolist()
    words = [word for _, first, last, _ in roles for word in range(first, last + 1)]
    assert len({*words, seed, 59}) == len(words) + 2
    assert {(verb, first // 30, last // 30) for verb, first, last, _ in roles} == {
        (seed, 0, 0),
        (59, 1, 1),
    }


@pytest.mark.parametrize(("threshold", "n_kept"), [(0.5, 2), (0.7, 1), (0.95, 0)])
def test_a_role_is_as_likely_as_its_weakest_tag(threshold, n_kept):
    scores = torch.full((4, 5), math.log(0.02))
    scores[range(4), [1, 0, 3, 4]] = torch.tensor([0.9, 0.9, 0.9, 0.6]).log()
    roles = decode_roles(scores, torch.tensor([4]), torch.tensor([1]), threshold)
    assert roles.tolist() == [[1, 0, 0, 0], [1, 2, 3, 1]][:n_kept]


def test_this_torch_can_decode_without_the_gil():
    assert scripted(decode_roles) is not decode_roles
