"""The size of the labelled passages, and how well two blind labellings of them agree."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations
from typing import Any

from ..corpora.passages.labels import Anchor, Labels, Passage, Person, Place, Stay


def _is_same(a: Person | Place, b: Person | Place) -> bool:
    """Two labellings mean the same entity if they share half of the fewer mentions."""
    if isinstance(a, Person) and isinstance(b, Person) and (a.is_narrator or b.is_narrator):
        return a.is_narrator == b.is_narrator
    first, second = ({span.end for span in each.mentions} for each in (a, b))
    return bool(first & second) and 2 * len(first & second) >= min(len(first), len(second))


def _pair_up(
    first: Sequence[Any], second: Sequence[Any], is_match: Callable[[Any, Any], bool]
) -> Iterator[tuple[Any, Any]]:
    free = list(second)
    for item in first:
        if (match := next((each for each in free if is_match(item, each)), None)) is not None:
            free.remove(match)
            yield item, match


def _target(anchor: Anchor, labels: Labels) -> Hashable:
    if anchor.target is None:
        return anchor.kind
    lists: dict[str, Sequence[Any]] = {"section": labels.sections, "event": labels.events}
    items = lists.get(anchor.kind, labels.times)
    return anchor.kind == "section", items[anchor.target].start


def _links(labels: Labels) -> set[Hashable]:
    ends = ([span.end for span in person.mentions] for person in labels.people)
    return {pair for each in ends for pair in combinations(each, 2)}


_SETS: dict[str, Callable[[Labels], set[Hashable]]] = {
    "sections, by start and date": lambda x: {(s.start, s.window) for s in x.sections},
    "mentions of people": lambda x: {m.end for each in x.people for m in each.mentions},
    "pairs of mentions of one person": _links,
    "mentions of places": lambda x: {m.end for each in x.places for m in each.mentions},
    "times, by span and value": lambda x: {(t.start, t.end, t.value) for t in x.times},
    "events kept": lambda x: {event.start for event in x.events},
}


def _compare(a: Labels, b: Labels) -> Iterator[tuple[str, int, int]]:
    """Yield each figure's name, with what it adds to its numerator and denominator."""
    for name, items in _SETS.items():
        yield f"F1, {name}", 2 * len(items(a) & items(b)), len(items(a)) + len(items(b))
    for x, y in _pair_up(a.events, b.events, lambda x, y: x.start == y.start):
        yield "same window, events", x.window == y.window, 1
        yield "same anchor, events", _target(x.anchor, a) == _target(y.anchor, b), 1
        yield "same status, events", x.status == y.status, 1
    first, second = ([[x.events[n] for n in entry] for entry in x.entries] for x in (a, b))
    entries = list(
        _pair_up(first, second, lambda x, y: any(e.start == f.start for e in x for f in y))
    )
    yield "F1, entries", 2 * len(entries), len(first) + len(second)
    yield "same window, entries", sum(x[0].window == y[0].window for x, y in entries), len(entries)

    def is_one_stay(x: Stay, y: Stay) -> bool:
        is_one_person = _is_same(a.people[x.person], b.people[y.person])
        is_one_place = _is_same(a.places[x.place], b.places[y.place])
        return is_one_person and is_one_place and x.is_absence == y.is_absence

    stays = list(_pair_up(a.stays, b.stays, is_one_stay))
    yield "F1, stays", 2 * len(stays), len(a.stays) + len(b.stays)
    yield "same window, stays", sum(x.window == y.window for x, y in stays), len(stays)
    n_main = sum(stay.is_main for stay in (*a.stays, *b.stays))
    yield "main stays that the other has", sum(x.is_main + y.is_main for x, y in stays), n_main


def passage_statistics(passages: Sequence[Passage]) -> dict[str, Any]:
    sizes: Counter[str] = Counter()
    agreed: Counter[str] = Counter()
    compared: Counter[str] = Counter()
    for passage in passages:
        part = "invented" if passage.is_invented else passage.split
        sizes.update({f"{part} passages": 1, f"{part} words": len(passage.text.split())})
        sizes.update({f"{part} {key}": len(items) for key, items in vars(passage.labels).items()})
        if passage.second_labels:
            sizes["passages labelled twice"] += 1
            for name, numerator, denominator in _compare(passage.labels, passage.second_labels):
                agreed[name] += numerator
                compared[name] += denominator
    shares = {name: round(100 * agreed[name] / n, 1) for name, n in compared.items() if n}
    return dict(sorted(sizes.items())) | shares
