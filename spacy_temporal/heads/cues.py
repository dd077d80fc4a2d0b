"""Turn what a head sees beside the states, such as a tag or a distance, into rows of a table."""

import zlib
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import chain
from operator import getitem
from typing import Any

import numpy
import torch
from torch import Tensor

_MAX_KEPT = 4096


class Buckets(dict[Hashable, int]):
    """The buckets of one cue's values, each spelt and hashed when it is first met."""

    def __init__(self, spell: Callable[[Hashable], str], n_buckets: int) -> None:
        self._spell, self._n_buckets = spell, n_buckets

    def __missing__(self, cue: Hashable) -> int:
        if len(self) > _MAX_KEPT:
            self.clear()
        return self.setdefault(cue, zlib.crc32(self._spell(cue).encode()) % self._n_buckets)


@cache
def _positions(start: int, n_cues: int, n_buckets: int) -> list[Buckets]:
    return [Buckets(f"({start + n}, {{!r}})".format, n_buckets) for n in range(n_cues)]


def bucket_cues(cues: tuple[Hashable, ...], n_buckets: int, start: int = 0) -> tuple[int, ...]:
    """Hash each cue with its position, counted from `start`. Trained weights depend on this."""
    return tuple(map(getitem, _positions(start, len(cues), n_buckets), cues))


def index_tensor(rows: Sequence[Any]) -> Tensor:
    """Take numbers, or rows of one length. Torch's own way is many times slower."""
    if rows and isinstance(rows[0], tuple | list):
        flat = numpy.fromiter(chain.from_iterable(rows), "int64")
        return torch.from_numpy(flat.reshape(len(rows), -1))
    return torch.from_numpy(numpy.array(rows, dtype="int64"))
