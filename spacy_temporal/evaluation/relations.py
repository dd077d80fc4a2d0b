"""Scores for events, time expressions and relations."""

from pathlib import Path
from typing import Any

from spacy.language import Language

from ..annotations.storage import (
    EVENTS,
    VAGUE,
    get_links,
)
from ..corpora.biographies import read_biographies
from ..corpora.examples import make_example, read_examples
from ..heads.calibration import calibration_error
from ..heads.scoring import score_spans
from ..pretrained.loading import OUR_FACTORIES, pipes_of
from ..temprel.scorer import answer_gold_pairs, score_relations
from ..timex.scorer import score_times
from .running import named, reread, run_heads

TEMPORAL = ("event_detector", "timex", "temprel")

_SCORE_FLOORS = (0.5, 0.7, 0.9)

RAW_PLATINUM = {
    "events_f": "Events, exact span F1",
    "events_labelled_f": "Events, exact span and class F1",
    "times_f": "Time expressions, exact span F1",
    "times_overlap_f": "Time expressions, overlapping span F1",
    "times_value_f": "Time expressions, overlapping span and value F1",
    "start_f": "MATRES from raw text, relation F1",
}

_RELATIONS = {"f": "relation F1", "accuracy": "accuracy"}


def relation_figures(nlp: Language, path: Path, scheme: str, prefix: str) -> dict[str, Any]:
    examples = read_examples(nlp, path, [EVENTS])
    names = {f"{scheme}_{key}": name for key, name in _RELATIONS.items()}
    figures: dict[str, Any] = named(run_heads(nlp, ["temprel"], examples), names, prefix)
    answers = [answer for example in examples for answer in answer_gold_pairs(example, scheme)]
    scored = [(score, gold == found, found) for gold, found, score in answers if score is not None]
    if figures and scored:
        scores, is_right, _ = zip(*scored, strict=True)
        figures[f"{prefix}calibration error"] = calibration_error(scores, is_right)
        for floor in _SCORE_FLOORS:
            if kept := [ok for score, ok, found in scored if score >= floor and found != VAGUE]:
                figures[f"{prefix}score >= {floor}, precision"] = sum(kept) / len(kept)
                figures[f"{prefix}score >= {floor}, coverage"] = len(kept) / len(answers)
    return figures


def temporal_figures(nlp: Language, corpus: Path, split: str) -> dict[str, Any]:
    matres, tbdense = (corpus / f"temporal/{split}/{name}.spacy" for name in ("matres", "tbdense"))
    examples = reread(nlp, matres, [], (*TEMPORAL, "time_anchors"))
    scores = score_spans(examples, key=EVENTS) | score_times(examples)
    figures: dict[str, Any] = named(
        scores | score_relations(examples, scheme="start"), RAW_PLATINUM
    )
    figures |= relation_figures(nlp, matres, "start", "MATRES with gold events, ")
    return figures | relation_figures(nlp, tbdense, "interval", "TB-Dense with gold events, ")


def biography_figures(nlp: Language, raw: Path, labels: Path) -> dict[str, Any]:
    with nlp.select_pipes(disable=pipes_of(nlp, OUR_FACTORIES)):
        examples = [make_example(doc, [EVENTS]) for doc in read_biographies(labels, raw, nlp)]
    names = {f"start_{key}": name for key, name in _RELATIONS.items()}
    figures = named(run_heads(nlp, ["temprel"], examples), names, "Biographies, events given, ")
    gold = [link.label for each in examples for link in get_links(each.reference, "start")]
    baseline = 2 * gold.count("BEFORE") / (2 * len(gold) - gold.count(VAGUE))
    return figures | {"Biographies, baseline: the text's order, relation F1": baseline}
