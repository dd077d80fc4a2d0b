"""Choosing a GPU."""

from typing import TYPE_CHECKING

from .errors import TemporalError

if TYPE_CHECKING:
    import torch

_NO_MPS = "Apple's GPU (MPS) is not supported"
_NO_CUDA = "this build of torch has no CUDA, or finds no card"


def _refusal(reason: object, gpu: str = "the GPU") -> TemporalError:
    return TemporalError(
        f"Cannot use {gpu} ({reason}). Install the gpu extra and a CUDA build of torch on a "
        "machine with an NVIDIA card, or stay on the CPU: leave out --gpu-id or spacy.require_gpu."
    )


def use_gpu(gpu_id: int) -> None:
    """Put pipelines that are loaded from now on onto this GPU. -1 leaves them on the CPU."""
    if gpu_id < 0:
        return
    import spacy
    import torch

    if not torch.cuda.is_available():
        raise _refusal(_NO_MPS if torch.backends.mps.is_available() else _NO_CUDA, f"GPU {gpu_id}")
    if gpu_id >= (n_cards := torch.cuda.device_count()):
        raise TemporalError(f"There is no GPU {gpu_id}. Give --gpu-id from 0 to {n_cards - 1}.")
    try:
        spacy.require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise _refusal(error, f"GPU {gpu_id}") from error


def current_device() -> "torch.device":
    """Return the device that spaCy was told to use, once it is clear that torch can use it."""
    import torch
    from thinc.api import get_current_ops, get_torch_default_device

    ops = get_current_ops().name
    if ops == "mps":
        raise _refusal(_NO_MPS)
    if ops == "cupy" and not torch.cuda.is_available():
        raise _refusal(_NO_CUDA)
    return get_torch_default_device()
