"""One order of events, from pairwise relations that may contradict each other."""

import heapq
from collections.abc import Iterable

Precedence = tuple[int, int, float]  # The earlier event, the later one, and the score.


def order_events(n_events: int, claims: Iterable[Precedence]) -> dict[int, list[int]]:
    """Return the events, earliest first, each with the events that it directly follows.

    The surest claims are taken first, and one that would close a cycle is dropped. Where nothing
    is claimed, the events stay in the order of their numbers.
    """
    # Bit sets: all that is known to be earlier, and later, than each event.
    earlier, later = [0] * n_events, [0] * n_events
    parents: list[list[int]] = [[] for _ in range(n_events)]
    for first, second, _ in sorted(claims, key=lambda claim: -claim[2]):
        if first == second or (earlier[first] | later[first]) >> second & 1:
            continue
        parents[second].append(first)
        above, below = earlier[first] | 1 << first, later[second] | 1 << second
        for sets, members, added in (
            (later, above & ~earlier[second], below),
            (earlier, below & ~later[first], above),
        ):
            while members:
                event = members.bit_length() - 1
                sets[event] |= added
                members ^= 1 << event

    children: list[list[int]] = [[] for _ in range(n_events)]
    for event, own in enumerate(parents):
        for parent in own:
            children[parent].append(event)
    n_waiting = [len(own) for own in parents]
    ready = [event for event in range(n_events) if not n_waiting[event]]
    order = {}
    while ready:
        event = heapq.heappop(ready)
        order[event] = sorted(p for p in parents[event] if not later[p] & earlier[event])
        for child in children[event]:
            n_waiting[child] -= 1
            if not n_waiting[child]:
                heapq.heappush(ready, child)
    return order
