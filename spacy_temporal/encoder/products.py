"""Float32 products in which no row's last bits depend on the other rows.

A product's rounding depends on its shape, so on one CPU thread each is given the same shape.
"""

from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional


class Dense(NamedTuple):
    weight: Tensor
    bias: Tensor


def block_rows() -> int:  # TorchScript reads no global numbers.
    return 96  # A multiple of every kernel's tile, so that no row is at an edge.


@cache
def _prefers_onednn() -> bool:
    """Torch's usual library leaves AVX-512 unused on AMD's CPUs, which halves its speed."""
    has_onednn = torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
    return has_onednn and torch.backends.cpu.get_cpu_capability() == "AVX512"


def dense(weight: Tensor, bias: Tensor) -> Dense:
    """Copy a linear layer's weights into the form that is quickest here."""
    bias = bias.detach().clone()
    if _prefers_onednn():
        return Dense(torch.ops.mkldnn._reorder_linear_weight(weight.detach(), block_rows()), bias)
    return Dense(weight.detach().clone(), bias)


def multiply(inputs: Tensor, layer: Dense) -> Tensor:
    outputs: list[Tensor] = []
    for rows in inputs.split(block_rows()):
        # Even a full block is copied, as the rounding may also depend on alignment.
        block = functional.pad(rows, [0, 0, 0, block_rows() - len(rows)])
        if layer.weight.is_mkldnn:
            outputs.append(
                torch.ops.mkldnn._linear_pointwise(block, layer.weight, layer.bias, "none", [], "")
            )
        else:
            outputs.append(functional.linear(block, layer.weight, layer.bias))
    return (torch.cat(outputs) if len(outputs) > 1 else outputs[0])[: len(inputs)]
