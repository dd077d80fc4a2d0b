"""From beliefs about windows to the one window that it is best to give."""

from typing import NamedTuple

import numpy
import torch
from torch import Tensor

from .options import N_SLOTS

_N_RIVALS = 40
_GUESS_DAYS, _GUESS_SHARE = 366, 0.15
_OPEN_DAYS = 40_000  # The width that an open window counts as.


class Stakes(NamedTuple):
    """A window earns 1 if it is the reader's own, and less the more their widths differ."""

    narrow: float  # The least that it earns if it lies within the reader's.
    wide: float  # The most that it earns if it only meets it.
    wrong: float  # What it costs if it misses that altogether.


class Decisions(NamedTuple):
    firsts: list[int]  # Slots.
    lasts: list[int]
    scores: list[float]  # The belief that the window meets the reader's.


def decide(windows: Tensor, days: numpy.ndarray, stakes: Stakes) -> Decisions:
    """Choose the window of the highest expected worth, among the likeliest and their union."""
    beliefs, pairs = windows.softmax(dim=1).cpu().topk(_N_RIVALS, dim=1)
    ordinals = torch.as_tensor(days)
    firsts, lasts = pairs // N_SLOTS, pairs % N_SLOTS
    low, high = ordinals[..., 0].gather(1, firsts), ordinals[..., 1].gather(1, lasts)
    is_possible = beliefs > 0
    widest = low.cummin(1).indices, high.cummax(1).indices
    nothing = torch.zeros_like(firsts[:, :1])
    firsts = torch.cat([firsts, firsts.gather(1, widest[0]), nothing], dim=1)
    lasts = torch.cat([lasts, lasts.gather(1, widest[1]), nothing], dim=1)
    is_possible = torch.cat([is_possible, is_possible, nothing == 0], dim=1)
    start, end = ordinals[..., 0].gather(1, firsts), ordinals[..., 1].gather(1, lasts)
    start, end, low, high = start[..., None], end[..., None], low[:, None], high[:, None]
    is_within, is_apart = (low <= start) & (end <= high), (end < low) | (high < start)
    own, theirs = (
        (last - first).clamp(0, _OPEN_DAYS).add(2).log()
        for first, last in ((start, end), (low, high))
    )
    shared = (end.minimum(high) - start.maximum(low)).clamp(0, _OPEN_DAYS).add(2).log()
    likeness = shared / own.maximum(theirs)
    is_within = is_within & (high - low < _OPEN_DAYS)  # An open window is no licence to guess.
    worth = torch.where(
        is_within, stakes.narrow + (1 - stakes.narrow) * likeness, stakes.wide * likeness.sqrt()
    )
    # Where a reader leaves the past open, a narrow window is a guess, and most likely a wrong one.
    is_guess = (low < 0) & (end - start <= _GUESS_DAYS)
    worth = torch.where(is_guess, -_GUESS_SHARE * stakes.wrong, worth)
    worth = torch.where(is_apart, -stakes.wrong, worth)
    beliefs = beliefs / beliefs.sum(dim=1, keepdim=True)
    expected = (worth * beliefs[:, None]).sum(dim=2).masked_fill(~is_possible, -torch.inf)
    best = expected.argmax(dim=1, keepdim=True)
    scores = 1 - (is_apart * beliefs[:, None]).sum(dim=2)
    return Decisions(*(each.gather(1, best)[:, 0].tolist() for each in (firsts, lasts, scores)))
