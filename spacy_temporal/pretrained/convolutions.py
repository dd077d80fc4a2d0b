"""spaCy's hashed embeddings and maxout windows, as one step of torch's that leaves the GIL free."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy
import torch
from thinc.api import Model, NumpyOps
from torch import Tensor
from torch.nn import functional

from ..encoder.kernels import scripted
from ..encoder.products import Dense, multiply
from ..encoder.threads import one_thread
from .products import TorchProducts, packed


class _Maxout(NamedTuple):
    pieces: Dense  # All the first pieces, then all the second, and so on.
    gain: Tensor
    shift: Tensor


def _maxout(inputs: Tensor, layer: _Maxout) -> Tensor:
    width = len(layer.gain)
    pieces = multiply(inputs, layer.pieces).split(width, dim=1)
    best = pieces[0]
    for piece in pieces[1:]:
        best = torch.maximum(best, piece)
    return functional.layer_norm(best, [width], layer.gain, layer.shift, 1e-8)


def _encode(
    keys: list[Tensor], tables: list[Tensor], rows: Tensor, layers: list[_Maxout]
) -> Tensor:
    """`rows` has the number of each token's word in `keys`, from 1. Padding has 0."""
    parts = [functional.embedding_bag(keys[n], tables[n], mode="sum") for n in range(len(keys))]
    words = _maxout(torch.cat(parts, dim=1), layers[0])
    hidden = functional.pad(words, [0, 0, 1, 0]).index_select(0, rows)
    for layer in layers[1:]:
        width = hidden.shape[1]
        padded = functional.pad(hidden, [0, 0, 1, 1])
        hidden = hidden + _maxout(padded.as_strided([len(rows), 3 * width], [width, 1]), layer)
    return hidden


@cache
def _without_gil() -> Callable[..., Tensor]:
    return scripted(_encode)


def _layers(model: Model[Any, Any], name: str) -> list[Model[Any, Any]]:
    return [node for node in model.walk(order="dfs_pre") if node.name == name]


def _weights(layer: Model[Any, Any], *names: str) -> list[Tensor]:
    return [torch.from_numpy(numpy.require(layer.get_param(n), requirements="W")) for n in names]


class Convolutions:
    """A `MultiHashEmbed` and a `MaxoutWindowEncoder`, with their weights as they are now."""

    def __init__(self, model: Model[Any, Any]) -> None:
        self._ops: Any = model.ops
        self._reach = model.layers[1].attrs["pad"]
        self._embeddings = _layers(model, "hashembed")
        self._tables = [_weights(each, "E")[0] for each in self._embeddings]
        self.columns = _layers(model, "extract_features")[0].attrs["columns"]
        self._layers = []
        for maxout, norm in zip(_layers(model, "maxout"), _layers(model, "layernorm"), strict=True):
            pieces = (each.numpy().swapaxes(0, 1) for each in _weights(maxout, "W", "b"))
            self._layers.append(_Maxout(packed(*pieces), *_weights(norm, "G", "b")))

    @staticmethod
    def fit(model: Model[Any, Any]) -> bool:
        """A GPU, Apple's products, other embeddings and wider windows are left to spaCy."""
        windows = [each.attrs["window_size"] for each in _layers(model, "expand_window")]
        return (
            type(model.ops) in (NumpyOps, TorchProducts)
            and windows == [1] * (len(_layers(model, "maxout")) - 1)
            and not (_layers(model, "static_vectors") or _layers(model, "charembed"))
        )

    def work(self, features: list[numpy.ndarray]) -> Callable[[], list[numpy.ndarray]]:
        """Return work for any thread, given the `columns` of some runs of tokens."""
        numbers: dict[tuple[int, ...], int] = {}
        rows, starts = [0] * self._reach, []
        for own in features:
            starts.append(len(rows))
            rows += [numbers.setdefault(tuple(word), len(numbers) + 1) for word in own.tolist()]
            rows += [0] * self._reach
        words, keys = numpy.array([*numbers], "uint64"), []
        for ids, layer, table in zip(words.T, self._embeddings, self._tables, strict=True):
            hashed = self._ops.hash(numpy.ascontiguousarray(ids), layer.attrs["seed"]) % len(table)
            keys.append(torch.from_numpy(hashed.astype("int64")))
        encode, index = _without_gil(), torch.from_numpy(numpy.array(rows, "int64"))

        def run() -> list[numpy.ndarray]:
            # Fused steps would round differently.
            with torch.jit.optimized_execution(False), one_thread():
                done = encode(keys, self._tables, index, self._layers).numpy()
            return [done[at : at + len(own)] for at, own in zip(starts, features, strict=True)]

        return run
