"""Stream JSON Lines, CSV and TSV."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, TextIO

from ...errors import TemporalError
from .fields import find_column, make_record
from .records import MAX_CHARACTERS, MAX_DEPTH, Fault, Options, Record, too_deep

_MAX_LINE = 12 * MAX_CHARACTERS  # A document at the limit, with every character escaped.
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_SEPARATORS = ",\t;|"
_HEADER_LINES = 20


def read_lines(stream: TextIO) -> Iterator[str]:
    """Yield each line. One far over the limit is cut, to be refused later."""
    while line := stream.readline(_MAX_LINE):
        rest = line
        while len(rest) == _MAX_LINE and not rest.endswith("\n"):
            rest = stream.readline(_MAX_LINE)
        yield line


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        nested = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [x for own in nested for x in own if isinstance(x, dict | list)]):
            return
    raise too_deep()


def parse_object(line: str) -> dict[str, Any]:
    if len(line) >= _MAX_LINE:
        raise TemporalError(f"The line is over the limit of {_MAX_LINE:,} characters. Split it.")
    try:
        fields = json.loads(line, parse_constant=_refuse_constant, strict=False)
    except RecursionError as error:
        raise too_deep() from error
    except ValueError as error:
        reason = getattr(error, "msg", error)
        raise TemporalError(f"This is not JSON ({reason}). Put one object on each line.") from error
    if not isinstance(fields, dict):
        raise TemporalError('This is no JSON object. Write each as {"text": "..."} on one line.')
    _check_depth(fields)
    if _SURROGATE.search(json.dumps(fields, ensure_ascii=False)):
        raise TemporalError("A \\u escape here is half of a character. Complete it or remove it.")
    return fields


def read_json_lines(lines: Iterable[str], name: str, options: Options) -> Iterator[Record | Fault]:
    for number, line in enumerate(lines, start=1):
        try:
            if line := line.strip().lstrip("\ufeff"):  # Files that were joined keep their BOMs.
                yield make_record(parse_object(line), f"{name}:{number}", options)
        except TemporalError as error:
            yield Fault(f"{name}:{number}", str(error))


def _find_header(top: list[str], options: Options) -> tuple[int, str, list[str]]:
    """Return the header's line index, the separator and the names. A title may stand above it."""
    found = []
    for index, line in enumerate(top):
        for separator in _SEPARATORS:
            cells = next(
                csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), []
            )
            names = [cell.strip() for cell in cells]
            if find_column("text", names, options):
                found.append((sum(map(bool, names)) > 1, -index, len(names), separator, names))
        if any(is_wide for is_wide, *_ in found):
            break
    if not found:
        raise TemporalError(
            f"No column is named {options.text_column or 'text'!r} in the first {_HEADER_LINES} "
            "lines. Name the column that holds the documents with --text-column."
        )
    _, negated_index, _, separator, names = max(found, key=lambda each: each[:3])
    return -negated_index, separator, names


def read_table(lines: Iterator[str], name: str, options: Options) -> Iterator[Record | Fault]:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_LINE))
    top = list(islice(lines, _HEADER_LINES))
    if not "".join(top).strip():
        return
    index, separator, names = _find_header(top, options)
    options = replace(options, text_column=find_column("text", names, options))
    keys = [f"column {n}" if not x or x in names[: n - 1] else x for n, x in enumerate(names, 1)]
    body = chain(top[index + 1 :], lines)
    rows = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        where = f"{name}:{index + 2 + rows.line_num}"
        try:
            if (row := next(rows, None)) is None:
                return
            if any(cell.strip() for cell in row[len(keys) :]):
                raise TemporalError(
                    f"The row has {len(row)} cells, and the header {len(keys)}. Put double "
                    f"quotes around a cell that holds {separator!r}."
                )
            cells = [cell.strip() for cell in row]
            if any(cells) and cells != names:
                named = zip(keys, names, cells, strict=False)
                yield make_record(
                    {key: cell for key, x, cell in named if x or cell}, where, options
                )
        except csv.Error as error:
            yield Fault(where, f'A quoted cell is malformed ({error}). Double each " inside it.')
        except TemporalError as error:
            yield Fault(where, str(error))
