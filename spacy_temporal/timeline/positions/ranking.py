"""Put the events in the order of their positions, as far as dates and relations allow."""

from collections import defaultdict

from ..order import Constraints

_N_SWEEPS = 8


def with_days_as_told(positions: list[float], windows: list[tuple[float, float]]) -> list[float]:
    """Give one day's events their positions in the text's order: few labels order a day."""
    days, positions = defaultdict(list), list(positions)
    for event, (low, high) in enumerate(windows):
        if low == high:
            days[low].append(event)
    for events in days.values():
        for event, position in zip(events, sorted(positions[n] for n in events), strict=True):
            positions[event] = position
    return positions


def _reconciled(positions: list[float], precedences: list[tuple[int, int]]) -> list[float]:
    """Where a relation contradicts two positions, let them meet halfway."""
    positions = list(positions)
    for _ in range(_N_SWEEPS):
        for earlier, later in precedences:
            if positions[earlier] > positions[later]:
                positions[earlier] = positions[later] = (positions[earlier] + positions[later]) / 2
    return positions


def rank(
    positions: list[float], windows: list[tuple[float, float]], precedences: list[tuple[int, int]]
) -> list[int]:
    """Return the events, earliest first. The windows and the precedences do not conflict."""
    network = Constraints[None](len(positions))
    for event, window in enumerate(windows):
        network.add_date(event, *window)
    for pair in precedences:
        network.add_order(*pair)
    settled = _reconciled(positions, precedences)
    return network.timeline(sorted(range(len(settled)), key=settled.__getitem__))
