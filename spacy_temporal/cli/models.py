"""The commands for a model of the user's own."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from ..devices import use_gpu
from .options import GpuId, Metrics, ModelName, report

Model = Annotated[str, typer.Argument(help="A shipped model's name, or a folder.")]
Folder = Annotated[Path, typer.Option("--output", "-o", help="The folder to write.")]


def convert_own(
    paths: Annotated[list[str], typer.Argument(help="TimeML or JSON Lines files, or folders.")],
    output: Folder,
) -> None:
    """Convert your own labels to DocBins, split by document into train, dev and test."""
    from ..training.preparing import prepare_own

    report(prepare_own(paths, output))


def evaluate_own(
    corpus: Annotated[Path, typer.Argument(help="A .spacy file that convert-own wrote.")],
    model: ModelName = "base",
    output: Metrics = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score a model's events, times and relations on your own labels."""
    from ..evaluation.benchmarks import evaluate_own

    use_gpu(gpu_id)
    report(evaluate_own(model, corpus), output)


def save(output: Folder, model: Model = "base") -> None:
    """Save a model as a whole pipeline, which `spacy.load` and a config's `source` can read."""
    from ..packaging.wheels import save_pipeline
    from ..pretrained.loading import load

    save_pipeline(load(model), output)


def package(
    output: Folder,
    model: Model = "base",
    name: Annotated[
        str, typer.Option(help="The package is en_NAME. By default temporal_base or temporal_fast.")
    ] = "",
    version: str = "0.1.0",
    card: Annotated[
        Path | None, typer.Option(help="A model card of your own, in Markdown.")
    ] = None,
) -> None:
    """Build a model's wheel, which loads with `spacy.load` and needs no network."""
    from ..packaging.wheels import build_package

    name = name or ("temporal_fast" if model == "fast" else "temporal_base")
    print(build_package(model, name, version, card, output))


COMMANDS: list[Callable[..., None]] = [convert_own, evaluate_own, save, package]
