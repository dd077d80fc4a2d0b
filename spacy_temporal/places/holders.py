"""Which place lies within which."""

from collections import Counter

from .gazetteer.entries import kilometres
from .homonyms import NEAR_KM, Choice
from .mentions import Mention

_SMALL_KM = 50
_TRUST_IN_HOLDER = 0.85


def _may_hold(outer: Choice | None, inner: Choice | None) -> bool:
    if not (outer and inner):
        return True
    a, b = outer.entry, inner.entry
    is_near = kilometres(a.lat, a.lon, b.lat, b.lon) < a.radius_km + NEAR_KM / 8
    is_larger = (a.radius_km, a.population) > (b.radius_km, b.population)
    return a.holds(b) or (not a.code and bool(is_near) and is_larger)


def find_holders(groups: list[list[Mention]], choices: list[Choice | None]) -> list[int | None]:
    """Return each place's smallest holder, by the text's word or else the gazetteer's."""
    number = {mention: n for n, group in enumerate(groups) for mention in group}
    entries = {n: choice.entry for n, choice in enumerate(choices) if choice}
    coded = {entry.code: n for n, entry in entries.items() if entry.code}
    round_ones = [n for n, e in entries.items() if e.kind == "region" and not e.code and e.country]
    holders: list[int | None] = [None] * len(groups)

    def is_above(n: int, other: int | None) -> bool:
        return other is not None and (other == n or is_above(n, holders[other]))

    for n, group in enumerate(groups):
        votes = Counter(number[each.holder] for each in group if each.holder in number)
        options = [m for m, _ in votes.most_common() if _may_hold(choices[m], choices[n])]
        if entry := entries.get(n):
            options += (coded[code] for code in entry.inside.split() if code in coded)
            options += (m for m in round_ones if entries[m].holds(entry))
            options.sort(key=lambda m: entries[m].radius_km if m in entries else float("inf"))
        holders[n] = next((m for m in options if not is_above(n, m)), None)
    return holders


def borrow_position(name: str, holder: Choice | None) -> Choice | None:
    """Put an unlisted place at the town or the small region that holds it."""
    if holder is None or holder.entry.radius_km > _SMALL_KM:
        return None
    return Choice(holder.entry._replace(name=name, kind="other"), _TRUST_IN_HOLDER * holder.score)
