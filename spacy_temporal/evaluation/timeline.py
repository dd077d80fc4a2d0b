"""Scores for the order that the `timeline` component infers."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..annotations.storage import (
    EVENTS,
    VAGUE,
    Link,
    get_links,
    set_links,
)
from ..annotations.tasks import factories_for
from ..temprel.scorer import score_relations
from .running import named, reread


def score_order(examples: list[Example]) -> dict[str, float | None]:
    """Score `order`'s answers in place of the classifier's. It replaces the Docs' relations."""
    for example in examples:
        doc = example.predicted
        view = doc._.temporal
        pairs = ((a, b, view.order(a, b)) for a, b, _, _ in get_links(doc, "start"))
        links = [Link(a, b, VAGUE if label == "UNKNOWN" else label) for a, b, label in pairs]
        set_links(doc, "start", links)
    return score_relations(examples, scheme="start")


def timeline_figures(nlp: Language, corpus: Path, split: str) -> dict[str, Any]:
    needed = factories_for(["timeline"])
    examples = reread(nlp, corpus / f"temporal/{split}/matres.spacy", [EVENTS], needed)
    name = {"start_f": "MATRES with gold events, from the timeline, relation F1"}
    return named(score_order(examples), name)
