"""Small pieces that several heads' networks are built from."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

_ROWS_AT_ONCE = 1024
_MOMENTUM, _N_SAMPLED = 0.01, 200
_LIMIT = 4.0  # In standard deviations.
_BLOCK = 96  # A multiple of every kernel's tile, so that no row is at an edge.


def map_rows(function: Callable[[Tensor], Tensor], rows: Tensor, n: int = _ROWS_AT_ONCE) -> Tensor:
    """Narrow a book's states `n` at a time, without ever holding them all in single precision.

    The results go straight into one tensor. Kept apart, each would settle in the gap that its
    input had left, and the allocator could reuse none of the gaps.
    """
    first = function(rows[:n])
    if len(rows) <= n:
        return first
    results = first.new_empty(len(rows), *first.shape[1:])
    results[:n] = first
    for start in range(n, len(rows), n):
        results[start : start + n] = function(rows[start : start + n])
    return results


def map_blocks(function: Callable[[Tensor], Tensor], rows: Tensor) -> Tensor:
    """As `map_rows`, for rows of many Docs. No row's last bits depend on the other rows.

    A product's rounding depends on its shape, so on one CPU thread each is given the same shape.
    """

    def padded(block: Tensor) -> Tensor:
        if len(block) == _BLOCK:
            return function(block)
        return function(nn.functional.pad(block, [0, 0, 0, _BLOCK - len(block)]))[: len(block)]

    return map_rows(padded, rows, _BLOCK) if rows.is_cpu else map_rows(function, rows)


class Dropout(nn.Dropout):
    """Draws eight units' lots from each random number. Torch's own took most of a step's time."""

    def __call__(self, units: Tensor) -> Tensor:  # In prediction, a module's call is all its cost.
        if not (self.training and self.p):
            return units
        size, cut = units.numel(), round(256 * self.p)
        lots = units.new_empty(size // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        is_kept = lots.view(torch.uint8)[:size].view(units.shape) >= cut
        return units * is_kept.to(units).mul_(256 / (256 - cut))


class Standardiser(nn.Module):
    """A few of a transformer's dimensions are huge, and would drown the rest.

    The running moments are parameters only so that they are saved. They get no gradient.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mean, self.spread = nn.Parameter(torch.zeros(width)), nn.Parameter(torch.zeros(width))

    def forward(self, vectors: Tensor) -> Tensor:
        mean, spread = self.mean.data, self.spread.data
        if self.training:
            rate = _MOMENTUM if spread.any() else 1.0
            sample = vectors.detach()[:: 1 + len(vectors) // _N_SAMPLED]
            mean.lerp_(sample.mean(dim=0), rate)
            spread.lerp_((sample - mean).square_().mean(dim=0).sqrt(), rate)
        scale = 1 / (spread + 0.05)
        return torch.addcmul(-mean * scale, vectors, scale).clamp_(-_LIMIT, _LIMIT)
