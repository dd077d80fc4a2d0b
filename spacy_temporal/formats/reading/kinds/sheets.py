"""Read .xlsx, .xls and .ods: a document for each row of every sheet."""

import io
from collections.abc import Iterator
from datetime import date, time
from itertools import islice
from typing import Any

from ....errors import TemporalError
from ..records import Fault, Options, Record
from ..sources import Source
from ..tables import HEADER_LINES, find_header, no_header, read_row
from .packages import open_package

MAX_CELLS = 20_000_000  # In the rectangle that a sheet's cells span.
# LibreOffice saves one as a negative number, which calamine gives as midnight.
_BEFORE_1900 = " An Excel file holds no date cell before 1900: make it text, or save as .ods."


def _cell_text(value: Any) -> str:
    if isinstance(value, date):
        return value.isoformat()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()


def _rows(sheet: Any) -> list[list[str]]:
    """Return every row from the first. A cell that is merged downwards belongs to each row."""
    if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
        raise TemporalError(
            f"The sheet spans more than the limit of {MAX_CELLS:,} cells. Delete its empty rows "
            "and columns, or split it."
        )
    rows = [list(map(_cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(row):
                row[left] = rows[top][left]
    return rows


def _read_sheet(sheet: Any, name: str, options: Options) -> Iterator[Record | Fault]:
    rows = _rows(sheet)
    first = next((index for index, row in enumerate(rows) if any(row)), None)
    if first is None:
        return
    if not (header := find_header(rows[first : first + HEADER_LINES], options)):
        raise no_header(options)
    for number, cells in islice(enumerate(rows, start=1), first + header.n_above, None):
        where = f"{name}:{number}"
        try:
            if record := read_row(cells, header, where, f"{sheet.name}, row {number}"):
                yield record
        except TemporalError as error:
            yield Fault(where, f"{error}{_BEFORE_1900 * (repr(str(time())) in str(error))}")


def read_workbook(source: Source, options: Options) -> Iterator[Record | Fault]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

    data = source.read()
    if data.startswith(b"PK"):
        open_package(data)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as error:
        raise TemporalError("The workbook is locked. Save a copy with no password.") from error
    items: list[Record | Fault] = []
    unread = []
    for sheet in workbook.sheets_metadata:
        name = f"{source.name}:{sheet.name}"
        try:
            if sheet.typ == SheetTypeEnum.WorkSheet:
                items += _read_sheet(workbook.get_sheet_by_name(sheet.name), name, options)
        except TemporalError as error:
            unread.append((name, str(error)))
    yield from items
    for name, reason in unread:  # Beside a sheet of documents, one of totals or codes is no error.
        yield Fault(name, reason, is_error=not items or reason != str(no_header(options)))
