"""Complete all the headings' dates at once: "3 May 1893", "4 May", "5th".

Each heading may count from the line of dates before it, back from the next full date, or from a
year that the text names. A path through these choices costs more for each long or backward step
and each wrong weekday, and every heading takes the value with the most weight over all paths.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from itertools import starmap
from typing import NamedTuple

from ..expressions.anchoring import Anchor, resolve
from ..expressions.expression import Expression
from ..expressions.values import days_of
from ..grammar.clauses import FUTURE, PAST, PRESENT

_NEXT_DAY_HOURS = 12  # A log's clock that falls back by more than this has passed midnight.
# Costs are negative log weights.
_STEP, _BACKWARD, _ANY_STEP = 1.3, 2.2, 9.0
_ASIDE = 7.5  # A misprint or an editor's date, which the next heading does not count from.
# Writers who lose a day go on with the wrong weekday for a while.
_WRONG_WEEKDAY, _STILL_WRONG = 5.0, 0.5
_COUNTED_BACK, _NAMED_YEAR, _TITLED_YEAR = 3.0, 1.0, 3.0
_NO_YEAR_MENTIONS = 0.6  # What it counts for that none of the text's years may be the headings'.
_WEEK_DAYS, _MISPRINT_DAYS = 7, 4
_N_PATHS, _N_YEARS, _MIN_WEIGHT = 8, 3, 1e-5
_MIN_BELIEF, _SURE_BELIEF = 0.5, 0.8


class Heading(NamedTuple):
    expression: Expression
    titled_year: int | None = None  # That of a title just above it: "A JOURNAL FOR 1775".


class Completed(NamedTuple):
    value: str | None
    is_sure: bool


class _State(NamedTuple):
    last: str | None = None  # The date that the line has reached.
    slip: int = 0  # How many days the writer's weekdays are out.
    is_guess: bool = False  # Its year is only one that the text names somewhere.


class _Step(NamedTuple):
    old: _State
    new: _State
    value: str | None
    weight: float


def _step_cost(first: str, second: str) -> float:
    old, new = days_of(first), days_of(second)
    if not (old and new):
        return 0.0
    ahead, back = (new[0] - old[1]).days, (old[0] - new[0]).days
    days = max(ahead, back, min(_WEEK_DAYS, (old[1] - old[0]).days))  # A year says less than a day.
    return min(_ANY_STEP, _STEP * math.log1p(days) + _BACKWARD * (back > 0))


def _next_to(expression: Expression, other: str, direction: int) -> Iterator[str | None]:
    """Yield the heading's values near another's, the one on this side of it first."""
    anchor, days = Anchor.from_value(other.partition("/")[0]), days_of(other)
    if expression.is_bare_clock:
        if days and days[0] == days[1]:
            old, new = other.partition("T")[2], expression.clock or ""
            has_wrapped = old[:2].isdigit() and int(old[:2]) - int(new[:2]) > _NEXT_DAY_HOURS
            day = days[0] + timedelta(has_wrapped and days[0].year < 9999)
            yield resolve(expression, Anchor(day.year, day.month, day.day), PRESENT)
        return
    yield resolve(expression, anchor, direction)
    if anchor and anchor.month and (expression.month or (expression.day and anchor.day)):
        unit = "Y" if expression.month else "M"
        # A diary may skip a month or a year, and then only the weekday shows it.
        for amount in (0, 1, -1, 2 * direction) if expression.weekday else (0, 1, -1):
            yield resolve(replace(expression, shift=(amount, unit)), anchor, direction)


def _slip(expression: Expression, value: str | None) -> int | None:
    """Return how many days the heading's weekday is out, if it has one to check."""
    days = days_of(value)
    if not (days and expression.day and expression.weekday):
        return None
    return (days[0].isoweekday() - expression.weekday) % _WEEK_DAYS


def _counted_back(headings: list[Heading]) -> list[str | None]:
    values, later = [], None
    for each, _ in reversed(headings):
        value = resolve(each, None, PRESENT) if each.year else None
        if later and (each.month or each.day) and not each.year:
            value = resolve(each, Anchor.from_value(later.partition("/")[0]), PAST)
        values.append(value)
        later = value or later
    return values[::-1]


