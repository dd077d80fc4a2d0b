"""Put the events in the order of their positions, as far as dates and relations allow."""

from ..order import Constraints

_N_SWEEPS = 8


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
