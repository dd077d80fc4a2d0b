"""Turn what a head sees beside the states, such as a tag or a distance, into rows of a table."""

import zlib
from collections.abc import Hashable, Sequence
from functools import lru_cache

import numpy
import torch
from torch import Tensor


@lru_cache(maxsize=2**15)
def _hashed(cue: tuple[int, Hashable]) -> int:
    return zlib.crc32(repr(cue).encode())


@lru_cache(maxsize=2**13)
def bucket_cues(cues: tuple[Hashable, ...], n_buckets: int, start: int = 0) -> tuple[int, ...]:
    """Hash each cue with its position, counted from `start`. Trained weights depend on this."""
    return tuple([_hashed(cue) % n_buckets for cue in enumerate(cues, start)])


def index_tensor(rows: Sequence[object]) -> Tensor:
    """Numpy reads nested lists three times as fast as torch does."""
    return torch.from_numpy(numpy.array(rows, dtype="int64"))
