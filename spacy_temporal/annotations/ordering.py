"""What a stored timeline says of any two events."""

import math
from collections.abc import Iterable, Mapping

from .results import Event


class Ordering:
    """`gaps` says how far each event lies past the one before, where 1 is enough to order them."""

    def __init__(
        self,
        timeline: list[Event],
        precedences: Iterable[tuple[Event, Event]],
        gaps: Mapping[str, float | None],
    ) -> None:
        # With no gap, as where two Docs were joined, a new stretch starts.
        self._positions: dict[str, tuple[int, float]] = {}
        stretch, position = 0, 0.0
        for event in timeline:
            gap = gaps[event.id]
            stretch, position = stretch + (gap is None), position + (gap or 0.0)
            self._positions[event.id] = stretch, position
        self._rank = {event.id: rank for rank, event in enumerate(timeline)}
        self._later: list[list[int]] = [[] for _ in timeline]
        for earlier, later in precedences:
            self._later[self._rank[earlier.id]].append(self._rank[later.id])
        # Bounds passed along every relation, so that a chain may mix relations and dates.
        self._low = [
            e.when.earliest.toordinal() if e.when.earliest else -math.inf for e in timeline
        ]
        self._high = [e.when.latest.toordinal() if e.when.latest else math.inf for e in timeline]
        edges = [(first, second) for first, own in enumerate(self._later) for second in own]
        for first, second in edges:
            self._low[second] = max(self._low[second], self._low[first])
        for first, second in reversed(edges):
            self._high[first] = min(self._high[first], self._high[second])

    def precedes(self, a: Event, b: Event) -> bool:
        start, goal = self._rank.get(a.id), self._rank.get(b.id)
        if start is None or goal is None or start >= goal:
            return False
        if self._high[start] < self._low[goal]:
            return True
        seen, waiting = {start}, [start]
        while waiting and goal not in seen:
            new = {each for each in self._later[waiting.pop()] if each <= goal} - seen
            seen |= new
            waiting += new
        return goal in seen

    def likely_precedes(self, a: Event, b: Event) -> bool:
        first, second = self._positions.get(a.id), self._positions.get(b.id)
        return bool(first and second and first[0] == second[0] and second[1] - first[1] > 0.999)
