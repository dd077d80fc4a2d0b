"""Token states from a file, or from layers that are not adjacent, joined a few rows at a time."""

from collections.abc import Callable
from typing import Any

from torch import Tensor

from ..encoder.spilling import SpilledStates


class JoinedRows:
    """Stands for `layers.flatten(1)`, which for a book would be a copy of hundreds of megabytes.

    Anything but taking rows still works, and makes that copy.
    """

    def __init__(self, layers: Tensor | SpilledStates) -> None:
        self._layers, self.device, self.is_cpu = layers, layers.device, layers.is_cpu

    def __len__(self) -> int:
        return len(self._layers)

    def __getitem__(self, rows: Any) -> Tensor:
        if isinstance(rows, tuple):
            return self[:][rows]
        return self._layers[rows].flatten(-2)

    def index_select(self, dim: int, index: Tensor) -> Tensor:
        if dim:
            return self[:].index_select(dim, index)
        return self._layers.index_select(0, index).flatten(1)

    def __getattr__(self, name: str) -> Any:
        return getattr(self[:], name)

    @classmethod
    def __torch_function__(
        cls, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        def whole(each: Any) -> Any:
            if isinstance(each, list | tuple):
                return list(map(whole, each))
            return each[:] if isinstance(each, cls) else each

        return function(*whole(args), **{k: whole(v) for k, v in (kwargs or {}).items()})
