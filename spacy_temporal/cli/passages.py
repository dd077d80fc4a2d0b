"""The commands for the labelled passages."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from ..devices import use_gpu
from ..errors import TemporalError
from .options import ASSETS, RAW, Assets, Cache, GpuId, Metrics, Raw, Split, report


def evaluate_passages(
    model: Annotated[str, typer.Argument(help="A shipped model's name, or a folder.")] = "base",
    split: Split = "test",
    results: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Score these saved results, with no model."),
    ] = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List the misses.")] = False,
    raw: Raw = RAW,
    assets: Assets = ASSETS,
    cache: Cache = None,
    output: Metrics = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score dates, entries and stays on whole labelled passages, from raw text."""
    from ..corpora.passages import read_passages
    from ..evaluation.passages import analyse_passages, score_passages
    from ..formats.reading.results import read_results

    if not (passages := read_passages(raw, assets, split)):
        raise TemporalError(f"No passage is in the split '{split}'. Use test, dev or train.")
    found: Iterable[dict[str, Any]]
    if results:
        found = (result for _, result in read_results([results]))
    else:
        use_gpu(gpu_id)
        found = analyse_passages(model, passages, cache)
    figures, misses = score_passages(passages, found)
    if verbose:
        print(*misses, sep="\n", file=sys.stderr)
    report(figures, output)


def passage_statistics(raw: Raw = RAW, assets: Assets = ASSETS, output: Metrics = None) -> None:
    """Count the labelled passages, and measure the agreement of their two labellings."""
    from ..corpora.passages import read_passages
    from ..evaluation import passage_agreement

    report(passage_agreement.passage_statistics(read_passages(raw, assets)), output)


COMMANDS: list[Callable[..., None]] = [evaluate_passages, passage_statistics]
