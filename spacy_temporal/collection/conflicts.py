"""Where sources disagree: on the time of a happening, or on whether it happened."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

from .documents import Account, Telling
from .rows import HAPPENED, NEGATED, Row, is_denied, stance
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
    *others, last = [*voices.values()][:3] + [f"{len(voices) - 3} more"] * (len(voices) > 3)
    return f"{', '.join(others)} and {last}" if others else last


def conflict(kind: str, text: str, accounts: Sequence[Account], **ids: list[str]) -> Json:
    lists = {"people": [], "entries": [], "stays": []} | ids
    return {"kind": kind, "text": text, "sources": sources_of(accounts)["sources"], **lists}


def _differ(a: Window, b: Window) -> bool:
    return not a.overlaps(b) or minutes_apart(a, b) > _CLOCK_MINUTES


def _say_time(when: Window) -> str:
    return f"at {when.clock} {say_when(when)}" if when.clock else say_when(when)


def _ids(*rows: Row) -> dict[str, list[str]]:
    people = {person.id: None for row in rows for person in row.main.people}
    return {"people": list(people), "entries": [row.id for row in rows]}


def _two_times(row: Row, names: dict[str, str]) -> Iterator[Json]:
    timed: dict[Window, list[Telling]] = {}
    for each in row.witnesses:
        if each.when.is_firm and (each.when.basis == STATED or each.when.clock):
            timed.setdefault(each.when._replace(basis=None), []).append(each)
    for a, b in combinations(list(timed)[:_MAX_COMPARED], 2):
        if _differ(a, b) and {t.voice for t in timed[a]} != {t.voice for t in timed[b]}:
            sides = [(when, timed[when]) for when in sorted((a, b), key=lambda w: w.order)]
            one, other = (f"{_say_time(w)} according to {who_says(own, names)}" for w, own in sides)
            text = f"\u201c{row.main.text}\u201d is {one}, but {other}."
            yield conflict("time", text, [*timed[a], *timed[b]], **_ids(row))
            return


def _denial(rows: Sequence[Row], names: dict[str, str]) -> Iterator[Json]:
    """What has not happened yet may happen later, so a plain "not" must be of the same days."""
    by_stance = {stance(row.main): row for row in rows}
    claim, denial = by_stance.get(HAPPENED), by_stance.get(NEGATED)
    if claim is None or denial is None or claim.main.status == "scheduled":
        return
    voices = {each.voice for each in claim.witnesses}
    denying = [
        each
        for each in denial.witnesses
        if each.voice not in voices or is_denied(each)
        if is_denied(each) or _rules_out(each, claim.when)
    ]
    if denying:
        text = (
            f"\u201c{claim.main.text}\u201d, according to {who_says(claim.witnesses, names)}, is "
            f"denied in {who_says(denying, names)}: \u201c{_sentence(denying[0])}\u201d"
        )
        yield conflict("denial", text, [*claim.witnesses, *denying], **_ids(claim, denial))


def _sentence(telling: Telling) -> str:
    return " ".join(telling.document.text[slice(*telling.quotations[0][:2])].split())


def _rules_out(denial: Telling, when: Window) -> bool:
    if denial.when.is_firm:
        return when.is_firm and denial.when.first <= when.first and when.last <= denial.when.last
    written = denial.document.date
    return written is None or when.last < denial.when.last or " never " in _sentence(denial)


def entry_conflicts(happenings: Iterable[Sequence[Row]], names: dict[str, str]) -> Iterator[Json]:
    for rows in happenings:
        for row in rows:
            if len(row.witnesses) > 1 and stance(row.main) == HAPPENED:
                yield from _two_times(row, names)
        if len(rows) > 1:
            yield from _denial(rows, names)
