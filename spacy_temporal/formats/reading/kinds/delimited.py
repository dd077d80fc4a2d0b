"""Stream CSV and TSV."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from ....decoding import open_text
from ....errors import TemporalError
from ..records import Fault, Options, Record
from ..rows import MAX_LINE, read_lines
from ..sources import Source
from ..tables import HEADER_LINES, Header, find_header, no_header, read_row

_SEPARATORS = ",\t;|"
_MAX_REREAD = 100_000  # Lines, beyond one more pass over the file. It keeps time linear.


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _find_layout(top: list[str], options: Options) -> tuple[Header, str]:
    """Return the header and the separator that give the earliest header of the most columns."""
    found = []
    for separator in _SEPARATORS:
        if header := find_header([_split(line, separator) for line in top], options):
            is_wide = sum(map(bool, header.names)) > 1
            found.append(((is_wide, -header.n_above, len(header.names)), header, separator))
    if not found:
        raise no_header(options)
    return max(found, key=lambda each: each[0])[1:]


class _Rows:
    """Splits lines into rows. A stray quotation mark costs its own row, and not those after it."""

    def __init__(self, lines: Iterator[str], separator: str, n_columns: int) -> None:
        self._lines, self._separator, self._n_columns = lines, separator, n_columns
        self._waiting: deque[str] = deque()
        self._taken: list[str] = []
        self._n_reread = 0
        self.n_lines = 0

    def peek(self) -> str | None:
        if not self._waiting:
            self._waiting.extend(islice(self._lines, 1))
        return self._waiting[0] if self._waiting else None

    def _take(self) -> Iterator[str]:
        while self.peek() is not None:
            self._taken.append(self._waiting.popleft())
            self.n_lines += 1
            yield self._taken[-1]

    def _is_row(self, line: str) -> bool:
        return self._n_columns > 1 and line.count(self._separator) >= self._n_columns - 1

    def _give_back(self, start: int) -> None:
        rest = self._taken[start:]
        self._n_reread += len(rest)
        if self._n_reread > self.n_lines + _MAX_REREAD:
            raise TemporalError('Many cells open with a " that never closes. Save the table again.')
        self._waiting.extendleft(reversed(rest))
        self.n_lines -= len(rest)

    def read(self) -> list[str]:
        taken = self._taken
        taken.clear()
        dialect = {"delimiter": self._separator, "skipinitialspace": True, "strict": True}
        # TSV by its own rules has no quoting, though Excel's has.
        is_tsv = self._separator == "\t"
        try:
            row = next(csv.reader(self._take(), **dialect))  # type: ignore[arg-type]
            if not (is_tsv and len(taken) > 1 and all(map(self._is_row, filter(str.strip, taken)))):
                return row
        except csv.Error:
            if not is_tsv:
                rows = (n for n, line in enumerate(taken) if n and self._is_row(line))
                self._give_back(next(rows, len(taken) if self._n_columns > 1 else 1))
                raise
        self._give_back(1)
        return taken[0].split("\t")


def read_table(lines: Iterator[str], name: str, options: Options) -> Iterator[Record | Fault]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    top = list(islice(lines, HEADER_LINES))
    if not "".join(top).strip():
        return
    header, separator = _find_layout(top, options)
    width, number = len(header.names), header.n_above
    rows = _Rows(chain(top[header.n_above :], lines), separator, width)
    while rows.peek() is not None:
        where, number = f"{name}:{header.n_above + rows.n_lines + 1}", number + 1
        try:
            cells = [cell.strip() for cell in rows.read()]
        except csv.Error as error:
            yield Fault(where, f'A quoted cell is malformed ({error}). Double each " inside it.')
            continue
        try:
            if any(cells[width:]):
                raise TemporalError(
                    f"The row has {len(cells)} cells, and the header {width}. Put double "
                    f"quotes around a cell that holds {separator!r}."
                )
            if record := read_row(cells, header, where, f"row {number}"):
                yield record
        except TemporalError as error:
            yield Fault(where, str(error))


def read_delimited(source: Source, options: Options) -> Iterator[Record | Fault]:
    with source.open() as file:
        yield from read_table(read_lines(open_text(file, options.encoding)), source.name, options)
