"""Whereabouts scores. Every labelled pair counts, and one left out of the output is `unk`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.training import Example

from ..annotations.storage import ANCHORS, Answer, Whereabout, get_whereabouts
from ..heads.calibration import calibration_error
from ..heads.scoring import meet
from .questions import INVALID

_UNANSWERED = (Answer("unk"),) * len(ANCHORS)


def match_pairs(example: Example) -> Iterator[tuple[Whereabout, Whereabout | None]]:
    """Yield each gold pair, and the predicted one whose three spans overlap its own."""
    predicted = get_whereabouts(example.predicted)
    for gold in get_whereabouts(example.reference):
        matches = (each for each in predicted if all(map(meet, gold[:3], each[:3])))
        yield gold, next(matches, None)


def f1_by_label(pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
    """Return each gold label's F1, from pairs of a gold and a predicted label."""
    gold, found = Counter(pair[0] for pair in pairs), Counter(pair[1] for pair in pairs)
    right = Counter(label for label, answer in pairs if label == answer)
    return {label: 2 * right[label] / (gold[label] + found[label]) for label in gold}


def weighted_f1(pairs: Sequence[tuple[str, str]]) -> float | None:
    """Return the mean of the labels' F1, weighted by their gold counts, as the paper does."""
    scores = f1_by_label(pairs)
    return sum(scores[gold] for gold, _ in pairs) / len(pairs) if pairs else None


def _share(flags: list[bool]) -> float | None:
    return sum(flags) / len(flags) if flags else None


def score_whereabouts(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """F1 covers the valid pairs' three anchors together. A `yes` for an invalid pair is false."""
    matched = [pair for example in examples for pair in match_pairs(example)]
    answers = [
        pair
        for gold, found in matched
        for pair in zip(gold.answers, found.answers if found else _UNANSWERED, strict=True)
    ]
    valid = [(gold, found) for gold, found in answers if gold.located != INVALID]
    scored = [(f.score, g.located == f.located) for g, f in valid if f.score is not None]
    scores = {
        "coarse_f": weighted_f1([(gold.located, found.located) for gold, found in valid]),
        "fine_f": weighted_f1([(gold.fine_label, found.fine_label) for gold, found in valid]),
        "yes_p": _share([g.located == "yes" for g, f in answers if f.located == "yes"]),
        "yes_r": _share([f.located == "yes" for g, f in answers if g.located == "yes"]),
        "invalid_r": _share([f is None for g, f in matched if g.answers[0].located == INVALID]),
        "ece": calibration_error([score for score, _ in scored], [right for _, right in scored]),
    }
    return {f"whereabouts_{name}": value for name, value in scores.items()}
