"""Run a model's components on labelled examples."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ..corpora.examples import read_examples
from ..heads.pipe import align
from ..pretrained.loading import pipes_of, unneeded_pipes


def run_heads(nlp: Language, factories: Collection[str], examples: list[Example]) -> dict[str, Any]:
    """Annotate the examples with these heads alone, and score them. No such head, no scores."""
    heads = pipes_of(nlp, factories)
    if not heads:
        return {}
    encoders = pipes_of(nlp, ("temporal_encoder", "transformer"))
    with nlp.select_pipes(enable=[*encoders, *heads]):
        docs = nlp.pipe(example.predicted for example in examples)
        for example, doc in zip(tqdm(examples, ", ".join(heads), mininterval=5), docs, strict=True):
            example.predicted = doc
    pipes: list[Any] = [nlp.get_pipe(name) for name in heads]
    return {key: value for pipe in pipes for key, value in pipe.score(examples).items()}


def named(scores: dict[str, Any], names: dict[str, str], prefix: str = "") -> dict[str, float]:
    return {prefix + name: scores[k] for k, name in names.items() if scores.get(k) is not None}


def unread(nlp: Language, labelled: Doc, given: Collection[str]) -> Doc:
    """Return a labelled Doc's text with its date and its `given` span groups, and no more."""
    doc = nlp.make_doc(labelled.text)
    doc._.document_date = labelled._.document_date
    for key in given:
        spans = (align(span, doc) for span in labelled.spans[key])
        doc.spans[key] = [span for span in spans if span]
    return doc


def reread(
    nlp: Language, path: Path, given: Collection[str], needed: Collection[str]
) -> list[Example]:
    """Run the user's own path on each Doc's text: the base pipeline, and the `needed` factories."""
    examples = read_examples(nlp, path, given)
    with nlp.select_pipes(disable=unneeded_pipes(nlp, needed)):
        for example in tqdm(examples, path.stem, mininterval=5):
            example.predicted = nlp(unread(nlp, example.predicted, given))
    return examples
