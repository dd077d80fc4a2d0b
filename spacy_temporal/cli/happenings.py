"""The commands that fit and score how `collect` joins happenings."""

from collections.abc import Callable
from typing import Annotated

import typer

from ..devices import use_gpu
from .options import RAW, Cache, GpuId, Metrics, Raw, Split, report


def fit_happenings(raw: Raw = RAW, output: Metrics = None) -> None:
    """Fit the package's collection/weights.json on ECB+'s training topics."""
    from ..corpora.ecb import read_articles
    from ..training.happenings import fit_weights

    report(fit_weights(read_articles(raw, "train")), output)


def evaluate_happenings(
    model: Annotated[str | None, typer.Argument(help="Also score this model on raw text.")] = None,
    raw: Raw = RAW,
    split: Split = "test",
    cache: Cache = None,
    output: Metrics = None,
    gpu_id: GpuId = -1,
) -> None:
    """Score the joining of happenings across documents on ECB+, beside joining by lemma."""
    from ..corpora.ecb import read_articles
    from ..encoder.pipe import cache_states
    from ..evaluation import happenings
    from ..pretrained.english import load_english
    from ..pretrained.loading import load

    use_gpu(gpu_id)
    articles = read_articles(raw, split)
    figures = happenings.given_figures(articles) | happenings.lemma_figures(
        load_english(), articles
    )
    if model:
        figures |= happenings.raw_figures(
            cache_states(load(model, only=["entries"]), cache), articles
        )
    report(figures, output)


COMMANDS: list[Callable[..., None]] = [fit_happenings, evaluate_happenings]
