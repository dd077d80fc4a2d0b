"""Put the events in the order of their positions, as far as dates and relations allow."""

import heapq
from collections.abc import Iterable
from itertools import accumulate, pairwise

from ..order import Constraints

_N_SWEEPS = 8
_TOSS_UP = 0.5  # In log-odds. Neighbours in the text keep its order unless the head is surer.


def _reconciled(positions: list[float], precedences: list[tuple[int, int]]) -> list[float]:
    """Where a relation contradicts two positions, let them meet halfway."""
    positions = list(positions)
    for _ in range(_N_SWEEPS):
        for earlier, later in precedences:
            if positions[earlier] > positions[later]:
                positions[earlier] = positions[later] = (positions[earlier] + positions[later]) / 2
    return positions


def _rising_days(windows: Iterable[tuple[float, float]]) -> list[float]:
    """Return days that never fall, and lie as near to their windows as can be.

    This is isotonic regression by absolute distance, so one stray date moves no other event.
    """
    bends: list[float] = []  # Where the cost changes slope, negated for the heap.
    best = []
    for low, high in windows:
        heapq.heappush(bends, -low)
        heapq.heappushpop(bends, -high)
        best.append(-bends[0])
    return list(accumulate(reversed(best), min))[::-1]


def rank(
    positions: list[float], windows: list[tuple[float, float]], precedences: list[tuple[int, int]]
) -> list[int]:
    """Return the events, earliest first. The windows and the precedences do not conflict."""
    network = Constraints[None](len(positions))
    for event, window in enumerate(windows):
        network.add_date(event, *window)
    for pair in precedences:
        network.add_order(*pair)
    told = [(n, n + 1) for n, (a, b) in enumerate(pairwise(positions)) if 0 < a - b < _TOSS_UP]
    settled = _reconciled(positions, [*told, *precedences])
    likely = sorted(range(len(settled)), key=settled.__getitem__)
    days = _rising_days((network.low[event], network.high[event]) for event in likely)
    return network.sort([day for _, day in sorted(zip(likely, days, strict=True))], settled)
