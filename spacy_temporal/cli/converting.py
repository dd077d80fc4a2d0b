"""The commands that join labels to what a model predicts, to prepare a later head's training."""

from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

from ..devices import use_gpu
from .options import ASSETS, CORPUS, RAW, Assets, Cache, Corpus, GpuId, Raw, report


def _converter(
    task: str, module: str, summary: str, needs: str, counts: str | None = None
) -> Callable[..., None]:
    """Make `convert-TASK`, which runs `prepare_TASK` from a module of `training`."""

    def convert(
        model: Annotated[str, typer.Argument(help=f"A model {needs}, or its folder.")],
        raw: Raw = RAW,
        assets: Assets = ASSETS,
        corpus: Corpus = CORPUS,
        cache: Cache = None,
        gpu_id: GpuId = -1,
    ) -> None:
        prepare = getattr(import_module(f"..training.{module}", __package__), f"prepare_{task}")
        use_gpu(gpu_id)
        report(prepare(model, raw, assets, corpus, cache), corpus / counts if counts else None)

    convert.__name__, convert.__doc__ = f"convert_{task}", summary
    return convert


COMMANDS = [
    _converter(
        "whereabouts",
        "preparing",
        "Join the whereabouts labels to their sentences, with predicted roles.",
        "with a role labeller",
        counts="whereabouts/counts.json",
    ),
    _converter(
        "clock",
        "clock",
        "Join the passages' labelled windows to their texts, with predicted times.",
        "with events, times and their anchors",
    ),
    _converter(
        "order",
        "order",
        "Join the labelled order of distant events to a model's dates and relations.",
        "that dates events",
    ),
    _converter(
        "stays",
        "stays",
        "Join the passages' labelled stays to their texts, with predicted people and places.",
        "with people and places",
    ),
    _converter(
        "entries",
        "entries",
        "Join the passages' labelled entries to their texts, with predicted events.",
        "with events and times",
    ),
]
