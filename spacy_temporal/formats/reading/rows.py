"""Parse JSON, and stream JSON Lines."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from ...errors import TemporalError
from .fields import make_record
from .records import MAX_CHARACTERS, MAX_DEPTH, Fault, Options, Record, check_decoded, too_deep

MAX_LINE = 12 * MAX_CHARACTERS  # A document at the limit, with every character escaped.
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def read_lines(stream: TextIO) -> Iterator[str]:
    """Yield each line. One far over the limit is cut, to be refused later."""
    while line := stream.readline(MAX_LINE):
        rest = line
        while len(rest) == MAX_LINE and not rest.endswith("\n"):
            rest = stream.readline(MAX_LINE)
        yield line


def _finite(number: str) -> float | None:
    """Python writes NaN and Infinity, and 1e999 overflows. A result that held one is no JSON."""
    return value if math.isfinite(value := float(number)) else None


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        nested = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [x for own in nested for x in own if isinstance(x, dict | list)]):
            return
    raise too_deep()


def parse_json(text: str) -> Any:
    """Raise ValueError for what is not JSON."""
    check_decoded(text)
    try:
        return json.loads(text, parse_constant=_finite, parse_float=_finite, strict=False)
    except RecursionError as error:
        raise too_deep() from error


def check_object(fields: Any) -> dict[str, Any]:
    if not isinstance(fields, dict):
        raise TemporalError('This is no JSON object. Write each as {"text": "..."}.')
    _check_depth(fields)
    if _SURROGATE.search(json.dumps(fields, ensure_ascii=False)):
        raise TemporalError("A \\u escape here is half of a character. Complete it or remove it.")
    return fields


def parse_object(line: str) -> dict[str, Any]:
    if len(line) >= MAX_LINE:
        raise TemporalError(f"The line is over the limit of {MAX_LINE:,} characters. Split it.")
    try:
        return check_object(parse_json(line))
    except TemporalError:
        raise
    except ValueError as error:
        reason = getattr(error, "msg", error)
        raise TemporalError(f"This is not JSON ({reason}). Put one object on each line.") from error


def read_json_lines(lines: Iterable[str], name: str, options: Options) -> Iterator[Record | Fault]:
    for number, line in enumerate(lines, start=1):
        try:
            if line := line.strip().lstrip("\ufeff"):  # Files that were joined keep their BOMs.
                yield make_record(parse_object(line), f"{name}:{number}", options)
        except TemporalError as error:
            yield Fault(f"{name}:{number}", str(error))
