"""Small pieces that several heads' networks are built from."""

from collections.abc import Callable, Iterable, Iterator

import torch
from torch import Tensor, nn

from ..encoder.products import block_rows

_ROWS_AT_ONCE = 1024
_MOMENTUM, _N_SAMPLED = 0.01, 200
_LIMIT = 4.0  # In standard deviations.
_BLOCK, _GPU_BLOCK = block_rows(), 8192


def map_rows(function: Callable[[Tensor], Tensor], rows: Tensor) -> Tensor:
    """Narrow a book's states a few at a time, without ever holding them all in single precision.

    The results go straight into one tensor. Kept apart, each would settle in the gap that its
    input had left, and the allocator could reuse none of the gaps.
    """
    first = function(rows[:_ROWS_AT_ONCE])
    if len(rows) <= _ROWS_AT_ONCE:
        return first
    results = first.new_empty(len(rows), *first.shape[1:])
    results[:_ROWS_AT_ONCE] = first
    for start in range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE):
        results[start : start + _ROWS_AT_ONCE] = function(rows[start : start + _ROWS_AT_ONCE])
    return results


def _blocks(groups: Iterable[Tensor], size: int) -> Iterator[list[Tensor]]:
    block: list[Tensor] = []
    room = size
    for rows in groups:
        start = 0
        while len(rows) - start >= room:
            yield [*block, rows[start : start + room]]
            block, start, room = [], start + room, size
        if start < len(rows):
            block.append(rows[start:])
            room -= len(rows) - start
    if block:
        yield block


def map_blocks(function: Callable[[Tensor], Tensor], *groups: Tensor) -> Tensor:
    """As `map_rows`, for several Docs' rows end to end. No row's last bits depend on the others."""
    is_cpu, n_rows, start = groups[0].is_cpu, sum(map(len, groups)), 0
    results = None
    for parts in _blocks(groups, _BLOCK if is_cpu else _GPU_BLOCK):
        n_own = sum(map(len, parts))
        if is_cpu and n_own < _BLOCK:
            parts.append(parts[0].new_zeros(_BLOCK - n_own, *parts[0].shape[1:]))
        done = function(torch.cat(parts) if len(parts) > 1 else parts[0])
        results = done.new_empty(n_rows, *done.shape[1:]) if results is None else results
        results[start : start + n_own] = done[:n_own]
        start += n_own
    return function(groups[0]) if results is None else results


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
