"""Scores for time expressions: exact spans, and TempEval-3's value F1."""

from collections.abc import Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ..annotations.storage import TIMES, get_times
from ..heads.scoring import meet, prf, score_spans


def score_times(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """A value is right if it is that of an overlapping gold span. Each span is matched once."""
    examples = list(examples)
    overlap, value = PRFScore(), PRFScore()
    for example in examples:
        if TIMES not in example.reference.spans:
            continue
        found, gold = get_times(example.predicted), list(example.reference.spans[TIMES])
        n_gold, n_met, n_right = len(gold), 0, 0
        for time in found:
            met = [g for g in gold if meet(g, time)]
            right = [each for each in met if time.kb_id and each.kb_id_ == time.kb_id_]
            if met:
                gold.remove((right or met)[0])
                n_met, n_right = n_met + 1, n_right + bool(right)
        for score, n_true in ((overlap, n_met), (value, n_right)):
            score += PRFScore(tp=n_true, fp=len(found) - n_true, fn=n_gold - n_true)
    exact = score_spans(examples, key=TIMES)
    return exact | prf("times_overlap", overlap) | prf("times_value", value)
