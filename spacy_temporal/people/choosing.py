"""The network's scores for one mention's options, in NumPy.

Each choice needs the last, so they cannot be batched, and torch's cost for each call is several
times that of the sums. This is `EntityRanker.forward` for questions that share their mention.
"""

import numpy
import torch
from torch import nn

from .features import ENTITY_SIZES
from .model import COSINE_WEIGHT, MAX_LOGIT, Encoded, EntityRanker
from .questions import LINK_SIZES, Arrays

_LINK_OFFSETS, _ENTITY_OFFSETS = (numpy.cumsum([0, *s[:-1]]) for s in (LINK_SIZES, ENTITY_SIZES))


def _multiply(rows: numpy.ndarray, columns: numpy.ndarray) -> numpy.ndarray:
    """NumPy's own product would start threads."""
    return torch.mm(torch.from_numpy(rows), torch.from_numpy(columns)).numpy()


def _activate(hidden: numpy.ndarray) -> None:
    nn.functional.silu(torch.from_numpy(hidden), inplace=True)


def _arrays(layer: nn.Linear) -> tuple[numpy.ndarray, numpy.ndarray]:
    return layer.weight.detach().numpy(), layer.bias.detach().numpy()


def _layer(
    dense: list[numpy.ndarray], columns: numpy.ndarray, weights: numpy.ndarray
) -> numpy.ndarray:
    """Weigh the dense inputs, and after them a one-hot row with ones in `columns`."""
    inputs, end = numpy.zeros((len(columns), weights.shape[1]), "float32"), 0
    for part in dense:
        inputs[:, end : (end := end + part.shape[1])] = part
    inputs[numpy.arange(len(columns))[:, None], columns + end] = 1
    return _multiply(inputs, weights.T)


class Chooser:
    """The network must be on the CPU."""

    def __init__(self, network: EntityRanker, encoded: Encoded) -> None:
        self._compare, self._weigh = _arrays(network.compare), _arrays(network.weigh)
        self._judge, self._score = _arrays(network.judge), _arrays(network.score)
        asking, known, self._unit = (each.numpy() for each in encoded)
        pair, hidden, _ = network.widths
        self._query, self._key = asking[:, :pair], known[:, :pair]
        self._as_asking, self._for_entity = asking[:, pair:-hidden], asking[:, -hidden:]
        self._as_known = known[:, pair:]

    def scores(self, asked: Arrays) -> numpy.ndarray:
        mentions, features, owners, known, link_features = asked
        own = mentions[0]
        cosines = numpy.einsum("ksw,sw->ks", self._unit[known], self._unit[own])
        dense = [self._key[known] * self._query[own], COSINE_WEIGHT * cosines]
        hidden = _layer(dense, link_features + _LINK_OFFSETS, self._compare[0])
        hidden += self._as_known[known]
        hidden += self._as_asking[own] + self._compare[1]
        _activate(hidden)
        logits = numpy.einsum("kw,w->k", hidden, self._weigh[0][0]) + self._weigh[1]
        shares = (owners == numpy.arange(len(mentions))[:, None]) * numpy.exp(
            numpy.minimum(logits, MAX_LOGIT)
        )
        total = 1 + shares.sum(axis=1, keepdims=True)
        dense = [_multiply(shares / total, hidden), numpy.log(total)]
        hidden = _layer(dense, features + _ENTITY_OFFSETS, self._judge[0])
        hidden += self._for_entity[own] + self._judge[1]
        _activate(hidden)
        return numpy.einsum("qw,w->q", hidden, self._score[0][0]) + self._score[1] + dense[1][:, 0]
