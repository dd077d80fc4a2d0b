"""The command that prepares the training of `entries`."""

from collections.abc import Callable
from typing import Annotated

import typer

from ..devices import use_gpu
from .options import ASSETS, CORPUS, RAW, Assets, Cache, Corpus, GpuId, Raw, report


def convert_entries(
    model: Annotated[str, typer.Argument(help="A model with events and times, or its folder.")],
    raw: Raw = RAW,
    assets: Assets = ASSETS,
    corpus: Corpus = CORPUS,
    cache: Cache = None,
    gpu_id: GpuId = -1,
) -> None:
    """Join the passages' labelled entries to their texts, with predicted events."""
    from ..training.entries import prepare_entries

    use_gpu(gpu_id)
    report(prepare_entries(model, raw, assets, corpus, cache))


COMMANDS: list[Callable[..., None]] = [convert_entries]
