"""From a table's rows to records, for CSV and for spreadsheets alike."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ...errors import TemporalError
from .dates import as_moment
from .fields import find_text, make_record
from .records import Options, Page, Record, check_decoded

HEADER_LINES = 20  # A title may stand above the header.
_SENTENCE = re.compile(r"\S+ \S+ .*[.!]")


class Header(NamedTuple):
    n_above: int  # The rows before the first record.
    names: list[str]
    options: Options  # With the text column settled.

    @property
    def keys(self) -> list[str]:
        seen: set[str] = set()
        keys = []
        for number, name in enumerate(self.names, start=1):
            keys.append(f"column {number}" if not name or name in seen else name)
            seen.add(name)
        return keys


def _is_record(cells: list[str], text_name: str) -> bool:
    """Say whether a row is data, in which "article" or "message" happens to be a value."""
    has_prose = text_name.lower() != "text" and any(_SENTENCE.fullmatch(x[-200:]) for x in cells)
    return has_prose or cells[0].isdigit() or bool(as_moment(cells[0]))


def _by_position(top: Sequence[list[str]], options: Options) -> Header | None:
    """`--text-column 3` reads a table that has no header."""
    width = max(map(len, top), default=0)
    if (
        not re.fullmatch(r"[1-9]\d{0,3}", number := options.text_column or "")
        or int(number) > width
    ):
        return None
    chosen: dict[str, Any] = {
        key: f"column {value}"
        for key, value in vars(options).items()
        if key.endswith("_column") and value
    }
    return Header(0, [f"column {n + 1}" for n in range(width)], replace(options, **chosen))


def find_header(top: Sequence[list[str]], options: Options) -> Header | None:
    """Return the first row that names a text column. One of a single cell may be just a title."""
    if header := _by_position(top, options):
        return header
    found = []
    for index, names in enumerate(top):
        below = next((row for row in top[index + 1 :] if any(row)), [])
        sample = dict.fromkeys(names, "") | dict(zip(names, below, strict=False))
        name = find_text(sample, options)
        if name and (options.text_column or not _is_record(names, name)):
            found.append(Header(index + 1, names, replace(options, text_column=name)))
            if sum(map(bool, names)) > 1:
                return found[-1]
    return found[0] if found else None


def no_header(options: Options) -> TemporalError:
    return TemporalError(
        f"No column is named {options.text_column or 'text'!r} in the first {HEADER_LINES} lines. "
        "Name the column that holds the documents with --text-column, or give its number if the "
        "table has no header."
    )


def read_row(cells: list[str], header: Header, where: str, label: str) -> Record | None:
    """Return None for an empty row, and for the header where it is repeated."""
    if not any(cells) or cells == header.names:
        return None
    check_decoded("".join(cells))
    named = zip(header.keys, header.names, cells, strict=False)
    record = make_record(
        {k: cell for k, name, cell in named if name or cell}, where, header.options
    )
    record.pages = [Page(0, len(record.text), label)] if record.text else []
    return record
