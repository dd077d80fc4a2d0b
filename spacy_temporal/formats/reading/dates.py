"""Dates in fields, headers, cells and headings."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from dateutil import parser

from ...errors import TemporalError

_NO_DATE = {"", "-", "n/a", "na", "none", "null", "nan", "unknown", "undated"}
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? )"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_NUMERIC = r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.](?:\d{4}|\d\d)"
_WHOLE_DAY = (
    rf"{_WEEKDAY}?(?:{_NUMERIC}|{_DAY}(?: of)? {_MONTH},? \d{{4}}|{_MONTH} {_DAY},? \d{{4}}"
    rf"|\d{{1,2}}-{_MONTH}-(?:\d{{4}}|\d\d))(?!\d)"
)
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b\.?)?(?: ?(?:Z\b|[-+]\d\d:?\d\d))?"
# A day with its year, and perhaps a time. Blanks must be single spaces.
MOMENT = re.compile(rf"(?P<day>{_WHOLE_DAY})(?:(?:T|,? (?:at )?)(?P<clock>{_CLOCK}))?", re.I)
_OPENING = re.compile(
    rf"[\s\[(_*]*(?:{_WEEKDAY}?(?:{_NUMERIC}|{_DAY} {_MONTH}|{_MONTH} +{_DAY}\b)|\d\d?:\d\d)", re.I
)
_YEAR_OR_MONTH = re.compile(
    rf"\d{{4}}(?:[-/]\d\d)?|\d\d?/\d{{4}}|{_MONTH},?[ -]\d{{4}}|\d{{4}} {_MONTH}", re.I
)


class _Calendar(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Read two digits as POSIX does, where dateutil would consult the clock."""
        return year if century_specified or year > 99 else year + (2000 if year < 69 else 1900)


def _parse(text: str, day_first: bool) -> str | None:
    try:
        # A part that the text lacks comes from the default, so the two defaults then disagree.
        one, other = (
            parser.parse(text[:80], _Calendar(day_first), default=default, ignoretz=True)
            for default in (datetime(2004, 1, 1), datetime(2008, 3, 3))
        )
    except (ValueError, ArithmeticError):
        return None
    if _YEAR_OR_MONTH.fullmatch(text) and one.year == other.year and one.day != other.day:
        return one.isoformat()[: 7 if one.month == other.month else 4]
    is_whole = one == other and not re.fullmatch(r"\d{1,7}|\d{9,}", text)
    return one.date().isoformat() if is_whole else None


def read_date(value: object, day_first: bool | None) -> str | None:
    """Return `YYYY-MM-DD`, `YYYY-MM` or `YYYY` for a date in any usual spelling."""
    text = "" if value is None else str(value).strip()
    if text.lower() in _NO_DATE:
        return None
    if re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", text):  # Unix time, in seconds or milliseconds.
        return datetime.fromtimestamp(int(text[:10]), UTC).date().isoformat()
    is_year_first = re.match(r"\d{4}", text)
    orders = [False] if is_year_first else [False, True] if day_first is None else [day_first]
    days = sorted({day for order in orders if (day := _parse(text, order))})
    if not days and re.fullmatch(r"\d{5}(\.\d+)?", text):
        raise TemporalError(
            f"{text!r} is a spreadsheet's number for a day. Format its column as dates, and save."
        )
    if not days:
        raise TemporalError(
            f"{text[:80]!r} is not a date. Write it as YYYY-MM-DD, YYYY-MM or YYYY."
        )
    if len(days) > 1:
        raise TemporalError(
            f"{text!r} may be {days[0]} or {days[1]}. Settle it with --day-first or --month-first."
        )
    return days[0]


def opens_with_date(line: str) -> bool:
    return bool(_OPENING.match(line[:60]))


def as_moment(text: str) -> re.Match[str] | None:
    """Match a cell, a heading or a field that holds a whole date and nothing else."""
    return MOMENT.fullmatch(" ".join(text.split()).rstrip(".:")) if len(text) < 80 else None


def read_moment(match: re.Match[str], day_first: bool | None) -> str | None:
    """Return the ISO day or date-time of a match of MOMENT."""
    day = read_date(match["day"], day_first)
    if match["clock"]:
        with suppress(ValueError, ArithmeticError):
            return parser.parse(f"{day} {match['clock']}").isoformat(timespec="minutes")
    return day
