"""Fiscal years, each named after the calendar year in which it ends."""

import re
from contextlib import suppress
from datetime import date
from functools import cached_property

from dateutil.relativedelta import relativedelta
from spacy.tokens import Doc, Span

from ..expressions.values import Days, days_of, value_of
from ..expressions.words import MONTH, month_number

_FISCAL = re.compile(r"\b(?:fiscal|financial year|fy(?![a-z]))", re.IGNORECASE)
_DECLARED = re.compile(
    r"\b(?:fiscal|financial) year,? (?:which )?(?:(?:runs from|begins|starts)|(?P<end>ends))"
    rf"(?: on| in)?(?: the)?(?: \d\d?\w{{0,2}}(?: of)?)? (?P<month>{MONTH})",
    re.IGNORECASE,
)


def _fiscal_days(span: Span, value: str | None) -> Days | None:
    """Return the days that a fiscal period would cover if its year were the calendar's."""
    is_period = re.fullmatch(r"\d{4}(-[QH]\d)?", value or "")
    return days_of(value) if is_period and _FISCAL.search(span.text) else None


def _earlier(day: date, n_months: int, day_of_month: int) -> date:
    with suppress(ValueError):
        return day + relativedelta(months=-n_months, day=day_of_month)
    return day


class FiscalYear:
    """Knows when the year starts, if the text says so."""

    def __init__(self, doc: Doc) -> None:
        self._doc = doc

    @cached_property
    def _months_early(self) -> int:
        if not (match := _DECLARED.search(self._doc.text)):
            return 0
        return (13 - month_number(match["month"].lower()) - bool(match["end"])) % 12

    def value(self, span: Span, value: str | None) -> str | None:
        """Return a fiscal period as calendar months, and any other value as it is."""
        if not ((days := _fiscal_days(span, value)) and self._months_early):
            return value
        first, last = days
        return value_of(
            (_earlier(first, self._months_early, 1), _earlier(last, self._months_early, 31))
        )


def unplaced_fiscal_days(time: Span) -> Days | None:
    """A fiscal year whose start is unknown may begin eleven months early."""
    days = _fiscal_days(time, time.kb_id_)
    return days and (_earlier(days[0], 11, 1), days[1])
