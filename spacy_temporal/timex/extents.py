"""The days that a time covers, which its words can make more or fewer than its value."""

import re
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from spacy.tokens import Span

from ..expressions.values import Days, days_of
from .fiscal import unplaced_fiscal_days
from .reading import words_before

_THIRDS = [
    r"early(?: in)?|(?:beginning|start|outset|(?:early|earlier|first) part) of",
    r"mid|middle of",
    r"late(?: in)?|(?:end|close|(?:latter|later) part) of",
]
_PART = re.compile(rf"\b(?:{'|'.join(f'({each})' for each in _THIRDS)})\b")
_OPENING_DAYS = re.compile(r"\b(?:first|opening|early) (?:few )?days of\b")
_THIRD_DAYS, _THIRD_MONTHS = 10, 4


def _third(days: Days, number: int) -> Days:
    """Return the first, second or last third of a month or a year."""
    first, last = days
    is_month = first.month == last.month
    step = relativedelta(days=_THIRD_DAYS) if is_month else relativedelta(months=_THIRD_MONTHS)
    end: date = last if number == 2 else first + step * (number + 1) - timedelta(1)
    return first + step * number, end


def _narrowed(time: Span, days: Days) -> Days:
    lead = words_before(time, 3).rstrip(" -").removesuffix(" the")
    words = " ".join(f"{lead} {time.text}".lower().split())
    if _OPENING_DAYS.search(words):
        return days[0], days[0] + timedelta(_THIRD_DAYS - 1)
    part = next((each for each in _PART.finditer(words) if each.end() >= len(lead)), None)
    return _third(days, (part.lastindex or 1) - 1) if part else days


def days_of_time(time: Span) -> Days | None:
    """ "Early in June" is its first third. "Last winter" and "the winter of 1914-15" are one
    winter, that of their value's January.
    """
    value = time.kb_id_
    if fiscal := unplaced_fiscal_days(time):
        return fiscal
    if not (days := days_of(value)):
        return None
    if value.endswith("WI") and not re.search(r"\d{4}$", time.text):
        return days[0], days[1].replace(year=days[1].year - 1)
    return _narrowed(time, days) if re.fullmatch(r"\d{4}(?:-\d\d)?", value) else days
