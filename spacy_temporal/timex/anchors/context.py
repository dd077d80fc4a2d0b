"""What the rest of a document says of a time's year: a chapter's range, and a weekday ahead."""

import re
from itertools import pairwise

from ...expressions.anchoring import Anchor, resolve
from ...expressions.values import Days, days_of
from ...grammar import clauses
from ..valuing import Reading

_DASH = re.compile(r"\s*(?:to|--?|[\u2013\u2014])?\s*")
_N_AHEAD = 6
# A traveller's book of its own year also tells a few dates of local history.
_RECENT_YEARS, _MIN_OLD, _OLD_SHARE = 2, 10, 0.9


def _title_range(first: Reading, last: Reading) -> Days | None:
    """Return the days of a range that ends a line, and is in no clause."""
    doc, start, end = first.span.doc, days_of(first.value), days_of(last.value)
    if not (start and end and first.is_settled and last.is_settled and start[0] < end[0]):
        return None
    is_last = re.match(r"\.?\s*\n\s*\n", doc[last.span.end : last.span.end + 3].text)
    is_linked = _DASH.fullmatch(doc[first.span.end : last.span.start].text)
    has_verb = any(t.tag_ in ("VBD", "VBZ") for t in doc[first.span.sent.start : first.span.start])
    return (start[0], end[1]) if is_last and is_linked and not has_verb else None


def chapter_ranges(readings: list[Reading]) -> list[Days | None]:
    """Return the range in the title above each time, until a full date falls after it."""
    ranges: list[Days | None] = [None]
    for before, own in pairwise(readings):
        kept, days = ranges[-1], days_of(own.value)
        is_left = kept and days and own.is_settled and days[0] > kept[1]
        ranges.append(_title_range(before, own) or (None if is_left else kept))
    return ranges


def is_published_later(readings: list[Reading], written: str | None) -> bool:
    """Say whether a document's date is a mere year, long after nearly all its full dates."""
    if not (written and written.isdigit()):
        return False
    years = [days[1].year for each in readings if each.is_settled and (days := days_of(each.value))]
    n_old = sum(year < int(written) - _RECENT_YEARS for year in years)
    return n_old >= max(_MIN_OLD, _OLD_SHARE * len(years))


def fit_weekday_ahead(readings: list[Reading], number: int, values: list[str]) -> set[str]:
    """Return the values from which the next date, such as "Monday the 9th", comes out right."""
    own = readings[number].expression
    if own.weekday or not (own.month or own.day):
        return set()
    for _, later, _, is_settled in readings[number + 1 : number + 1 + _N_AHEAD]:
        if later.day and later.weekday and not is_settled:
            found = {
                v: days_of(resolve(later, Anchor.from_value(v), clauses.FUTURE)) for v in values
            }
            return {
                v for v, days in found.items() if days and days[0].isoweekday() == later.weekday
            }
        if later.year:
            break
    return set()
