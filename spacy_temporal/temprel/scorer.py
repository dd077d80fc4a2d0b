"""Relation scores. Every gold pair counts, and one that got no relation is answered VAGUE."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Span
from spacy.training import Example

from ..annotations.storage import VAGUE, get_events, get_links
from ..heads.pipe import align


def answer_gold_pairs(example: Example, scheme: str) -> Iterator[tuple[str, str, float | None]]:
    """Yield the gold label, the predicted label and its score, for each gold pair.

    A gold event is matched with the predicted event on the same tokens, or else one that overlaps.
    """
    doc = example.predicted
    events = get_events(doc)
    exact = {(event.start, event.end) for event in events}
    covering = {token.i: (event.start, event.end) for event in events for token in event}
    predicted = {
        ((link.source.start, link.source.end), (link.target.start, link.target.end)): link
        for link in get_links(doc, scheme)
    }

    def match(gold: Span) -> Any:
        if (span := align(gold, doc)) is None:
            return None
        if (span.start, span.end) in exact:
            return span.start, span.end
        return next((covering[token.i] for token in span if token.i in covering), None)

    for gold in get_links(example.reference, scheme):
        link = predicted.get((match(gold.source), match(gold.target)))
        yield (gold.label, link.label, link.score) if link else (gold.label, VAGUE, None)


def score_relations(
    examples: Iterable[Example], *, scheme: str, **_: Any
) -> dict[str, float | None]:
    """Return accuracy, where VAGUE is a class, and relation P, R and F1, where it is no answer."""
    answers = [pair[:2] for example in examples for pair in answer_gold_pairs(example, scheme)]
    if not answers:
        return {f"{scheme}_{name}": None for name in ("accuracy", "p", "r", "f")}
    n_right = sum(gold == found != VAGUE for gold, found in answers)
    n_found = sum(found != VAGUE for _, found in answers)
    n_gold = sum(gold != VAGUE for gold, _ in answers)
    return {
        f"{scheme}_accuracy": sum(gold == found for gold, found in answers) / len(answers),
        f"{scheme}_p": n_right / max(n_found, 1),
        f"{scheme}_r": n_right / max(n_gold, 1),
        f"{scheme}_f": 2 * n_right / max(n_found + n_gold, 1),
    }
