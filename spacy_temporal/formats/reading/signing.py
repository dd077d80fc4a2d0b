"""The date and the writer that a statement, a memo or a report gives itself in so many words."""

import re
from contextlib import suppress
from dataclasses import replace

from ...errors import TemporalError
from .dates import as_moment, read_date
from .records import Record

_REACH = 8  # Lines from the top or the foot.
_PAPER = r"(?:report|statement|issue|publication|interview|letter|memo)"
_DATED = re.compile(
    rf"^[ \t]*(?:dated:?|(?:date|date of {_PAPER}|{_PAPER} date):)\s{{1,9}}(.{{6,60}})$",
    re.I | re.M,
)
_NAME = r"[A-Z][\w.'\u2019-]*(?: (?:[A-Z][\w.'\u2019-]*|de|van|von|der|bin|al)){1,4}"
_WRITER = re.compile(
    rf"^[ \t]*(?i:(?:\w+ )?(?:witness statement|affidavit|declaration on oath) of|author:|from:)"
    rf"[ \t]+({_NAME})[ \t]*$",
    re.M,
)


def _only(pattern: re.Pattern[str], text: str, lines: list[str]) -> str | None:
    """A text that has several different ones is a collection, and none speaks for the whole."""
    found = {match[1].strip() for match in pattern.finditer(text)}
    return found.pop() if len(found) == 1 and any(map(pattern.match, lines)) else None


def with_own_date_and_writer(record: Record, day_first: bool | None) -> Record:
    top, foot = (
        [line for line in part.split("\n") if line.strip()]
        for part in (record.text[:2000], record.text[-2000:])
    )
    date, author = record.date, record.author
    stated = _only(_DATED, record.text, top[:_REACH] + foot[-_REACH:])
    if not date and stated and (match := as_moment(stated)):
        with suppress(TemporalError):
            date = read_date(match["day"], day_first)
    if not author and (name := _only(_WRITER, record.text, top[:_REACH])):
        author = name.title() if name.isupper() else name
    return replace(record, date=date, author=author)
