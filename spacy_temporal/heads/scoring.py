"""Scores that several tasks share."""

from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Span
from spacy.training import Example


def meet(first: Span, second: Span) -> bool:
    """Say whether two spans share a character. They may be of two tokenisations of one text."""
    return first.start_char < second.end_char and second.start_char < first.end_char


def prf(name: str, score: PRFScore) -> dict[str, float | None]:
    """Return `name_p`, `name_r` and `name_f`, which are None if there was no gold item."""
    values = {"p": score.precision, "r": score.recall, "f": score.fscore}
    return {f"{name}_{key}": v if score.tp + score.fn else None for key, v in values.items()}


def score_spans(examples: Iterable[Example], *, key: str, **_: Any) -> dict[str, float | None]:
    """Score exact character spans, without and with their label, on Docs labelled for `key`."""
    plain, labelled = PRFScore(), PRFScore()
    for example in examples:
        if key in example.reference.spans:
            found, gold = (
                {(span.start_char, span.end_char, span.label_) for span in doc.spans.get(key, ())}
                for doc in (example.predicted, example.reference)
            )
            labelled.score_set(found, gold)
            plain.score_set({item[:2] for item in found}, {item[:2] for item in gold})
    return {**prf(key, plain), **prf(f"{key}_labelled", labelled)}
