"""From a row's or a JSON object's fields to a record."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from dateutil import parser

from ...errors import TemporalError
from .records import Options, Record

_NAMES = {
    "text": ("text", "body", "content", "article", "document", "message", "fulltext", "transcript"),
    "date": ("date", "documentdate", "published", "publicationdate", "created", "datetime"),
    "id": ("id", "documentid", "docid"),
}
_NO_DATE = {"", "-", "n/a", "na", "none", "null", "nan", "unknown", "undated"}


class _Calendar(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Read two digits as POSIX does, where dateutil would consult the clock."""
        return year if century_specified or year > 99 else year + (2000 if year < 69 else 1900)


def read_date(value: object, day_first: bool | None) -> str | None:
    """Return `YYYY-MM-DD` for a date in any usual spelling. It must have a day and a year."""
    text = "" if value is None else str(value).strip()
    if text.lower() in _NO_DATE:
        return None
    is_year_first = re.match(r"\d{4}", text)
    orders = [False] if is_year_first else [False, True] if day_first is None else [day_first]
    try:
        # A part that the text lacks comes from the default, so the two defaults then disagree.
        readings = [
            {
                parser.parse(text[:80], _Calendar(order), default=default, ignoretz=True).date()
                for default in (datetime(2004, 1, 1), datetime(2008, 3, 3))
            }
            for order in orders
        ]
    except (ValueError, OverflowError):
        readings = []
    if not readings or len(readings[0]) > 1 or re.fullmatch(r"\d{1,7}|\d{9,}", text):
        raise TemporalError(f"{text[:80]!r} is not a whole date. Write it as YYYY-MM-DD.")
    if len(days := sorted(set().union(*readings))) > 1:
        raise TemporalError(
            f"{text!r} may be {days[0]} or {days[1]}. Settle it with --day-first or --month-first."
        )
    return days[0].isoformat()


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def find_column(kind: str, names: Iterable[str], options: Options) -> str | None:
    """Return the name of the text, date or id field, in any case and spacing."""
    chosen = getattr(options, f"{kind}_column")
    wanted = [_plain(chosen)] if chosen else _NAMES[kind]
    found = [name for name in names if _plain(name) in wanted]
    exact = [name for name in found if _plain(name) == kind]
    if chosen in found or len(found) == 1 or (len(exact) == 1 and kind != "text"):
        return chosen if chosen in found else (exact or found)[0]
    if found:
        raise TemporalError(
            f"The {kind} may be in {' or '.join(map(repr, found))}. Settle it with --{kind}-column."
        )
    return None


def make_record(fields: dict[str, Any], where: str, options: Options) -> Record:
    """The fields other than text, date and id become the record's `meta`."""
    fields = dict(fields)
    # A JSON object with the documented field needs no flag, whatever else it holds.
    is_standard = "text" in fields and not options.text_column
    name = "text" if is_standard else find_column("text", fields, options)
    text = fields.pop(name) if name else None
    if not isinstance(text, str):
        raise TemporalError(
            f'The record has no "{options.text_column or "text"}" string. Put the document in '
            "that field, or name its field with --text-column."
        )
    values = []
    for kind in ("id", "date"):
        name = find_column(kind, fields, options)
        if name is None and (chosen := getattr(options, f"{kind}_column")):
            raise TemporalError(
                f"There is no field {chosen!r}. Give --{kind}-column one of {list(fields)}."
            )
        values.append(fields.pop(name) if name else None)
    identity = where if values[0] in (None, "") else values[0]
    return Record(identity, text, read_date(values[1], options.day_first), fields)
