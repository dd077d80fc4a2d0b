"""Thinc's handle on a torch module. Unlike thinc's own, it saves no pickle and no frozen weight."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

import safetensors.torch
import torch
from safetensors import SafetensorError
from thinc.api import Optimizer, Shim, torch2xp, xp2torch
from torch import Tensor, nn

from ..devices import current_device
from ..errors import TemporalError
from .adapters import set_merged

# Outside the shims, which must stay fit to pickle. Each has the version that it was made from.
_COPIES: "WeakKeyDictionary[nn.Module, dict[str, tuple[int, Any]]]" = WeakKeyDictionary()


def _shapes(weights: dict[str, Tensor]) -> dict[str, torch.Size]:
    return {name: weight.shape for name, weight in weights.items()}


class NetworkShim(Shim):
    """Holds a module that is built late, once its sizes are known."""

    def __init__(self, build: Callable[..., nn.Module], learn_rate_scale: float = 1.0) -> None:
        super().__init__(None)
        self._build = build
        self.learn_rate_scale = learn_rate_scale
        self.n_changes = 0

    @property
    def network(self) -> Any:
        """The module, or None before `create`."""
        return self._model

    def derived(self, name: str, make: Callable[[], nn.Module]) -> Any:
        """Return a form of the module for inference, made again when the weights change."""
        copies = _COPIES.setdefault(self._model, {})
        if name not in copies or copies[name][0] != self.n_changes:
            copies[name] = self.n_changes, make().eval()
        return copies[name][1]

    def on_cpu(self, dtype: torch.dtype = torch.float32) -> Any:
        """Return the module, or if it is elsewhere or of another type a copy, for inference."""
        weight = next(self._model.parameters())
        if weight.is_cpu and weight.dtype == dtype:
            return self._model
        return self.derived(str(dtype), lambda: copy.deepcopy(self._model).to("cpu", dtype))

    def create(self, *sizes: int, **settings: Any) -> None:
        self._model = self._build(*sizes, **settings).to(current_device()).eval()
        self.n_changes += 1

    def weights(self) -> dict[str, Tensor]:
        if self._model is None:
            return {}
        return {name: p for name, p in self._model.named_parameters() if p.requires_grad}

    def finish_update(self, optimizer: Optimizer) -> None:
        for name, weight in self.weights().items():
            if weight.grad is not None:
                updated, _ = optimizer(
                    (self.id, name),
                    torch2xp(weight.data),  # type: ignore[arg-type]
                    torch2xp(weight.grad.contiguous()),  # type: ignore[arg-type]
                    lr_scale=self.learn_rate_scale,
                )
                weight.data.copy_(xp2torch(updated))
                weight.grad = None
        self.n_changes += 1

    @contextmanager
    def use_params(self, params: dict[Any, Any]) -> Iterator[None]:
        names = [name for name in self.weights() if (self.id, name) in params]
        backup = {name: self.weights()[name].detach().clone() for name in names}
        self._assign({name: xp2torch(params[self.id, name]) for name in names})
        try:
            yield
        finally:
            self._assign(backup)

    def _assign(self, values: dict[str, Tensor]) -> None:
        if values:
            set_merged(self._model, False)  # Or the old update could never be taken out.
        weights = self.weights()
        for name, value in values.items():
            weights[name].data.copy_(value)
        self.n_changes += bool(values)

    def blend(self, other: "NetworkShim", share: float) -> None:
        """Move each weight this share of the way to the other's."""
        theirs = other.weights()
        if _shapes(theirs) != _shapes(self.weights()):
            raise TemporalError(
                "The two models' architectures differ, so their weights cannot be blended. Name "
                "the model from which this run started."
            )
        with torch.no_grad():
            self._assign({name: w.lerp(theirs[name], share) for name, w in self.weights().items()})

    def to_device(self, device_type: str, device_id: int) -> None:
        if self._model is not None:
            self._model.to("cpu" if device_type == "cpu" else torch.device("cuda", device_id))
            self.n_changes += 1

    def to_bytes(self, dtype: torch.dtype | None = None) -> bytes:
        weights = self.weights().items()
        return safetensors.torch.save({n: w.detach().to("cpu", dtype) for n, w in weights})

    def from_bytes(self, data: bytes) -> "NetworkShim":
        try:
            values = safetensors.torch.load(data)
        except SafetensorError as error:
            raise TemporalError(
                f"A model.safetensors file is damaged ({error}). Copy or install the model again."
            ) from error
        if _shapes(values) != _shapes(self.weights()):
            raise TemporalError(
                "The saved weights do not fit this component's architecture. Load them with "
                "the config, and the base encoder, that they were trained with."
            )
        self._assign(values)
        return self
