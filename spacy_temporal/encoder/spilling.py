"""A book's token states, kept in a temporary file that has no name and goes when they do."""

import copy
import mmap
import os
import tempfile
from typing import Any, Self
from weakref import finalize

import numpy
import torch
from torch import Tensor

from ..errors import TemporalError

_MAX_BYTES = 2**28  # Fewer stay in memory.


def make_room(n_tokens: int, n_layers: int, width: int) -> Any:
    """Return zeros in half precision."""
    shape = n_tokens, n_layers, width
    if 2 * n_tokens * n_layers * width > _MAX_BYTES:
        return SpilledStates(shape)
    return torch.zeros(shape, dtype=torch.half)


class SpilledStates:
    """Stands for a (n_tokens, n_layers, width) tensor, of which a few rows are taken at a time."""

    device, dtype, is_cpu = torch.device("cpu"), torch.half, True

    def __init__(self, shape: tuple[int, int, int]) -> None:
        self.shape, self._layers = shape, list(range(shape[1]))
        self._whole: Self | None = None
        self._row_bytes = 2 * shape[1] * shape[2]
        try:
            self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            finalize(self, self._file.close)
            self._file.truncate(len(self) * self._row_bytes)
            if hasattr(os, "posix_fallocate"):  # On a full tmpfs, to read a hole kills the process.
                os.posix_fallocate(self._file.fileno(), 0, len(self) * self._row_bytes)
        except OSError as error:
            raise self._no_room(error) from error

    def _no_room(self, error: OSError) -> TemporalError:
        return TemporalError(
            f"A document this long needs {len(self) * self._row_bytes >> 20} MB in the folder for "
            f"temporary files ({error}). Make room there, or set TMPDIR to another folder."
        )

    def __len__(self) -> int:
        return self.shape[0]

    def with_layers(self, layers: list[int]) -> Self:
        view = copy.copy(self)
        view._layers, view._whole = layers, self  # The file stays open for as long as that lives.
        return view

    def __getitem__(self, rows: Any) -> Tensor:
        """Each call has a mapping of its own, so no page stays in the process."""
        mapped = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
        whole = numpy.frombuffer(mapped, "float16").reshape(self.shape)
        index = rows.numpy() if isinstance(rows, Tensor) else rows
        return torch.from_numpy(whole[index].take(self._layers, axis=-2))

    def index_select(self, dim: int, index: Tensor) -> Tensor:
        return self[:].index_select(dim, index) if dim else self[index]

    def __setitem__(self, rows: slice, values: Tensor) -> None:
        """A write to a mapping would kill the process if the disk were full."""
        left = memoryview(values.numpy().tobytes())
        try:
            self._file.seek(int(rows.start) * self._row_bytes)
            while left:
                left = left[self._file.write(left) :]
        except OSError as error:
            raise self._no_room(error) from error

    def __array__(self, *_: Any, **__: Any) -> numpy.ndarray:
        return self[:].numpy()
