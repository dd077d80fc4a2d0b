"""The commands that `project.yml` runs."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import TemporalError

Raw = Annotated[Path, typer.Option(help="The folder of fetched corpora.")]
Corpus = Annotated[Path, typer.Option(help="The folder of converted corpora.")]
Assets = Annotated[Path, typer.Option(help="The folder of the project's own labels.")]
Cache = Annotated[Path | None, typer.Option(help="A folder in which to keep encoder states.")]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]
Metrics = Annotated[Path | None, typer.Option("--output", "-o", help="Also write JSON here.")]

_RAW, _CORPUS, _ASSETS = Path("work/raw"), Path("work/corpus"), Path("assets")


def _use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        import spacy

        try:
            spacy.require_gpu(gpu_id)
        except ValueError as error:
            raise TemporalError(
                f"Cannot use GPU {gpu_id} ({error}). Install the gpu extra on a machine with "
                "CUDA, or leave --gpu-id at -1 for the CPU."
            ) from error


def _report(figures: dict[str, Any], output: Path | None = None) -> None:
    width = max(map(len, figures), default=0)
    for name, value in figures.items():
        print(f"{name:<{width}}  {f'{value:.3f}' if isinstance(value, float) else value}")
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(json.dumps(figures, indent=1) + "\n", encoding="utf-8")


def fetch(
    archives: Annotated[str, typer.Option(help="A folder of NAME.tar.gz, to use instead.")] = "",
    sources: Annotated[Path, typer.Option(help="The list of corpora.")] = _ASSETS / "corpora.json",
    raw: Raw = _RAW,
) -> None:
    """Fetch the public corpora from their pinned repositories, and verify them."""
    from ..corpora import fetch as fetching

    for source in fetching.read_sources(sources).values():
        is_new = fetching.fetch(source, raw, Path(archives).expanduser() if archives else None)
        print(f"{source.name}: {'fetched and ' * is_new}verified", file=sys.stderr)


def convert(raw: Raw = _RAW, assets: Assets = _ASSETS, corpus: Corpus = _CORPUS) -> None:
    """Convert the corpora for events, relations and roles to DocBins, and print their counts."""
    from ..training.preparing import prepare_corpora

    _report(prepare_corpora(raw, assets, corpus), corpus / "counts.json")


def convert_whereabouts(
    model: Annotated[Path, typer.Argument(help="A trained encoder and role labeller.")],
    raw: Raw = _RAW,
    assets: Assets = _ASSETS,
    corpus: Corpus = _CORPUS,
    cache: Cache = None,
    gpu_id: GpuId = -1,
) -> None:
    """Join the whereabouts labels to their sentences, with predicted roles."""
    from ..training.preparing import prepare_whereabouts

    _use_gpu(gpu_id)
    counts = prepare_whereabouts(model, raw, assets, corpus, cache)
    _report(counts, corpus / "whereabouts/counts.json")


def train(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A spaCy training config.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The run's folder.")],
    gpu_id: GpuId = -1,
) -> None:
    """Train as `spacy train` does, overrides included. Run it again to resume a killed run."""
    from spacy.cli._util import parse_config_overrides, show_validation_error
    from spacy.util import load_config

    from ..training import loop

    if not config.is_file():
        raise TemporalError(f"{config} does not exist. Name a config, such as configs/roles.cfg.")
    _use_gpu(gpu_id)
    with show_validation_error(config):
        settings = load_config(config, overrides=parse_config_overrides(context.args))
        evaluations = loop.train(settings, output, gpu_id=gpu_id)
    (output / "dev_scores.json").write_text(json.dumps(evaluations, indent=1), encoding="utf-8")


def assemble(
    parts: Annotated[list[Path], typer.Argument(help="Trained pipelines on one encoder.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    corpus: Corpus = _CORPUS,
    cache: Cache = None,
    gpu_id: GpuId = -1,
) -> None:
    """Gather trained components into one model, and calibrate its scores on dev data."""
    from ..training.assembling import assemble_model

    _use_gpu(gpu_id)
    assemble_model(parts, output, corpus, cache)


def evaluate(
    model: Annotated[str, typer.Argument(help="A shipped model's name, or a folder.")] = "base",
    corpus: Corpus = _CORPUS,
    split: Annotated[str, typer.Option(help="test or dev.")] = "test",
    cache: Cache = None,
    output: Metrics = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score every component of a model."""
    from ..training.evaluating import evaluate_model

    _use_gpu(gpu_id)
    _report(evaluate_model(model, corpus, split, cache), output)


def check(
    cases: Annotated[Path, typer.Argument(help="JSON Lines of cases, or mobility-books' folder.")],
    model: Annotated[str, typer.Option(help="A shipped model's name, or a folder.")] = "base",
    cache: Cache = None,
    output: Metrics = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score a model, from raw text, on cases of order or whereabouts."""
    from ..training.checking import check_model

    _use_gpu(gpu_id)
    _report(check_model(model, cases, cache), output)


def spatial_tables(corpus: Corpus = _CORPUS, output: Metrics = None) -> None:
    """Rerun Tables 5 to 7 of Vempala and Blanco on our labels."""
    from ..training.spatial_tables import rerun_tables

    _report(rerun_tables(corpus), output)


def build_lexicon(
    wordnet: Annotated[Path, typer.Argument(help="A folder of WordNet 3.0's database files.")],
) -> None:
    """Print the package's spatial/nouns.txt, built from WordNet."""
    from ..spatial import wordnet as building

    print(building.build_lexicon(wordnet), end="")


COMMANDS: list[Callable[..., None]] = [
    fetch,
    convert,
    train,
    convert_whereabouts,
    assemble,
    evaluate,
    check,
    spatial_tables,
    build_lexicon,
]
