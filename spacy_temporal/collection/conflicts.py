"""Where sources disagree: how a conflict is worded, and two times for one happening."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

from .documents import Account, Telling
from .rows import HAPPENED, Row, stance
from .sources import sources_of
from .windows import STATED, Window, minutes_apart, say_when

Json = dict[str, Any]

_CLOCK_MINUTES = 30  # "At about three" may be that far out.
_MAX_COMPARED = 40


def who_says(accounts: Iterable[Account], names: dict[str, str]) -> str:
    """Return such as `Ana Roos (a.eml) and b.pdf`."""
    voices: dict[str | int, str] = {}
    for account in sorted(accounts, key=lambda each: any(q.is_quoted for q in each.quotations)):
        name, document = names.get(str(account.voice)), str(account.document.id)
        is_named = name and name != "the narrator"
        voices.setdefault(account.voice, f"{name} ({document})" if is_named else document)
    *others, last = [*voices.values()][:4] + [f"{len(voices) - 4} more"] * (len(voices) > 4)
    return f"{', '.join(others)} and {last}" if others else last


def conflict(kind: str, text: str, accounts: Sequence[Account], **ids: list[str]) -> Json:
    lists: Json = {"people": [], "entries": [], "stays": []} | ids
    return {"kind": kind, "text": text, "sources": sources_of(accounts)["sources"], **lists}


def _differ(a: Window, b: Window) -> bool:
    return not a.overlaps(b) or minutes_apart(a, b) > _CLOCK_MINUTES


def _say_time(when: Window) -> str:
    return f"at {when.clock} {say_when(when)}" if when.clock else say_when(when)


def ids_of(*rows: Row) -> dict[str, list[str]]:
    people = {person.id: None for row in rows for person in row.main.people}
    return {"people": list(people), "entries": [row.id for row in rows]}


def _two_times(row: Row, names: dict[str, str]) -> Iterator[Json]:
    timed: dict[Window, list[Telling]] = {}
    for each in row.witnesses:
        if each.is_dated and (each.when.basis == STATED or each.when.clock) and each.when.is_closed:
            timed.setdefault(each.when._replace(basis=None), []).append(each)
    for a, b in combinations(list(timed)[:_MAX_COMPARED], 2):
        if _differ(a, b) and {t.voice for t in timed[a]} != {t.voice for t in timed[b]}:
            sides = [(when, timed[when]) for when in sorted((a, b), key=lambda w: w.order)]
            one, other = (f"{_say_time(w)} according to {who_says(own, names)}" for w, own in sides)
            text = f"\u201c{row.main.text}\u201d is {one}, but {other}."
            yield conflict("time", text, [*timed[a], *timed[b]], **ids_of(row))
            return


def time_conflicts(rows: Iterable[Row], names: dict[str, str]) -> Iterator[Json]:
    for row in rows:
        if len(row.witnesses) > 1 and stance(row.main) == HAPPENED:
            yield from _two_times(row, names)
