"""TIMEX3 values as spans of days."""

import re
from datetime import date, timedelta
from functools import lru_cache

from dateutil.relativedelta import relativedelta

Days = tuple[date, date]  # The first and the last.
UNKNOWN_YEAR = "XXXX"

# Seasons are the northern hemisphere's, and wide enough for both the weather's and the almanac's.
# The winter of a year may be either of the two that touch it.
_PERIODS = {
    "SP": ((0, 3, 1), (0, 6, 21)),
    "SU": ((0, 6, 1), (0, 9, 23)),
    "FA": ((0, 9, 1), (0, 12, 21)),
    "WI": ((-1, 12, 1), (1, 3, 20)),
    "Q1": ((0, 1, 1), (0, 3, 31)),
    "Q2": ((0, 4, 1), (0, 6, 30)),
    "Q3": ((0, 7, 1), (0, 9, 30)),
    "Q4": ((0, 10, 1), (0, 12, 31)),
    "H1": ((0, 1, 1), (0, 6, 30)),
    "H2": ((0, 7, 1), (0, 12, 31)),
}
_MIDDLE_HOURS = {"MO": 8, "AF": 15, "EV": 19, "NI": 23}
_DURATION = re.compile(
    r"P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:\d+S)?)?"
)


def _days_of(value: str) -> Days:
    year, *rest = value.partition("T")[0].split("-")
    if not rest:  # A year, a decade such as 199, or a century such as 19.
        return date(max(1, int(year.ljust(4, "0"))), 1, 1), date(int(year.ljust(4, "9")), 12, 31)
    if rest[0] in _PERIODS:
        first, last = (date(int(year) + shift, *day) for shift, *day in _PERIODS[rest[0]])
        return first, last
    if rest[0].startswith("W"):
        monday = date.fromisocalendar(int(year), int(rest[0][1:]), 1)
        return monday + timedelta(5 * (rest[1:] == ["WE"])), monday + timedelta(6)
    first = date(int(year), int(rest[0]), int(rest[1]) if rest[1:] else 1)
    return first, first if rest[1:] else first + relativedelta(day=31)


@lru_cache(maxsize=4096)
def days_of(value: str | None) -> Days | None:
    """Return the days that a value covers. A duration, a set or a date BC covers none."""
    if not value or not value[:2].isdigit():
        return None
    start, _, end = value.partition("/")
    try:
        return _days_of(start)[0], _days_of(end or start)[1]
    except (ValueError, OverflowError):
        return None


def length_of(value: str | None) -> relativedelta | None:
    """Return a duration's length in whole days, if it is a definite one."""
    if not (value and (match := _DURATION.fullmatch(value))):
        return None
    years, months, weeks, days, hours, minutes = (int(part or 0) for part in match.groups())
    days += (60 * hours + minutes) // (24 * 60)
    return relativedelta(years=years, months=months, weeks=weeks, days=days)


def clock_of(value: str | None) -> str | None:
    """Return a value's time of day as HH:MM, if it has one."""
    match = re.search(r"(?<=\dT)([01]\d|2[0-3]):\d\d", value or "")
    return match[0] if match else None


def hour_of(value: str | None) -> int | None:
    """Return a value's hour, or the middle of its part of the day."""
    clock = (value or "").partition("T")[2][:2]
    return int(clock) if clock.isdigit() else _MIDDLE_HOURS.get(clock)


def value_of(days: Days) -> str:
    """Return the shortest value that covers exactly these days."""
    first, last = (day.isoformat() for day in days)
    for size in (4, 7, 10):
        if days_of(value := first[:size]) == days:
            return value
    is_months = days_of(value := f"{first[:7]}/{last[:7]}") == days
    return value if is_months else f"{first}/{last}"
