"""A BERT-style transformer's forward pass with 8-bit matrix products, for x86 CPUs.

Each wordpiece is scaled by itself and each window attends by itself, so a result cannot depend on
what else is in the batch. Torch's own dynamic int8 scales by the whole batch.
"""

import platform
from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from .adapters import base_linear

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


def fits_int8(transformer: Any) -> bool:
    config = transformer.config
    is_plain = config.model_type in ("bert", "roberta", "xlm-roberta", "camembert")
    return is_plain and config.hidden_act == "gelu" and largest_weight() > 0


class Int8Transformer:
    """A copy of a transformer whose adapters are merged. `probe` is one text's wordpieces."""

    def __init__(self, transformer: Any, probe: Tensor) -> None:
        self.embeddings, self.layers = transformer.embeddings, list(transformer.encoder.layer)
        self.n_heads: int = transformer.config.num_attention_heads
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
        for layer in self.layers:
            mixed = self.copy_of(layer.attention.output.dense)(
                self._attend(layer, states[-1], lengths)
            )
            hidden = layer.attention.output.LayerNorm(mixed.add_(states[-1]))
            inner = nn.functional.gelu(self.copy_of(layer.intermediate.dense)(hidden))
            states.append(
                layer.output.LayerNorm(self.copy_of(layer.output.dense)(inner).add_(hidden))
            )
        return states

    def _attend(self, layer: Any, hidden: Tensor, lengths: Sequence[int]) -> Tensor:
        own = layer.attention.self
        rounded = self.copy_of(own.query).round(hidden)  # All three have the same sample.
        parts = [
            self.copy_of(linear).multiply(*rounded).unflatten(1, (self.n_heads, -1))[None]
            for linear in (own.query, own.key, own.value)
        ]
        windows = zip(*(part.transpose(1, 2).split(lengths, dim=2) for part in parts), strict=True)
        seen = [nn.functional.scaled_dot_product_attention(*window) for window in windows]
        return torch.cat([each[0].transpose(0, 1) for each in seen]).flatten(start_dim=1)
