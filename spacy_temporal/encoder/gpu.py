"""Precision and batch size on a GPU."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch

# What a row of 512 wordpieces takes in RoBERTa-base at inference, with a wide margin.
_ROW_BYTES = 2**27
_MAX_ROWS = 128


def half_precision(device: torch.device, is_train: bool) -> AbstractContextManager[Any]:
    """Train in bfloat16, whose gradients need no scaling. A card without it trains in float32."""
    if device.type != "cuda":
        return nullcontext()
    if not is_train:
        return torch.autocast("cuda", torch.float16)
    has_bfloat = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast("cuda", torch.bfloat16) if has_bfloat else nullcontext()


def rows_at_once(device: torch.device) -> int:
    """A CPU is quickest on one row, which stays in its cache. A card gets half its memory full."""
    if device.type != "cuda":
        return 1
    memory = torch.cuda.get_device_properties(device).total_memory
    return max(1, min(_MAX_ROWS, memory // 2 // _ROW_BYTES))
