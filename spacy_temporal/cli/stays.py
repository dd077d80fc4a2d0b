"""The command that prepares the training of `stays`."""

from collections.abc import Callable
from typing import Annotated

import typer

from ..devices import use_gpu
from .options import ASSETS, CORPUS, RAW, Assets, Cache, Corpus, GpuId, Raw, report


def convert_stays(
    model: Annotated[str, typer.Argument(help="A model with people and places, or its folder.")],
    raw: Raw = RAW,
    assets: Assets = ASSETS,
    corpus: Corpus = CORPUS,
    cache: Cache = None,
    gpu_id: GpuId = -1,
) -> None:
    """Join the passages' labelled stays to their texts, with predicted people and places."""
    from ..training.stays import prepare_stays

    use_gpu(gpu_id)
    report(prepare_stays(model, raw, assets, corpus, cache))


COMMANDS: list[Callable[..., None]] = [convert_stays]
