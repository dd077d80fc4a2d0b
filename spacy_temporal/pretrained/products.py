"""Torch's matrix products for spaCy's models. BLIS's are three times slower on many CPUs."""

from typing import Any

import torch
from thinc.api import Model, NumpyOps

from ..encoder.threads import one_thread
from ..heads.parts import map_blocks


class _TorchProducts(NumpyOps):
    def gemm(
        self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False
    ) -> Any:
        if trans1 or not trans2:  # These are training's.
            return super().gemm(x, y, out=out, trans1=trans1, trans2=trans2)
        weights = torch.tensor(y).T  # Copies, as a product's rounding may depend on alignment.
        with one_thread():
            result = map_blocks(weights.__rmatmul__, torch.tensor(x)).numpy()
        if out is None:
            return result
        out[:] = result
        return out


def use_torch_products(model: Model[Any, Any]) -> Model[Any, Any]:
    """Change the model in place. One on a GPU, or with Apple's products, is left as it is."""
    ops = _TorchProducts()
    for node in model.walk():
        if type(node.ops) is NumpyOps:
            node.ops = ops
    return model
