"""A collection as an Excel workbook, with a sheet for each of its tables."""

import io
from collections.abc import Mapping
from datetime import date
from typing import Any

import xlsxwriter

from ...collection.records import COLUMNS, records
from ...errors import TemporalError
from .chronology import Json
from .citing import cell_text

_MAX_ROWS = 1_048_575  # Below the header.
# Excel has no date before 1900, and takes that for a leap year, as other programs do not.
_FIRST_DATE = "1900-03-01"
_WIDTHS = {"text": 60, "quotation": 80, "source": 40, "document": 40, "names": 40}
_WIDTH = 20


def _date_columns(table: str, rows: list[Json]) -> set[str]:
    """If any day is too early for Excel, all stay ISO text, which sorts as dates do."""
    names = {name for name in COLUMNS[table] if name.endswith(("earliest", "latest"))}
    days = (row[name] for row in rows for name in names if row[name])
    return names if min(days, default=_FIRST_DATE) >= _FIRST_DATE else set()


def _add_sheet(book: Any, table: str, rows: list[Json]) -> None:
    if len(rows) > _MAX_ROWS:
        raise TemporalError(
            f"The {table} has more rows than Excel's limit of {_MAX_ROWS:,}. Use --format "
            "chronology, or --detail brief."
        )
    sheet, names, dated = (
        book.add_worksheet(table.title()),
        COLUMNS[table],
        _date_columns(table, rows),
    )
    number = book.add_format({"valign": "top"})
    text = book.add_format({"valign": "top", "text_wrap": True})
    day = book.add_format({"valign": "top", "num_format": "yyyy-mm-dd"})
    sheet.write_row(0, 0, names, book.add_format({"bold": True, "bottom": 1}))
    for x, name in enumerate(names):
        sheet.set_column(x, x, _WIDTHS.get(name, _WIDTH))
    for y, row in enumerate(rows, start=1):
        for x, (name, value) in enumerate(row.items()):
            if value and name in dated:
                sheet.write_datetime(y, x, date.fromisoformat(value), day)
            elif isinstance(value, str):  # `write` would make formulas and links of some text.
                sheet.write_string(y, x, cell_text(value), text)
            elif value is not None:
                sheet.write_number(y, x, value, number)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(names) - 1)


def format_workbook(merged: Mapping[str, Any]) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        for table in COLUMNS:
            _add_sheet(book, table, list(records(merged, table)))
    return file.getvalue()
