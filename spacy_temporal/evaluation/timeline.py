"""Scores for the order that the `timeline` component infers."""

from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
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
from ..corpora.biographies import read_biographies
from ..corpora.distant import orders_by_rank, orders_in, read_tddiscourse, timebank_document
from ..corpora.examples import make_dated_doc, make_example
from ..corpora.passages import read_passages
from ..corpora.ranks import RANKS, RankedText, ranked_news, ranked_passages
from ..pretrained.loading import OUR_FACTORIES, pipes_of, unneeded_pipes
from ..temprel.scorer import score_relations
from ..timeline.positions.scorer import ORDERS, judge_orders
from .running import named, reread, unread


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


def distant_figures(nlp: Language, raw: Path, corpus: Path, split: str) -> dict[str, Any]:
    """Score `order` on TDDiscourse's BEFORE and AFTER pairs. UNKNOWN is wrong."""
    path = corpus / f"temporal/{split}/tbdense.spacy"
    distant = read_tddiscourse(raw)
    is_right: list[bool] = []
    is_in_text_order: list[bool] = []
    for example in reread(nlp, path, [EVENTS], factories_for(["timeline"])):
        name = example.reference._.document_id
        links = orders_in(example.reference, timebank_document(raw, name), distant[name])
        set_links(example.reference, ORDERS, links)
        is_right += judge_orders(example)
        is_in_text_order += (link.label == "BEFORE" for link in links)
    return {
        "TDDiscourse with gold events, from the timeline, accuracy": fmean(is_right),
        "TDDiscourse, baseline: the text's order, accuracy": fmean(is_in_text_order),
    }


def _ranked_figures(nlp: Language, texts: Iterable[RankedText], name: str) -> dict[str, Any]:
    is_right: dict[str, list[bool]] = {"BEFORE": [], "AFTER": []}
    for text in texts:
        view = nlp(make_dated_doc(nlp, text))._.temporal
        for a, b, label, _ in orders_by_rank(view.doc, text):
            is_right[label].append(view.order(a, b) == label)
    told, turned = is_right.values()
    groups = {
        "accuracy": told + turned,
        "pairs that are told out of order, accuracy": turned,
        "baseline: the text's order, accuracy": [True] * len(told) + [False] * len(turned),
    }
    return {f"{name}, {figure}": fmean(group) for figure, group in groups.items() if group}


def ranked_order_figures(nlp: Language, raw: Path, assets: Path, split: str) -> dict[str, Any]:
    """Score `order` from raw text, on the ranked events that are found. UNKNOWN is wrong."""
    passages = ranked_passages(assets / RANKS, read_passages(raw, assets, split))
    with nlp.select_pipes(disable=unneeded_pipes(nlp, factories_for(["timeline"]))):
        figures = _ranked_figures(nlp, passages, "Passages' order")
        return figures | _ranked_figures(nlp, ranked_news(raw, assets, split), "Wikinews order")


def biography_order_figures(nlp: Language, raw: Path, labels: Path) -> dict[str, Any]:
    with nlp.select_pipes(disable=pipes_of(nlp, OUR_FACTORIES)):
        examples = [make_example(doc, [EVENTS]) for doc in read_biographies(labels, raw, nlp)]
    with nlp.select_pipes(disable=unneeded_pipes(nlp, factories_for(["timeline"]))):
        for example in examples:
            example.predicted = nlp(unread(nlp, example.predicted, [EVENTS]))
    name = {"start_f": "Biographies, events given, from the timeline, relation F1"}
    return named(score_order(examples), name)
