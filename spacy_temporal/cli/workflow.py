"""The commands that `project.yml` runs."""

import json
import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Annotated

import typer

from ..devices import use_gpu
from ..errors import TemporalError
from .options import (
    ASSETS,
    CORPUS,
    RAW,
    Assets,
    Cache,
    Code,
    Corpus,
    GpuId,
    Metrics,
    ModelName,
    Raw,
    Split,
    import_code,
    report,
)


def fetch(
    archives: Annotated[str, typer.Option(help="A folder of NAME.tar.gz, to use instead.")] = "",
    sources: Annotated[Path, typer.Option(help="The list of corpora.")] = ASSETS / "corpora.json",
    raw: Raw = RAW,
) -> None:
    """Fetch the public corpora from their pinned repositories, and verify them."""
    from ..corpora import fetch as fetching

    for source in fetching.read_sources(sources).values():
        is_new = fetching.fetch(source, raw, Path(archives).expanduser() if archives else None)
        print(f"{source.name}: {'fetched and ' * is_new}verified", file=sys.stderr)


def convert(raw: Raw = RAW, assets: Assets = ASSETS, corpus: Corpus = CORPUS) -> None:
    """Convert the corpora for events, relations and roles to DocBins, and print their counts."""
    from ..training.preparing import prepare_corpora

    report(prepare_corpora(raw, assets, corpus), corpus / "counts.json")


def convert_places(raw: Raw = RAW, assets: Assets = ASSETS, corpus: Corpus = CORPUS) -> None:
    """Convert the passages, travel-places, GUM and LitBank to DocBins with mentions of places."""
    from ..training.preparing import prepare_places

    report(prepare_places(raw, assets, corpus), corpus / "places/counts.json")


def convert_unlabelled(raw: Raw = RAW, corpus: Corpus = CORPUS) -> None:
    """Split the bare training texts into sentences, for distillation."""
    from ..training.preparing import prepare_unlabelled

    report(prepare_unlabelled(raw, corpus))


def teach_excerpts(
    model: Annotated[str, typer.Argument(help="The teacher: a model, or its folder.")],
    raw: Raw = RAW,
    assets: Assets = ASSETS,
    corpus: Corpus = CORPUS,
    cache: Cache = None,
    book_words: Annotated[int, typer.Option(min=0, help="How much of the books.")] = 700_000,
    gpu_id: GpuId = -1,
) -> None:
    """Store a model's analyses of bare excerpts, on which a small model's heads imitate it."""
    from ..training.distil import excerpts

    use_gpu(gpu_id)
    report(excerpts.teach_excerpts(model, raw, assets, corpus, cache, book_words))


def teach_whereabouts(
    model: Annotated[str, typer.Argument(help="The teacher: a model, or its folder.")],
    corpus: Corpus = CORPUS,
    gpu_id: GpuId = -1,
) -> None:
    """Store a model's whereabouts in the bare training texts, for distillation."""
    from ..training.distil import whereabouts

    use_gpu(gpu_id)
    report(whereabouts.teach_whereabouts(model, corpus))


def complete_whereabouts(
    models: Annotated[list[str], typer.Argument(help="The teachers, whose answers are averaged.")],
    corpus: Corpus = CORPUS,
    cache: Cache = None,
    gpu_id: GpuId = -1,
) -> None:
    """Add teachers' whereabouts to the labelled training texts, for the pairs with no label."""
    from ..training.distil import whereabouts

    use_gpu(gpu_id)
    report(whereabouts.complete_whereabouts(models, corpus, cache))


def train(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A spaCy training config.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The run's folder.")],
    recipe: Annotated[
        list[Path] | None,
        typer.Option(help="Part of a config, whose settings replace those before it. Repeatable."),
    ] = None,
    code: Code = None,
    gpu_id: GpuId = -1,
) -> None:
    """Train as `spacy train` does, overrides included. Run it again to resume a killed run."""
    from spacy.cli._util import parse_config_overrides, show_validation_error
    from spacy.util import load_config, load_config_from_str
    from thinc.api import Config

    from ..training import loop

    paths = [config, *(recipe or ())]
    for path in paths:
        if not path.is_file():
            raise TemporalError(f"{path} does not exist. Name a file like those in configs/.")
    use_gpu(gpu_id)
    import_code(code)
    with show_validation_error(config):
        merged = reduce(Config.merge, map(load_config, paths))
        settings = load_config_from_str(merged.to_str(), parse_config_overrides(context.args))
        evaluations = loop.train(settings, output, gpu_id=gpu_id)
    (output / "dev_scores.json").write_text(json.dumps(evaluations, indent=1), encoding="utf-8")


