"""Choosing a GPU."""

from .errors import TemporalError


def use_gpu(gpu_id: int) -> None:
    """Put pipelines that are loaded from now on onto this GPU. -1 leaves them on the CPU."""
    if gpu_id >= 0:
        import spacy

        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise TemporalError(
                f"Cannot use GPU {gpu_id} ({error}). Install the gpu extra on a machine with "
                "CUDA, or leave --gpu-id at -1 for the CPU."
            ) from error
