"""A BERT-style transformer's forward pass with 8-bit matrix products, for x86 CPUs.

Each wordpiece is scaled by itself and each window attends by itself, so a result cannot depend on
what else is in the batch. Torch's own dynamic int8 scales by the whole batch.
"""

import platform
import time
import timeit
from contextlib import suppress
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn

from ..home import home_folder
from .adapters import base_linear
from .kernels import Layer, Norm, Stack, Weights, linear, lowest_gelu, product, without_gil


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
            found = product(rows, 0, packed, torch.ones(64), torch.zeros(64, dtype=torch.long))
        except (AttributeError, RuntimeError):  # A build of torch without these kernels.
            return 0
        if found.eq(64 * 255 * largest).all():
            return largest
    return 0


def round_weights(weight: Tensor, bias: Tensor, sample: Tensor | None) -> Weights:
    """Round a linear layer. `sample` holds typical inputs, or is None if they come from a GELU.

    A few of RoBERTa's dimensions dwarf the rest, and would leave those no precision. The square
    root of each dimension's size in the sample moves into the weights (SmoothQuant; Xiao et al.
    2023). GELU's outputs are hardly negative, so they are shifted to use all 256 values.
    """
    weight, bias, shrink = weight.detach(), bias.detach(), None
    if sample is not None:
        sizes = sample.abs().amax(dim=0)
        shrink = sizes.clamp(min=max(float(sizes.median()), 1e-6)).rsqrt()
        weight = weight / shrink
    scales = weight.abs().amax(dim=1).clamp(min=1e-12) / largest_weight()
    rounded = weight.div(scales[:, None]).round_()
    if sample is None:
        bias = bias + lowest_gelu() * rounded.sum(dim=1) * scales
    packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
    return Weights(packed, scales, torch.zeros(len(weight), dtype=torch.long), bias, shrink)


class Int8Linear:
    """A rounded copy of a linear layer. `sample` is as for `round_weights`."""

    def __init__(self, layer: nn.Linear, sample: Tensor | None) -> None:
        self.weights = round_weights(layer.weight, layer.bias, sample)

    def __call__(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weights)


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
        embeddings, layers = transformer.embeddings, transformer.encoder.layer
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
        after_gelu = {base_linear(layer.output.dense) for layer in layers}
        self._copies = {
            module: Int8Linear(module, None if module in after_gelu else sample[0])  # type: ignore[arg-type]
            for module, sample in samples.items()
        }
        self._stack = Stack(
            torch.empty(0),  # Each call takes them afresh, as they may have been mapped again.
            embeddings.position_embeddings.weight.detach(),
            embeddings.token_type_embeddings.weight.detach()[0],
            _norm(embeddings.LayerNorm),
            list(map(self._layer, layers)),
            transformer.config.num_attention_heads,
        )
        self._encode, self._pieces = without_gil(), embeddings.word_embeddings.weight

    def copy_of(self, linear: nn.Module) -> Int8Linear:
        return self._copies[base_linear(linear)]

    def _layer(self, layer: Any) -> Layer:
        own, mix, narrow = layer.attention.self, layer.attention.output, layer.output
        linears = own.query, own.key, own.value, mix.dense, layer.intermediate.dense, narrow.dense
        norms = _norm(mix.LayerNorm), _norm(narrow.LayerNorm)
        return Layer(*(self.copy_of(each).weights for each in linears), *norms)  # type: ignore[call-arg,arg-type]

    def __call__(
        self, ids: Tensor, positions: Tensor, lengths: list[int], kept: list[int]
    ) -> Tensor:
        """Return (n_pieces, n_kept, width), for windows laid end to end."""
        stack = self._stack._replace(pieces=self._pieces.detach())
        with torch.jit.optimized_execution(False):  # Fused steps would round differently.
            return self._encode(stack, ids, positions, lengths, kept)


def _norm(norm: nn.LayerNorm) -> Norm:
    return Norm(norm.weight.detach(), norm.bias.detach(), norm.eps)
