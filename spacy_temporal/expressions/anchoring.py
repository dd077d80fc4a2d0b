"""From an expression's parts and an anchor to a TIMEX3 value. Nothing here reads the clock."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from dateutil.relativedelta import relativedelta, weekday

from ..grammar.clauses import FUTURE, PAST
from .expression import WEEK_OF, WEEKEND, Expression
from .holidays import holiday_in
from .values import days_of

# A date on the side that the tense rules out must be this many times nearer to be chosen.
_WRONG_SIDE = 8
_STEPS = {
    "D": relativedelta(days=1),
    "W": relativedelta(weeks=1),
    "M": relativedelta(months=1),
    "Y": relativedelta(years=1),
}


class Anchor(NamedTuple):
    """A date, known to the year, the month or the day. Years BC are negative."""

    year: int
    month: int | None = None
    day: int | None = None

    @classmethod
    def from_value(cls, value: str | None) -> "Anchor | None":
        value = (value or "").rpartition("/")[2]
        if re.fullmatch(r"\d{4}-W\d\d.*", value) and (days := days_of(value)):
            return cls(days[0].year, days[0].month)
        if match := re.match(r"(BC)?(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", value):
            year, month, day = (int(part) if part else None for part in match.groups()[1:])
            return cls((year or 0) * (-1 if match[1] else 1), month, day)
        return None

    def as_date(self) -> date:
        """Raises ValueError for a year BC."""
        return date(self.year, self.month or 7, self.day or 15)


def _year_value(year: int) -> str:
    if not 0 < abs(year) <= 9999:
        raise ValueError(year)
    return f"BC{-year:04}" if year < 0 else f"{year:04}"


def _week_value(day: date) -> str:
    return "{:04}-W{:02}".format(*day.isocalendar())


def _in_year(expression: Expression, year: int) -> str:
    if expression.holiday:
        return holiday_in(expression.holiday, year).isoformat()
    if expression.week:
        return _week_value(date.fromisocalendar(year, expression.week, 1))
    if expression.nth and expression.weekday and expression.month:
        edge = relativedelta(
            day=1 if expression.nth > 0 else 31,
            weekday=weekday(expression.weekday - 1, expression.nth),
        )
        found = date(year, expression.month, 1) + edge
        if found.month != expression.month:
            raise ValueError(expression.nth)
        return found.isoformat()
    if expression.month is None:
        has_period = expression.period not in (None, "WE")
        return _year_value(year) + (f"-{expression.period}" if has_period else "")
    day = expression.day
    # The Julian calendar has a 29 February in 1700 too, but ISO 8601 cannot write it.
    date(year if year > 0 else 4, expression.month, 1 if day is None else day)
    return f"{_year_value(year)}-{expression.month:02}" + ("" if day is None else f"-{day:02}")


def _choose(values: list[str], anchor: date, direction: int, side: int | None) -> str | None:
    """Return the value nearest to the anchor, on the side that the words or the tense call for."""
    costs = {}
    for value in values:
        if days := days_of(value):
            first, last = days
            if value.endswith("WI"):  # For this choice, a winter is that of its January.
                last = date(first.year + 1, 3, 20)
            gap = (first - anchor).days if anchor < first else min(0, (last - anchor).days)
            if not side or gap * side > 0:
                costs[value] = abs(gap) * (_WRONG_SIDE if gap * direction < 0 else 1)
    return min(costs, key=costs.__getitem__, default=None)


def _with_year(expression: Expression, anchor: Anchor, direction: int) -> str | None:
    if anchor.year < 0 or (anchor.month is None and not expression.side) or expression.side == 0:
        return _in_year(expression, anchor.year)
    if anchor.month is None:
        return _in_year(expression, anchor.year + (expression.side or 0))
    values = []
    for year in range(anchor.year - 1, anchor.year + 2):
        with suppress(ValueError):  # 29 February
            values.append(_in_year(expression, year))
    return _choose(values, anchor.as_date(), direction, expression.side)


def _with_month(day: int, anchor: Anchor, direction: int) -> str | None:
    if anchor.month is None:
        return None
    if anchor.day is None:
        return _in_year(Expression(month=anchor.month, day=day), anchor.year)
    months = (anchor.as_date() + relativedelta(months=n) for n in (-1, 0, 1))
    values = [f"{each.year:04}-{each.month:02}-{day:02}" for each in months]
    return _choose(values, anchor.as_date(), direction, None)


def _with_week(expression: Expression, today: date, direction: int) -> str:
    """Resolve a weekday, or a weekend."""
    is_weekend = expression.weekday is None
    ahead = ((expression.weekday or 6) - today.isoweekday()) % 7
    if is_weekend and today.isoweekday() >= 6:
        days = 7 * (expression.side or 0)
    elif expression.side:
        days = (ahead or 7) if expression.side > 0 else ahead - 7
    elif direction == PAST or (direction != FUTURE and expression.side is None and ahead > 1):
        days = ahead - 7 * bool(ahead)
    else:
        days = ahead
    day = today + timedelta(days)
    return f"{_week_value(day)}-WE" if is_weekend else day.isoformat()


def _shifted(expression: Expression, anchor: Anchor, amount: int, unit: str) -> str | None:
    if unit == "Y":
        year = anchor.year + amount
        if year * anchor.year <= 0:  # There is no year 0.
            year += 1 if amount > 0 else -1
        return _in_year(expression, year)
    if unit in ("decade", "century"):
        n_digits = 3 if unit == "decade" else 2
        year = date(anchor.year + amount * 10 ** (4 - n_digits), 1, 1).year
        return _year_value(year)[:n_digits]
    if anchor.month is None or (unit in ("D", "W") and anchor.day is None):
        return None
    if unit in ("M", "Q"):
        moved = anchor.as_date() + relativedelta(months=amount * (3 if unit == "Q" else 1))
        if unit == "Q":
            return f"{moved.year:04}-Q{(moved.month + 2) // 3}"
        return _in_year(replace(expression, month=moved.month), moved.year)
    moved = anchor.as_date() + timedelta(amount * (7 if unit == "W" else 1))
    if unit == "W" and expression.weekday:
        return (moved + timedelta(expression.weekday - moved.isoweekday())).isoformat()
    is_day = unit == "D" or (expression.in_story and amount and expression.side is None)
    return moved.isoformat() if is_day else _week_value(moved)


def _date_value(expression: Expression, anchor: Anchor | None, direction: int) -> str | None:
    is_weekend = expression.period == WEEKEND and expression.day
    if expression.period == WEEK_OF or is_weekend:
        days = days_of(_date_value(replace(expression, period=None), anchor, direction))
        week = _week_value(days[0]) if days and days[0] == days[1] else None
        return f"{week}-{WEEKEND}" if week and is_weekend else week
    if expression.year is not None:
        return _in_year(expression, expression.year)
    if anchor is None:
        return None
    if (digits := expression.decade or expression.short_year) is not None:
        # The latest such year that is not far ahead of the anchor.
        limit = anchor.year + (5 if expression.decade else 20)
        year = limit - (limit - digits) % 100
        return _year_value(year)[:3] if expression.decade else _in_year(expression, year)
    if expression.shift and not (expression.day and expression.shift[1] == "D"):
        return _shifted(expression, anchor, *expression.shift)
    if expression.month is not None or expression.holiday or expression.period not in (None, "WE"):
        return _with_year(expression, anchor, direction)
    if expression.day is not None:
        return _with_month(expression.day, anchor, direction)
    if anchor.day is None:
        return None
    if expression.weekday or expression.period:
        return _with_week(expression, anchor.as_date(), direction)
    return anchor.as_date().isoformat() if expression.clock else None


def _added(value: str | None, amount: int, unit: str) -> str | None:
    if not (days := days_of(value)) or days[0] != days[1]:
        return None
    return (days[0] + amount * _STEPS[unit]).isoformat()


@lru_cache(maxsize=4096)
def resolve(expression: Expression, anchor: Anchor | None, direction: int) -> str | None:
    """Return the value, or None if the date is impossible or the anchor says too little.

    `direction` is the side of the anchor that the context favours: PAST, PRESENT or FUTURE.
    """
    if expression.fixed:
        return expression.fixed
    try:
        if expression.plus and expression.weekday:
            direction = FUTURE if expression.plus[0] > 0 else PAST
        value = _date_value(expression, anchor, direction)
        if expression.plus:
            value = _added(value, *expression.plus)
    except (ValueError, OverflowError):
        return None
    if value and expression.until:
        start = Anchor.from_value(value)
        end = resolve(expression.until, start, FUTURE)
        return f"{value}/{end}" if end and end > value else value
    if value and expression.clock and re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        is_possible = re.fullmatch(r"[A-Z]+|24:00|([01]\d|2[0-3])(:[0-5]\d)+", expression.clock)
        return f"{value}T{expression.clock}" if is_possible else None
    return value
