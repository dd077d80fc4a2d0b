"""The precision and the batch size that suit a processor or a card."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

# What a row of 512 wordpieces takes in RoBERTa-base at inference, with a wide margin.
_ROW_BYTES = 2**27
_MAX_ROWS = 128
_TRAINING_ROW = 1536


class _WindowAttention(TorchFunctionMode):
    """Attends within each window of one row, by plain products.

    On a CPU they are several times quicker than torch's kernel with a mask.
    """

    def __init__(self, lengths: Sequence[int]) -> None:
        super().__init__()
        self.lengths = list(lengths)

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is not torch.nn.functional.scaled_dot_product_attention:
            return func(*args, **kwargs or {})
        scale, dropout = kwargs.get("scale") or args[0].shape[-1] ** -0.5, kwargs["dropout_p"]
        windows = zip(*(each.split(self.lengths, dim=2) for each in args[:3]), strict=True)
        seen = [
            torch.dropout((scale * query @ key.mT).softmax(dim=-1), dropout, dropout > 0) @ value
            for query, key, value in windows
        ]
        return torch.cat(seen, dim=2)


def _has_bfloat(device: torch.device) -> bool:
    """Say whether it is in the hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


@contextmanager
def half_precision(device: torch.device, is_train: bool, lengths: Sequence[int]) -> Iterator[None]:
    """Train in bfloat16, whose gradients need no scaling, or without it in float32.

    `lengths` are those of the first row's windows. A CPU reads no other row at once.
    """
    with ExitStack() as stack:
        if is_train and _has_bfloat(device):
            stack.enter_context(torch.autocast(device.type, torch.bfloat16))
            if device.type == "cpu":
                stack.enter_context(_WindowAttention(lengths))
        elif not is_train and device.type == "cuda":
            stack.enter_context(torch.autocast("cuda", torch.float16))
        yield


def training_row(device: torch.device, row_pieces: int) -> int:
    """Where windows attend by themselves, a long row rounds each weight for more wordpieces."""
    return max(row_pieces, _TRAINING_ROW * (device.type == "cpu" and _has_bfloat(device)))


def rows_at_once(device: torch.device) -> int:
    """A CPU is quickest on one row, which stays in its cache. A card gets half its memory full."""
    if device.type != "cuda":
        return 1
    memory = torch.cuda.get_device_properties(device).total_memory
    return max(1, min(_MAX_ROWS, memory // 2 // _ROW_BYTES))
