"""Dates as users give them."""

import calendar
import datetime
import re

from ..errors import TemporalError

_YEAR_OR_MONTH = re.compile(r"(?!0000)[0-9]{4}(-(0[1-9]|1[0-2]))?")


def iso_date(value: object) -> str:
    """Return `YYYY-MM-DD` for a date, a datetime or an ISO 8601 string."""
    try:
        day = datetime.datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
    except ValueError:
        day = None
    if not isinstance(day, datetime.date):
        raise TemporalError(f"{value!r} is not a date. Write it as YYYY-MM-DD, like 2022-03-09.")
    return day.isoformat()[:10]


def partial_date(value: object) -> str:
    """Do what `iso_date` does, but let `YYYY` and `YYYY-MM` pass."""
    if isinstance(value, str) and _YEAR_OR_MONTH.fullmatch(value.strip()):
        return value.strip()
    return iso_date(value)


def days_of(value: str) -> tuple[datetime.date, datetime.date]:
    """Return the first and last day of what `partial_date` gives."""
    year, *rest = map(int, value.split("-"))
    first = datetime.date(year, *(*rest, 1, 1)[:2])
    if len(rest) == 2:
        return first, first
    month = rest[0] if rest else 12
    return first, datetime.date(year, month, calendar.monthrange(year, month)[1])
