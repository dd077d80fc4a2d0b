"""Torch's matrix products for spaCy's models. BLIS's are three times slower on many CPUs."""

from typing import Any

import numpy
import torch
from thinc.api import Model, NumpyOps

from ..encoder.products import Dense, dense, multiply
from ..encoder.threads import one_thread

_MAX_PACKED = 32
_PACKED: dict[object, tuple[list[numpy.ndarray], Dense]] = {}


def packed(weight: numpy.ndarray, bias: numpy.ndarray | None = None) -> Dense:
    """Return a layer's weights as `multiply` takes them. Training changes the arrays in place."""
    arrays = [weight, numpy.zeros(weight.shape[:-1], "float32") if bias is None else bias]
    known = _PACKED.get(key := (weight.ctypes.data, weight.shape, weight.strides))
    if known is None or not all(map(numpy.array_equal, arrays, known[0])):
        if len(_PACKED) >= _MAX_PACKED:
            _PACKED.clear()
        copies = [each.copy() for each in arrays]
        rows, shifts = map(torch.from_numpy, copies)
        known = _PACKED[key] = copies, dense(rows.flatten(end_dim=-2), shifts.flatten())
    return known[1]


class TorchProducts(NumpyOps):
    def gemm(
        self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False
    ) -> Any:
        if trans1 or not trans2:  # These are training's.
            return super().gemm(x, y, out=out, trans1=trans1, trans2=trans2)
        out = numpy.empty((len(x), len(y)), "float32") if out is None else out
        inputs = torch.from_numpy(numpy.require(x, requirements=["C", "W"]))
        with one_thread():
            multiply(inputs, packed(y), torch.from_numpy(out))
        return out


def use_torch_products(model: Model[Any, Any]) -> Model[Any, Any]:
    """Change the model in place. One on a GPU, or with Apple's products, is left as it is."""
    ops = TorchProducts()
    for node in model.walk():
        if type(node.ops) is NumpyOps:
            node.ops = ops
    return model