def extract_knowledge(
    teacher: Annotated[Path, typer.Argument(help="A trained teacher's model-best.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The cache's folder.")],
    code: Code = None,
    gpu_id: GpuId = -1,
    sample: Annotated[int, typer.Option(min=0, help="Read this many pairs, or 0 for all.")] = 0,
) -> None:
    """Cache a TEMPLATE teacher's event states. Run it again to resume a killed run."""
    from ..training.template import teaching

    use_gpu(gpu_id)
    import_code(code)
    teaching.extract_knowledge(teacher, output, sample)


def compare_students(
    runs: Annotated[list[Path], typer.Argument(help="The folders of TEMPLATE students' runs.")],
    split: Split = "test",
    output: Metrics = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score students on gold pairs, with the mean over runs named NAME-seed0, NAME-seed1, ..."""
    from ..training.template import teaching

    use_gpu(gpu_id)
    report(teaching.compare_students(runs, split), output)


def assemble(
    parts: Annotated[list[Path], typer.Argument(help="Trained pipelines on one encoder.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    corpus: Corpus = CORPUS,
    cache: Cache = None,
    gpu_id: GpuId = -1,
    blend: Annotated[
        Path | None, typer.Option(help="Average the weights with this model's, where a run began.")
    ] = None,
    blend_share: Annotated[float, typer.Option(min=0, max=1, help="That model's share.")] = 0.2,
) -> None:
    """Gather trained components into one model, and calibrate its scores on dev data."""
    from ..packaging.assembling import assemble_model

    use_gpu(gpu_id)
    assemble_model(parts, output, corpus, cache, (blend, blend_share) if blend else None)


def evaluate(
    model: Annotated[str, typer.Argument(help="A shipped model's name, or a folder.")] = "base",
    raw: Raw = RAW,
    assets: Assets = ASSETS,
    corpus: Corpus = CORPUS,
    split: Split = "test",
    cache: Cache = None,
    output: Metrics = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score every component of a model."""
    from ..evaluation.benchmarks import evaluate_model

    use_gpu(gpu_id)
    report(evaluate_model(model, raw, assets, corpus, split, cache), output)


def check(
    cases: Annotated[Path, typer.Argument(help="JSON Lines of cases, or mobility-books' folder.")],
    model: ModelName = "base",
    cache: Cache = None,
    output: Metrics = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score a model, from raw text, on cases of order, times, dates or whereabouts."""
    from ..evaluation.cases import check_model

    use_gpu(gpu_id)
    report(check_model(model, cases, cache), output)


def spatial_tables(corpus: Corpus = CORPUS, output: Metrics = None) -> None:
    """Rerun Tables 5 to 7 of Vempala and Blanco on our labels."""
    from ..evaluation.spatial_tables import rerun_tables

    report(rerun_tables(corpus), output)


def label_statistics(raw: Raw = RAW, assets: Assets = ASSETS) -> None:
    """Print the whereabouts labels' counts and agreement."""
    from ..evaluation.label_statistics import describe_labels

    report(describe_labels(raw, assets))


def build_lexicon(
    wordnet: Annotated[Path, typer.Argument(help="A folder of WordNet 3.0's database files.")],
    happenings: Annotated[
        bool, typer.Option("--happenings", help="Print collection/happenings.txt instead.")
    ] = False,
) -> None:
    """Print the package's grammar/nouns.txt, built from WordNet."""
    from ..collection.lexicon import build_happenings
    from ..grammar import wordnet as building

    if happenings:
        print(build_happenings(building.open_wordnet(wordnet), wordnet), end="")
    else:
        print(building.build_lexicon(wordnet), end="")


COMMANDS: list[Callable[..., None]] = [
    fetch,
    convert,
    train,
    convert_places,
    convert_unlabelled,
    teach_excerpts,
    teach_whereabouts,
    complete_whereabouts,
    extract_knowledge,
    compare_students,
    assemble,
    evaluate,
    check,
    spatial_tables,
    label_statistics,
    build_lexicon,
]
