"""The precision and the batch size that suit a processor or a card."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

# What a row of 512 wordpieces takes in RoBERTa-base at inference, with a wide margin.
_ROW_BYTES = 2**27
_MAX_ROWS = 128


class _FloatAttention(TorchFunctionMode):
    """Keeps attention in float32. On a CPU, torch's bfloat16 kernel for it is the slower one."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is not torch.nn.functional.scaled_dot_product_attention:
            return func(*args, **kwargs or {})
        with torch.autocast("cpu", enabled=False):
            return func(*(each.float() for each in args[:3]), *args[3:], **kwargs or {})


def _has_bfloat(device: torch.device) -> bool:
    """Say whether it is in the hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()


@contextmanager
def half_precision(device: torch.device, is_train: bool) -> Iterator[None]:
    """Train in bfloat16, whose gradients need no scaling, or without it in float32."""
    with ExitStack() as stack:
        if is_train and _has_bfloat(device):
            stack.enter_context(torch.autocast(device.type, torch.bfloat16))
            if device.type == "cpu":
                stack.enter_context(_FloatAttention())
        elif not is_train and device.type == "cuda":
            stack.enter_context(torch.autocast("cuda", torch.float16))
        yield


def rows_at_once(device: torch.device) -> int:
    """A CPU is quickest on one row, which stays in its cache. A card gets half its memory full."""
    if device.type != "cuda":
        return 1
    memory = torch.cuda.get_device_properties(device).total_memory
    return max(1, min(_MAX_ROWS, memory // 2 // _ROW_BYTES))
