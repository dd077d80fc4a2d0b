"""The command that prepares the training of `event_order`."""

from collections.abc import Callable
from typing import Annotated

import typer

from ..devices import use_gpu
from .options import ASSETS, CORPUS, RAW, Assets, Cache, Corpus, GpuId, Raw, report


def convert_order(
    model: Annotated[str, typer.Argument(help="A model that dates events, or its folder.")],
    raw: Raw = RAW,
    assets: Assets = ASSETS,
    corpus: Corpus = CORPUS,
    cache: Cache = None,
    gpu_id: GpuId = -1,
) -> None:
    """Join the labelled order of distant events to a model's dates and relations."""
    from ..training.order import prepare_order

    use_gpu(gpu_id)
    report(prepare_order(model, raw, assets, corpus, cache))


COMMANDS: list[Callable[..., None]] = [convert_order]
