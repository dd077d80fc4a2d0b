"""Temperature scaling (Guo et al. 2017), and how far scores are from the truth."""

from collections.abc import Sequence

import numpy
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax


def fit_temperature(logits: numpy.ndarray, targets: numpy.ndarray) -> float:
    """Return the divisor of the logits under which the targets are likeliest.

    Rows with a negative target are skipped.
    """
    logits, targets = logits[targets >= 0], targets[targets >= 0]
    if not len(targets):
        return 1.0

    def loss(log_temperature: float) -> float:
        scaled = log_softmax(logits / numpy.exp(log_temperature), axis=1)
        return float(-scaled[numpy.arange(len(targets)), targets].mean())

    return round(float(numpy.exp(minimize_scalar(loss, bounds=(-3, 3), method="bounded").x)), 4)


def calibration_error(scores: Sequence[float], is_right: Sequence[bool]) -> float | None:
    """Return the expected calibration error, over ten bins of equal width."""
    if not scores:
        return None
    bins = numpy.minimum(numpy.array(scores) * 10, 9).astype(int)
    gaps = numpy.bincount(bins, weights=numpy.array(scores) - numpy.array(is_right))
    return float(numpy.abs(gaps).sum() / len(scores))
