"""Turn what a head sees beside the states, such as a tag or a distance, into rows of a table."""

import zlib
from collections.abc import Hashable, Sequence
from functools import cache
from itertools import chain
from operator import getitem
from typing import Any

import numpy
import torch
from torch import Tensor

_MAX_KEPT = 2048


class _Buckets(dict[Hashable, int]):
    """The buckets of the values that one position's cue has had."""

    def __init__(self, position: int, n_buckets: int) -> None:
        self._position, self._n_buckets = position, n_buckets

    def __missing__(self, cue: Hashable) -> int:
        if len(self) > _MAX_KEPT:
            self.clear()
        hashed = zlib.crc32(repr((self._position, cue)).encode())
        return self.setdefault(cue, hashed % self._n_buckets)


@cache
def _positions(start: int, n_cues: int, n_buckets: int) -> list[_Buckets]:
    return [_Buckets(position, n_buckets) for position in range(start, start + n_cues)]


def bucket_cues(cues: tuple[Hashable, ...], n_buckets: int, start: int = 0) -> tuple[int, ...]:
    """Hash each cue with its position, counted from `start`. Trained weights depend on this."""
    return tuple(map(getitem, _positions(start, len(cues), n_buckets), cues))


def index_tensor(rows: Sequence[Any]) -> Tensor:
    """Take numbers, or rows of one length. Torch's own way is many times slower."""
    if rows and isinstance(rows[0], tuple | list):
        flat = numpy.fromiter(chain.from_iterable(rows), "int64")
        return torch.from_numpy(flat.reshape(len(rows), -1))
    return torch.from_numpy(numpy.array(rows, dtype="int64"))