class _Paths:
    def __init__(self, written: str | None, years: Mapping[int, float]) -> None:
        self.written, total = written, sum(years.values())
        commonest = sorted(years, key=lambda year: -years[year])[:_N_YEARS]
        self.years = {year: _NAMED_YEAR - math.log(years[year] / total) for year in commonest}

    def _costs(self, own: Expression, last: str | None, back: str | None) -> dict[str, float]:
        if own.year or own.short_year is not None:
            # With nothing else, 3/14/23 is of our times.
            anchor = Anchor.from_value(last or self.written) or Anchor(2020)
            value = resolve(own, anchor, PAST)
            return {value: _step_cost(last or value, value)} if value else {}
        if last:
            return {v: _step_cost(last, v) for v in (*_next_to(own, last, FUTURE), back) if v}
        if written := self.written:
            return {v: _step_cost(v, written) for v in (*_next_to(own, written, PAST), back) if v}
        named = ((resolve(own, Anchor(year), PRESENT), cost) for year, cost in self.years.items())
        return {value: cost for value, cost in (*named, (back, _COUNTED_BACK)) if value}

    def steps(self, heading: Heading, old: _State, back: str | None) -> Iterator[_Step]:
        own, year = heading
        costs = self._costs(own, old.last, back)
        if old.last and year and (titled := resolve(own, Anchor(year), PRESENT)):
            costs[titled] = min(_TITLED_YEAR, costs.get(titled, math.inf))
        is_whole = bool(own.year) or own.short_year is not None
        is_guess = not is_whole and (old.is_guess or not (old.last or self.written))
        if not costs:
            yield _Step(old, old, None, 1.0)
        for value in costs:
            if (slip := _slip(own, value)) is None:
                slip = old.slip
            elif slip:
                costs[value] += _STILL_WRONG if slip == old.slip else _WRONG_WEEKDAY
            new = _State(value, slip, is_guess and value != back)
            yield _Step(old, new, value, math.exp(-costs[value]))
        nearest = min(costs, key=costs.__getitem__, default=None)
        if nearest and old.last and costs[nearest] > _ASIDE / 2:
            yield _Step(old, old, nearest, math.exp(-_ASIDE))


def _lattice(headings: list[Heading], paths: _Paths) -> list[list[tuple[float, _Step]]]:
    """Return each heading's steps, with the weight of all the paths that lead to each."""
    weights, lattice = {_State(): 1.0}, []
    for own, back in zip(headings, _counted_back(headings), strict=True):
        steps = [(w, step) for old, w in weights.items() for step in paths.steps(own, old, back)]
        reached: dict[_State, float] = defaultdict(float)
        for weight, step in steps:
            reached[step.new] += weight * step.weight
        kept = sorted(reached, key=lambda state: -reached[state])[:_N_PATHS]
        shares = ((state, reached[state] / reached[kept[0]]) for state in kept)
        weights = {state: share for state, share in shares if share > _MIN_WEIGHT}
        lattice.append([(weight, step) for weight, step in steps if step.new in weights])
    return lattice


def _decode(headings: list[Heading], paths: _Paths) -> list[Completed]:
    found: list[Completed] = []
    onward: dict[_State, float] = defaultdict(lambda: 1.0)
    for steps in reversed(_lattice(headings, paths)):
        beliefs: dict[str | None, float] = defaultdict(float)
        sure: dict[str | None, float] = defaultdict(float)
        before: dict[_State, float] = defaultdict(float)
        for weight, (old, new, value, own) in steps:
            before[old] += own * onward[new]
            beliefs[value] += weight * own * onward[new]
            sure[value] += weight * own * onward[new] * (not new.is_guess)
        total, best = sum(beliefs.values()), max(beliefs, key=beliefs.__getitem__)
        is_likely = beliefs[best] >= _MIN_BELIEF * total
        found.append(Completed(best if is_likely else None, sure[best] >= _SURE_BELIEF * total))
        onward = defaultdict(float, {state: weight / total for state, weight in before.items()})
    return found[::-1]


def _mended(before: Completed, own: Completed, after: Completed) -> Completed:
    """Between 19 and 21 May 1915, "20 May 1919" and "20 June" are misprints."""
    first, day, last = ((each.value or "")[:10] for each in (before, own, after))
    if {len(first), len(day), len(last)} != {10} or first[:7] != last[:7] or first <= day <= last:
        return own
    is_one_slip = first[:4] == day[:4] or first[5:7] == day[5:7]
    if not (is_one_slip and first[8:] < day[8:] < last[8:] and "/" not in (own.value or "")):
        return own
    is_tight = int(last[8:]) - int(first[8:]) <= _MISPRINT_DAYS
    return Completed(first[:7] + (own.value or "")[7:], False) if is_tight else own


def complete(
    headings: list[Heading], written: str | None, years: Mapping[int, float]
) -> list[Completed]:
    """`written` is the document's date, and `years` counts the text's mentions of likely years.

    One of those serves only if the weekdays bear it out, or there are none and it has no rival.
    """
    found = _decode(headings, _Paths(written, years))
    guesses = (_slip(h[0], c.value) for h, c in zip(headings, found, strict=True) if not c.is_sure)
    slips = [slip for slip in guesses if slip is not None]
    is_clear = 2 * max(years.values(), default=0) > sum(years.values()) + _NO_YEAR_MENTIONS
    if years and not (2 * slips.count(0) > len(slips) if slips else is_clear):
        found = _decode(headings, _Paths(written, {}))
    trios = zip(found, found[1:], found[2:], strict=False)
    return found if len(found) < 3 else [found[0], *starmap(_mended, trios), found[-1]]
