"""Int8's arithmetic, in the part of Python that TorchScript can run without the GIL."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeVar, cast

import torch
from torch import Tensor
from torch.nn import functional

Code = TypeVar("Code")


class Weights(NamedTuple):
    """A linear layer. `shrink` scales its inputs, and is None if they come from a GELU."""

    packed: Tensor
    scales: Tensor
    zeros: Tensor
    bias: Tensor
    shrink: Tensor | None


class Norm(NamedTuple):
    weight: Tensor
    bias: Tensor
    epsilon: float


class Layer(NamedTuple):
    query: Weights
    key: Weights
    value: Weights
    mix: Weights
    widen: Weights
    narrow: Weights
    mix_norm: Norm
    narrow_norm: Norm


class Stack(NamedTuple):
    pieces: Tensor
    positions: Tensor
    piece_type: Tensor
    norm: Norm
    layers: list[Layer]
    n_heads: int


def lowest_gelu() -> float:  # TorchScript reads no global numbers.
    return -0.17


def product(rows: Tensor, zero: int, packed: Tensor, scales: Tensor, zeros: Tensor) -> Tensor:
    n_rows = rows.shape[0]
    if n_rows % 8 != 0:  # oneDNN compiles and keeps a kernel for each shape: 1 ms and 400 KB.
        rows = functional.pad(rows, [0, 0, 0, -n_rows % 8])
    return torch.ops.onednn.qlinear_pointwise(
        rows, 1.0, zero, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )[:n_rows]


def _round(inputs: Tensor, weights: Weights) -> tuple[Tensor, Tensor]:
    """Return the rows as bytes, and the size of one step in each."""
    shrink = weights.shrink
    if shrink is None:
        lowest = lowest_gelu()
        steps = inputs.amax(dim=1, keepdim=True).sub_(lowest).div_(255).clamp_(min=1e-12)
        scaled = (0.5 - lowest / steps).expand_as(inputs).contiguous()
        scaled.addcmul_(inputs, steps.reciprocal())
    else:
        scaled = inputs * shrink
        steps = scaled.abs().amax(dim=1, keepdim=True).div_(127).clamp_(min=1e-12)
        scaled.mul_(steps.reciprocal()).add_(128.5)
    # Torch has vector code for these two casts, and none for float to byte.
    return scaled.to(torch.int16).to(torch.uint8), steps


def _multiply(rounded: tuple[Tensor, Tensor], weights: Weights) -> Tensor:
    rows, steps = rounded
    zero = 0 if weights.shrink is None else 128
    outputs = product(rows, zero, weights.packed, weights.scales, weights.zeros)
    return torch.addcmul(weights.bias, outputs, steps, out=outputs)


def linear(inputs: Tensor, weights: Weights) -> Tensor:
    return _multiply(_round(inputs, weights), weights)


def _normed(inputs: Tensor, norm: Norm) -> Tensor:
    return functional.layer_norm(inputs, [inputs.shape[1]], norm.weight, norm.bias, norm.epsilon)


def _attend(inputs: Tensor, layer: Layer, lengths: list[int], n_heads: int) -> Tensor:
    rounded = _round(inputs, layer.query)  # The three have the same inputs, and the same sample.
    queries, keys, values = [
        _multiply(rounded, weights).unflatten(1, [1, n_heads, -1]).permute(1, 2, 0, 3)
        for weights in [layer.query, layer.key, layer.value]
    ]
    seen: list[Tensor] = []
    start = 0
    for length in lengths:
        query, key, value = [each.narrow(2, start, length) for each in [queries, keys, values]]
        seen.append(functional.scaled_dot_product_attention(query, key, value)[0].transpose(0, 1))
        start += length
    return torch.cat(seen).flatten(start_dim=1)


def encode(
    stack: Stack, ids: Tensor, positions: Tensor, lengths: list[int], kept: list[int]
) -> Tensor:
    """Return (n_pieces, n_kept, width), for windows laid end to end. Layer 0 is the embeddings."""
    embedded = stack.pieces.index_select(0, ids) + stack.piece_type
    states = [_normed(embedded + stack.positions.index_select(0, positions), stack.norm)]
    for layer in stack.layers:
        seen = _attend(states[-1], layer, lengths, stack.n_heads)
        hidden = _normed(linear(seen, layer.mix).add_(states[-1]), layer.mix_norm)
        inner = functional.gelu(linear(hidden, layer.widen))
        states.append(_normed(linear(inner, layer.narrow).add_(hidden), layer.narrow_norm))
    return torch.stack([states[number] for number in kept], dim=1)


def scripted(code: Code) -> Code:
    """Return a function or a module whose calls leave the GIL free, if torch can make one.

    Beside a busy Python thread, each of its hundreds of steps would otherwise wait 5 ms for it.
    """
    try:
        with warnings.catch_warnings(action="ignore"):  # TorchScript is deprecated, with no heir.
            return cast(Code, torch.jit.script(code))
    except Exception:
        return code


@cache
def without_gil() -> Callable[..., Tensor]:
    return scripted(encode)
