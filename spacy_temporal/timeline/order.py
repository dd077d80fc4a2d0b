"""One consistent order of events, from claims about their order and dates that may conflict."""

import bisect
import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Generic, TypeVar

Source = TypeVar("Source")

_NEAR = 12  # How many events away a chain is followed, to see whether it orders a vague pair.


class Constraints(Generic[Source]):
    """Keeps each claim that agrees with those before it, so give it the strongest first.

    Events are numbered in text order. `low` and `high` bound the day on which each starts.
    """

    def __init__(self, n_events: int) -> None:
        self.low, self.high = [-math.inf] * n_events, [math.inf] * n_events
        self.low_source: list[Source | None] = [None] * n_events
        self.high_source: list[Source | None] = [None] * n_events
        self.later: list[list[int]] = [[] for _ in range(n_events)]
        self._earlier: list[list[int]] = [[] for _ in range(n_events)]
        self._vague: defaultdict[int, set[int]] = defaultdict(set)
        self._rank = list(range(n_events))  # An order that agrees with every kept claim.

    def add_date(self, event: int, low: float, high: float, source: Source | None = None) -> bool:
        if max(low, self.low[event]) > min(high, self.high[event]):
            return False
        self._raise_low(event, low, source)
        self._lower_high(event, high, source)
        return True

    def add_vague(self, a: int, b: int) -> None:
        """Refuse from now on any order that would complete a chain between the two."""
        self._vague[a].add(b)
        self._vague[b].add(a)

    def add_order(self, first: int, second: int) -> bool:
        if (
            first == second
            or self.low[first] > self.high[second]
            or self._orders_a_vague_pair(first, second)
            or not self._rerank(first, second)
        ):
            return False
        self.later[first].append(second)
        self._earlier[second].append(first)
        self._raise_low(second, self.low[first], self.low_source[first])
        self._lower_high(first, self.high[second], self.high_source[second])
        return True

    def _orders_a_vague_pair(self, first: int, second: int) -> bool:
        def is_near(event: int) -> bool:
            return min(first, second) - _NEAR <= event <= max(first, second) + _NEAR

        if not self._vague:
            return False
        partners = set().union(*(self._vague[n] for n in _reach(first, self._earlier, is_near)))
        return bool(partners and partners & _reach(second, self.later, is_near))

    def _raise_low(self, event: int, day: float, source: Source | None) -> None:
        for each in _reach(event, self.later, lambda other: self.low[other] < day):
            self.low[each], self.low_source[each] = day, source

    def _lower_high(self, event: int, day: float, source: Source | None) -> None:
        for each in _reach(event, self._earlier, lambda other: self.high[other] > day):
            self.high[each], self.high_source[each] = day, source

    def _rerank(self, first: int, second: int) -> bool:
        """Rank `first` ahead of `second`, unless that closes a cycle (Pearce and Kelly 2007).

        Only the events ranked between the two are visited, so claims between neighbours cost
        the same in a book as in a paragraph.
        """
        rank = self._rank
        if rank[first] < rank[second]:
            return True
        behind = _reach(second, self.later, lambda other: rank[other] <= rank[first])
        if first in behind:
            return False
        ahead = _reach(first, self._earlier, lambda other: rank[other] > rank[second])
        moved = [*sorted(ahead, key=rank.__getitem__), *sorted(behind, key=rank.__getitem__)]
        for event, place in zip(moved, sorted(rank[each] for each in moved), strict=True):
            rank[event] = place
        return True

    def timeline(self) -> list[int]:
        """Return the events, earliest first. An undated one stays near its neighbours."""
        windows = list(enumerate(zip(self.low, self.high, strict=True)))
        # Of two windows that open on one day, the one that is just that day comes first.
        days = {
            n: low + 0.5 * (high > low) for n, (low, high) in windows if math.isfinite(high - low)
        }
        dated, guesses = list(days), []
        for event, (low, _) in windows:
            at = bisect.bisect(dated, event)
            near = ((abs(n - event), days[n]) for n in dated[max(0, at - 1) : at + 1])
            guesses.append(min(near, key=itemgetter(0), default=(0, low))[1])
        return self.sort(guesses, range(len(guesses)))

    def sort(self, days: Sequence[float], place: Sequence[float]) -> list[int]:
        """Order the events by a guess at each one's day and then by `place`, within the claims."""
        bounded = zip(days, self.low, self.high, strict=True)
        guesses = [min(max(day, low), high) for day, low, high in bounded]
        n_waiting = list(map(len, self._earlier))
        ready = sorted((guesses[e], place[e], e) for e, n in enumerate(n_waiting) if not n)
        order = []
        while ready:
            day, _, event = heapq.heappop(ready)
            order.append(event)
            for each in self.later[event]:
                guesses[each] = max(guesses[each], day)
                n_waiting[each] -= 1
                if not n_waiting[each]:
                    heapq.heappush(ready, (guesses[each], place[each], each))
        return order


def _reach(start: int, edges: list[list[int]], passes: Callable[[int], bool]) -> set[int]:
    """Return the events that can be reached from `start` through events that pass."""
    reached, waiting = set(), [start]
    while waiting:
        if (event := waiting.pop()) not in reached and passes(event):
            reached.add(event)
            waiting += edges[event]
    return reached
