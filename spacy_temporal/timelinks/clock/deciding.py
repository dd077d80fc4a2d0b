"""From beliefs about windows to the one window that it is best to give."""

from typing import NamedTuple

import numpy
from torch import Tensor

from .options import N_SLOTS

_N_RIVALS, _TIE = 28, 1e-5
_GUESS_DAYS, _GUESS_SHARE = 366, 0.15
_OPEN_DAYS = 40_000  # The width that an open window counts as.
_SIZES = numpy.log(numpy.arange(_OPEN_DAYS + 1, dtype=numpy.float32) + 2)


class Stakes(NamedTuple):
    """A window earns 1 if it is the reader's own, and less the more their widths differ."""

    narrow: float  # The least that it earns if it lies within the reader's.
    wide: float  # The most that it earns if it only meets it.
    wrong: float  # What it costs if it misses that altogether.


class Decisions(NamedTuple):
    firsts: list[int]  # Slots.
    lasts: list[int]
    scores: list[float]  # The belief that the window meets the reader's.


def _leaders(days: numpy.ndarray) -> numpy.ndarray:
    """Return, for each column, which of those up to it holds the greatest."""
    is_record = days == numpy.maximum.accumulate(days, axis=1)
    return numpy.maximum.accumulate(is_record * numpy.arange(days.shape[1]), axis=1)


def _size(n_days: numpy.ndarray) -> numpy.ndarray:
    return _SIZES.take(n_days, mode="clip")


def decide(windows: Tensor, days: numpy.ndarray, stakes: Stakes) -> Decisions:
    """Choose the window of the highest expected worth, among the likeliest and their unions."""
    logits, pairs = (each.numpy() for each in windows.topk(_N_RIVALS, dim=1))
    beliefs = numpy.exp(logits - logits[:, :1])
    beliefs /= beliefs.sum(axis=1, keepdims=True)
    rows, days = numpy.arange(len(days))[:, None], days.astype(numpy.int32)
    firsts, lasts = numpy.divmod(pairs, N_SLOTS)
    low, high = days[rows, firsts, 0], days[rows, lasts, 1]
    nothing = numpy.zeros_like(rows)
    firsts = numpy.hstack([firsts, firsts[rows, _leaders(-low)], nothing])
    lasts = numpy.hstack([lasts, lasts[rows, _leaders(high)], nothing])
    is_possible = numpy.hstack([beliefs > 0, beliefs > 0, nothing == 0])
    start, end = days[rows, firsts, :1], days[rows, lasts, 1:]
    low, high = low[:, None], high[:, None]
    n_shared = numpy.minimum(end, high) - numpy.maximum(start, low)
    likeness = _size(n_shared) / numpy.maximum(_size(end - start), _size(high - low))
    # An open window is no licence to guess.
    is_within = (n_shared == end - start) & (high - low < _OPEN_DAYS)
    worth = numpy.where(
        is_within, stakes.narrow + (1 - stakes.narrow) * likeness, stakes.wide * likeness**0.5
    )
    # Where a reader leaves the past open, a narrow window is a guess, and most likely a wrong one.
    worth[(low < 0) & (end - start <= _GUESS_DAYS)] = -_GUESS_SHARE * stakes.wrong
    worth[n_shared < 0] = -stakes.wrong
    expected, scores = ((each @ beliefs[..., None])[..., 0] for each in (worth, n_shared >= 0))
    expected = numpy.where(is_possible, expected, -numpy.inf)
    # Windows that are open at one end often tie. The likeliest wins, whatever the rounding.
    best = (expected >= expected.max(axis=1, keepdims=True) - _TIE).argmax(axis=1)
    return Decisions(*(each[rows[:, 0], best].tolist() for each in (firsts, lasts, scores)))
