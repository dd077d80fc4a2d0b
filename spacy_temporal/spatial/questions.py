"""A pair's label as seven small questions, which every classifier answers."""

from collections.abc import Sequence

import numpy
from scipy.special import softmax

from ..annotations.storage import ANCHORS, Answer
from ..errors import TemporalError

INVALID = "inv"
NOT_ASKED = -100  # No option's index, so training and calibration skip it.

_LOCATED = ("yes", "no", "unk")
_UNITS = ("secs", "mins", "hours", "days", "weeks", "months", "years", "inf")
QUESTIONS: dict[str, tuple[str, ...]] = {
    "valid": ("valid", INVALID),
    **dict.fromkeys(ANCHORS, _LOCATED),
    "before_for": _UNITS,
    "during_for": ("entire", "some"),
    "after_for": _UNITS,
}
N_OPTIONS = [len(options) for options in QUESTIONS.values()]


def to_targets(answers: Sequence[Answer]) -> list[int]:
    """Return the index of the right option for each question."""
    if answers[0].located == INVALID:
        return [1, *[NOT_ASKED] * (len(QUESTIONS) - 1)]
    for anchor, answer in zip(ANCHORS, answers, strict=True):
        durations = QUESTIONS[f"{anchor}_for"]
        allowed = [*_LOCATED, *(f"yes:{duration}" for duration in durations)]
        if answer.fine_label not in allowed:
            raise TemporalError(
                f"'{answer.fine_label}' is no label for {anchor}. Use one of: {', '.join(allowed)}."
            )
    located = [_LOCATED.index(answer.located) for answer in answers]
    lengths = [
        QUESTIONS[f"{anchor}_for"].index(answer.duration) if answer.duration else NOT_ASKED
        for anchor, answer in zip(ANCHORS, answers, strict=True)
    ]
    return [0, *located, *lengths]


def to_beliefs(logits: Sequence[numpy.ndarray]) -> dict[str, numpy.ndarray]:
    """Return each question's probabilities, from its (n_pairs, n_options) logits."""
    return {name: softmax(own, axis=1) for name, own in zip(QUESTIONS, logits, strict=True)}


def spread_targets(targets: Sequence[Sequence[int]]) -> numpy.ndarray:
    """Return (n_pairs, all questions' options), with 1 for each right option."""
    columns = numpy.array(targets, dtype=int).reshape(-1, len(QUESTIONS)).T
    sizes = map(len, QUESTIONS.values())
    parts = [own[:, None] == numpy.arange(n) for own, n in zip(columns, sizes, strict=True)]
    return numpy.hstack(parts, dtype="float32")


def spread_beliefs(beliefs: dict[str, numpy.ndarray]) -> numpy.ndarray:
    """Do the same for a teacher's probabilities. A question counts as far as it would be asked."""
    valid = beliefs["valid"][:, :1]
    asked = {"valid": 1.0, **dict.fromkeys(ANCHORS, valid)}
    asked |= {f"{anchor}_for": valid * beliefs[anchor][:, :1] for anchor in ANCHORS}
    return numpy.hstack([asked[each] * beliefs[each] for each in QUESTIONS], dtype="float32")


def to_answers(
    beliefs: dict[str, numpy.ndarray], yes_threshold: float, is_denied: bool
) -> tuple[Answer, ...]:
    """Read answers from one pair's probabilities. A `yes` under the threshold becomes `unk`.

    So does a move, if the entity's own verb `is_denied`.
    """
    answers, at_first = [], _LOCATED[beliefs["before"].argmax()]
    for anchor in ANCHORS:
        probabilities = beliefs[anchor]
        located = _LOCATED[probabilities.argmax()]
        is_weak = located == "yes" and probabilities[0] < yes_threshold
        if is_weak or (is_denied and {at_first, located} == {"yes", "no"}):
            located = "unk"
        question = f"{anchor}_for"
        duration = QUESTIONS[question][beliefs[question].argmax()] if located == "yes" else None
        answers.append(Answer(located, duration, float(probabilities[_LOCATED.index(located)])))
    return tuple(answers)
