"""Float32 products in which no row's last bits depend on the other rows.

A product's rounding depends on its shape, so on one CPU thread each is given the same shape.
"""

import copy
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .threads import one_thread

_WIDE = 2**14  # A layer with fewer weights gains less than its blocks cost.


class Dense(NamedTuple):
    weight: Tensor
    bias: Tensor


def block_rows() -> int:  # TorchScript reads no global numbers.
    return 96  # A multiple of every kernel's tile, so that no row is at an edge.


@cache
def _prefers_onednn() -> bool:
    """Torch's usual library leaves AVX-512 unused on AMD's CPUs, which halves its speed."""
    has_onednn = torch.backends.mkldnn.is_available()
    return has_onednn and torch.backends.cpu.get_cpu_capability() == "AVX512"


def dense(weight: Tensor, bias: Tensor) -> Dense:
    """Copy a linear layer's weights into the form that is quickest here."""
    bias = bias.detach().clone()
    if _prefers_onednn():
        with one_thread():  # OpenMP's threads do not survive a fork.
            weight = torch.ops.mkldnn._reorder_linear_weight(weight.detach(), block_rows())
        return Dense(weight, bias)
    return Dense(weight.detach().clone(), bias)


def _multiply_block(rows: Tensor, layer: Dense) -> Tensor:
    n_rows = len(rows)
    if layer.weight.is_mkldnn:
        if n_rows < block_rows():
            rows = functional.pad(rows, [0, 0, 0, block_rows() - n_rows])
        done = torch.ops.mkldnn._linear_pointwise(rows, layer.weight, layer.bias, "none", [], "")
    else:  # Even a full block is copied, as this library's rounding depends on alignment too.
        rows = functional.pad(rows, [0, 0, 0, block_rows() - n_rows])
        done = functional.linear(rows, layer.weight, layer.bias)
    return done[:n_rows]


def multiply(inputs: Tensor, layer: Dense, outputs: Tensor | None = None) -> Tensor:
    if outputs is None:
        if len(inputs) <= block_rows():
            return _multiply_block(inputs, layer)
        outputs = inputs.new_empty(len(inputs), len(layer.bias))
    for start in range(0, len(inputs), block_rows()):
        end = start + block_rows()
        outputs[start:end] = _multiply_block(inputs[start:end], layer)
    return outputs


class _PackedLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias, self.out_features = layer.weight, layer.bias, layer.out_features
        self._dense = dense(layer.weight, layer.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.dim() != 2 or len(inputs) < block_rows() // 2:
            return functional.linear(inputs, self.weight, self.bias)
        return multiply(inputs, self._dense)


def with_packed_layers(network: nn.Module) -> nn.Module:
    """Return the network as it is quickest at inference. It shares the original's weights."""
    if type(network) is nn.Linear and network.bias is not None:
        is_worth = _prefers_onednn() and network.weight.is_cpu and network.weight.numel() > _WIDE
        return _PackedLinear(network) if is_worth else network
    packed = copy.copy(network)
    packed._modules = {
        name: None if own is None else with_packed_layers(own)
        for name, own in network._modules.items()
    }
    return packed
