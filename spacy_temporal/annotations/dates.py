"""Dates as users give them."""

import datetime

from ..errors import TemporalError


def iso_date(value: object) -> str:
    """Return `YYYY-MM-DD` for a date, a datetime or an ISO 8601 string."""
    try:
        day = datetime.datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
    except ValueError:
        day = None
    if not isinstance(day, datetime.date):
        raise TemporalError(f"{value!r} is not a date. Write it as YYYY-MM-DD, like 2022-03-09.")
    return day.isoformat()[:10]
