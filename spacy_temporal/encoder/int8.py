"""A BERT-style transformer's forward pass with 8-bit matrix products, for x86 CPUs.

Each wordpiece is scaled by itself and each window attends by itself, so a result cannot depend on
what else is in the batch. Torch's own dynamic int8 scales by the whole batch.
"""

import platform
import time
import timeit
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn

from ..home import home_folder
from .adapters import base_linear
from .layer import run_layer

_LOWEST_GELU = -0.17
_MIDDLE = 128


def _multiply(rows: Tensor, zero: int, packed: Tensor, scales: Tensor, zeros: Tensor) -> Tensor:
    return torch.ops.onednn.qlinear_pointwise(
        rows, 1.0, zero, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


@cache
def largest_weight() -> int:
    """Return the largest integer weight that this machine multiplies exactly, or 0 if none.

    A CPU without VNNI adds two products in 16 bits, which leaves its weights only 7.
    """
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return 0
    rows = torch.full((64, 64), 255, dtype=torch.uint8)
    for largest in (127, 63):
        weights = torch.full((64, 64), largest, dtype=torch.int8)
        try:
            packed = torch.ops.onednn.qlinear_prepack(weights, None)
            product = _multiply(rows, 0, packed, torch.ones(64), torch.zeros(64, dtype=torch.long))
        except (AttributeError, RuntimeError):  # A build of torch without these kernels.
            return 0
        if product.eq(64 * 255 * largest).all():
            return largest
    return 0


class Int8Linear:
    """A linear layer. `sample` holds typical inputs, or is None if they come from a GELU.

    A few of RoBERTa's dimensions dwarf the rest, and would leave those no precision. The square
    root of each dimension's size in the sample moves into the weights (SmoothQuant; Xiao et al.
    2023). GELU's outputs are hardly negative, so they are shifted to use all 256 values.
    """

    def __init__(self, layer: nn.Linear, sample: Tensor | None) -> None:
        weight, self.bias, self.shrink = layer.weight.detach(), layer.bias.detach(), None
        if sample is not None:
            sizes = sample.abs().amax(dim=0)
            self.shrink = sizes.clamp(min=max(float(sizes.median()), 1e-6)).rsqrt()
            weight = weight / self.shrink
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / largest_weight()
        rounded = weight.div(self.scales[:, None]).round_()
        if sample is None:
            self.bias = self.bias + _LOWEST_GELU * rounded.sum(dim=1) * self.scales
        self.packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def round(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Return the rows as bytes, and the size of one step in each."""
        if self.shrink is None:
            steps = inputs.amax(dim=1, keepdim=True).sub_(_LOWEST_GELU).div_(255).clamp_(min=1e-12)
            scaled = torch.addcmul(0.5 - _LOWEST_GELU / steps, inputs, steps.reciprocal())
        else:
            scaled = inputs * self.shrink
            steps = scaled.abs().amax(dim=1, keepdim=True).div_(127).clamp_(min=1e-12)
            scaled.mul_(steps.reciprocal()).add_(_MIDDLE + 0.5)
        # Torch has vector code for these two casts, and none for float to byte.
        return scaled.int().to(torch.uint8), steps

    def multiply(self, rows: Tensor, steps: Tensor) -> Tensor:
        zero = 0 if self.shrink is None else _MIDDLE
        product = _multiply(rows, zero, self.packed, self.scales, self.zeros)
        return torch.addcmul(self.bias, product, steps, out=product)

    def __call__(self, inputs: Tensor) -> Tensor:
        return self.multiply(*self.round(inputs))


def _time_ratio() -> float:
    """Time a product of the encoder's size in int8, against the same in float32."""
    layer = nn.utils.skip_init(nn.Linear, 768, 3072).requires_grad_(False)
    for weight in layer.parameters():  # Not at random, which would move the caller's seed.
        weight.fill_(0.01)
    inputs = torch.ones(256, 768)
    rounded, exact = (
        min(timeit.repeat(partial(each, inputs), timer=time.process_time, number=2, repeat=4))
        for each in (Int8Linear(layer, inputs), layer)
    )
    return rounded / max(exact, 1e-9)


@cache
def is_quicker() -> bool:
    """Say whether int8 beats float32 here. Without VNNI that depends on the CPU, so it is timed.

    The answer is kept, so that a close race cannot change a machine's results from run to run.
    """
    if largest_weight() != 63:
        return largest_weight() > 0
    verdict = home_folder() / "precision" / f"{platform.node()}-torch-{torch.__version__}"
    with suppress(OSError, KeyError):
        return {"int8": True, "float32": False}[verdict.read_text()]
    is_clear_win = _time_ratio() < 0.9
    with suppress(OSError):
        verdict.parent.mkdir(parents=True, exist_ok=True)
        verdict.write_text("int8" if is_clear_win else "float32")
    return is_clear_win


def fits_int8(transformer: Any) -> bool:
    config = transformer.config
    is_plain = config.model_type in ("bert", "roberta", "xlm-roberta", "camembert")
    return is_plain and config.hidden_act == "gelu" and is_quicker()


class Int8Transformer:
    """A copy of a transformer whose adapters are merged. `probe` is one text's wordpieces."""

    def __init__(self, transformer: Any, probe: Tensor) -> None:
        self.embeddings, self.layers = transformer.embeddings, list(transformer.encoder.layer)
        samples: dict[nn.Module, Tensor] = {}
        hooks = [
            module.register_forward_pre_hook(lambda seen, inputs: samples.update({seen: inputs[0]}))
            for module in transformer.encoder.modules()
            if isinstance(module, nn.Linear)
        ]
        try:
            transformer(probe[None])
        finally:
            for hook in hooks:
                hook.remove()
        after_gelu = {base_linear(layer.output.dense) for layer in self.layers}
        self._copies = {
            module: Int8Linear(module, None if module in after_gelu else sample[0])  # type: ignore[arg-type]
            for module, sample in samples.items()
        }

    def copy_of(self, linear: nn.Module) -> Int8Linear:
        return self._copies[base_linear(linear)]

    def __call__(self, ids: Tensor, positions: Tensor, lengths: Sequence[int]) -> list[Tensor]:
        """Return the embeddings and each layer's states, for windows laid end to end."""
        types = torch.zeros_like(ids)[None]
        states = [self.embeddings(ids[None], token_type_ids=types, position_ids=positions[None])[0]]
        attend = partial(_attend_within_windows, lengths=lengths)
        rounded: list[Tensor] = []

        def project(name: str, linear: nn.Module, inputs: Tensor) -> Tensor:
            if name not in ("key", "value"):  # They have the query's inputs, and its sample.
                rounded[:] = self.copy_of(linear).round(inputs)
            return self.copy_of(linear).multiply(*rounded)

        for layer in self.layers:
            states.append(run_layer(layer, states[-1], project, attend))
        return states


def _attend_within_windows(*parts: Tensor, lengths: Sequence[int]) -> Tensor:
    windows = zip(*(part.split(lengths, dim=2) for part in parts), strict=True)
    seen = [nn.functional.scaled_dot_product_attention(*window) for window in windows]
    return torch.cat([each.transpose(1, 2) for each in seen], dim=1).transpose(1, 2)
