"""The command that prepares the corpora for `people`."""

from collections.abc import Callable
from typing import Annotated

import typer

from .options import ASSETS, CORPUS, RAW, Assets, Corpus, Raw, report

Sizes = tuple[int, int, int]


def convert_people(
    litbank: Annotated[
        Sizes, typer.Option(help="How many train, dev and test samples. It has 80, 10 and 10.")
    ] = (80, 10, 10),
    gap: Annotated[
        Sizes, typer.Option(help="How many train, dev and test pronouns. It has 2000, 454, 2000.")
    ] = (800, 150, 400),
    raw: Raw = RAW,
    assets: Assets = ASSETS,
    corpus: Corpus = CORPUS,
) -> None:
    """Convert GUM, LitBank, GAP and the labelled passages to DocBins of who is who."""
    from ..corpora import people
    from ..corpora.docbins import write_docs
    from ..pretrained.english import load_english

    counts = {}
    for name, docs in people.convert_people(load_english(), raw, assets, litbank, gap):
        write_docs(corpus / f"people/{name}.spacy", docs)
        counts[f"Documents, {name}"] = len(docs)
    report(counts, corpus / "people/counts.json")


COMMANDS: list[Callable[..., None]] = [convert_people]
