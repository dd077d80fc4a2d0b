"""Complete each heading's date from those before it: "3 May 1893", "4 May", "5th"."""

import math
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

from ..expressions.anchoring import Anchor, resolve
from ..expressions.expression import Expression
from ..expressions.values import days_of
from ..grammar.clauses import FUTURE, PAST, PRESENT

_NEXT_DAY_HOURS = 12  # A log's clock that falls back by more than this has passed midnight.


def _fits_weekday(value: str | None, weekday: int | None) -> bool:
    days = days_of(value)
    return bool(days) and (not weekday or (days is not None and days[0].isoweekday() == weekday))


def _next_to(expression: Expression, other: str, direction: int) -> str | None:
    """Return the heading's value, given that it lies on this side of another."""
    anchor = Anchor.from_value(other.partition("/")[0])
    if expression.is_bare_clock:
        days, old = days_of(other), other.partition("T")[2]
        if not days or days[0] != days[1]:
            return None
        new = expression.clock or ""
        has_wrapped = old[:2].isdigit() and int(old[:2]) - int(new[:2]) > _NEXT_DAY_HOURS
        day = days[0] + timedelta(has_wrapped and days[0].year < 9999)
        return resolve(expression, Anchor(day.year, day.month, day.day), PRESENT)
    values = [resolve(expression, anchor, side) for side in (direction, -direction)]
    if anchor and expression.day and expression.weekday:
        # A diary may skip a month, and then only the weekday shows it.
        step = (direction, "Y" if expression.month else "M")
        values.append(resolve(replace(expression, shift=step), anchor, direction))
    return next((each for each in values if _fits_weekday(each, expression.weekday)), values[0])


def _gap(one: str | None, other: str | None) -> float:
    days = days_of(one), days_of(other)
    return (days[1][0] - days[0][0]).days if days[0] and days[1] else math.inf


def _count_back(expressions: list[Expression], values: list[str | None]) -> None:
    """Headings that overshoot the next full date may belong with it, as after a preface."""
    full = [number for number, each in enumerate(expressions) if each.year and values[number]]
    for before, after in pairwise(full):
        run, later, found = range(after - 1, before, -1), values[after], []
        if not (run and later and _gap(values[after - 1], later) < 0):
            continue
        for number in run:
            found.append(_next_to(expressions[number], later, PAST))
            later = found[-1] or later
        if 0 <= _gap(found[0], values[after]) < _gap(values[before], values[before + 1]):
            values[before + 1 : after] = reversed(found)


def complete(expressions: list[Expression], written: str | None) -> list[str | None]:
    """Return each heading's value. `written` is the document's date, or a date in the text."""
    values: list[str | None] = []
    last = None
    for expression in expressions:
        value = None
        if expression.year:
            value = resolve(expression, None, PRESENT)
        elif expression.short_year is not None:  # With nothing else, 3/14/23 is of our times.
            value = resolve(expression, Anchor.from_value(last or written) or Anchor(2020), PAST)
        elif last:
            value = _next_to(expression, last, FUTURE)
        values.append(value)
        last = value or last
    _count_back(expressions, values)
    # Those before the first that has a year count back from it, unless the document's date helps.
    first = next((n for n, value in enumerate(values) if value), len(values))
    if written and first:
        today = written
        for number in range(first):
            side = PAST if today is written else FUTURE
            values[number] = _next_to(expressions[number], today, side)
            today = values[number] or today
        return values
    for number in reversed(range(first if first < len(values) else 0)):
        later = next(value for value in values[number + 1 : first + 1] if value)
        if expressions[number].month:
            values[number] = _next_to(expressions[number], later, PAST)
    for number in range(1, first):
        if not values[number] and (before := values[number - 1]):
            values[number] = _next_to(expressions[number], before, FUTURE)
    return values
