"""Tables 5 to 7 of Vempala and Blanco, rerun on our labels of public texts."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy
import spacy
from tqdm import tqdm

from ..annotations.storage import ANCHORS
from ..spatial.paper.features import GROUPS
from ..spatial.paper.svm import SpatialSvms
from ..spatial.questions import QUESTIONS
from ..spatial.scorer import f1_by_label, weighted_f1
from ..spatial.task import collect_labelled
from .whereabouts import read_whereabouts

_FEATURE_SETS = (["basic"], ["basic", "lexical", "heads"], list(GROUPS))
_SPURIOUS = "spurious"

Labeller = Callable[[numpy.ndarray, int], str]  # From one pair's options, and an anchor's index.


def _coarse(options: numpy.ndarray, anchor: int) -> str:
    return QUESTIONS[ANCHORS[anchor]][options[1 + anchor]]


def _fine(options: numpy.ndarray, anchor: int) -> str:
    label = _coarse(options, anchor)
    return QUESTIONS[f"{ANCHORS[anchor]}_for"][options[4 + anchor]] if label == "yes" else label


def _with_spurious(options: numpy.ndarray, anchor: int) -> str:
    return _SPURIOUS if options[0] else _coarse(options, anchor)


def _labels(rows: numpy.ndarray, label: Labeller) -> list[list[str]]:
    return [[label(options, anchor) for options in rows] for anchor in range(len(ANCHORS))]


def _row(gold: list[list[str]], found: list[list[str]]) -> str:
    """Give weighted F1 for each anchor and for all, then F1 for the labels of Tables 5 and 7."""
    by_anchor = [list(zip(*both, strict=True)) for both in zip(gold, found, strict=True)]
    pooled = [pair for pairs in by_anchor for pair in pairs]
    scores = dict(zip((*ANCHORS, "all"), map(weighted_f1, (*by_anchor, pooled)), strict=True))
    by_label = f1_by_label(pooled)
    scores |= {name: by_label[name] for name in ("yes", "no", "unk", _SPURIOUS) if name in by_label}
    return "  ".join(f"{name} {score or 0:.2f}" for name, score in scores.items())


def rerun_tables(corpus: Path) -> dict[str, str]:
    """Tune on the train and dev splits and score on test, as the paper does."""
    nlp = spacy.blank("en")
    train, dev, test = (
        read_whereabouts(nlp, corpus / f"whereabouts/{split}.spacy")
        for split in ("train", "dev", "test")
    )
    seen, seen_targets, documents = collect_labelled([*train, *dev])
    candidates, targets, _ = collect_labelled(test)
    predictions = {}
    for groups in tqdm(_FEATURE_SETS, "Tuning SVMs"):
        svms = SpatialSvms(groups, n_folds=10)
        svms.fit(seen, seen_targets, documents)
        best = [logits.argmax(axis=1) for logits in svms.logits(candidates)]
        predictions[" + ".join(groups)] = numpy.stack(best, axis=1)

    rows = {}
    for table, label in (
        ("5, coarse", _coarse),
        ("6, fine", _fine),
        ("7, spurious", _with_spurious),
    ):
        is_kept = (targets[:, 0] == 0) | (label is _with_spurious)
        was_kept = (seen_targets[:, 0] == 0) | (label is _with_spurious)
        gold = _labels(targets[is_kept], label)
        commonest = [
            Counter(own).most_common(1)[0][0] for own in _labels(seen_targets[was_kept], label)
        ]
        rows[f"Table {table}: majority"] = _row(gold, [[each] * len(gold[0]) for each in commonest])
        for name, predicted in predictions.items():
            rows[f"Table {table}: {name}"] = _row(gold, _labels(predicted[is_kept], label))
    return rows
