"""Read .jsonl, and .json: an array of objects, one object, or lines of them."""

import re
from collections.abc import Iterator
from itertools import chain

from ....decoding import decode, open_text
from ....errors import TemporalError
from ..fields import find_text, make_record
from ..records import Fault, Options, Record
from ..rows import check_object, parse_json, read_json_lines, read_lines
from ..sources import Source
from . import slack

_ARRAY = re.compile(r"\s*\[\s*(\{|$)")


def read_lines_file(source: Source, options: Options) -> Iterator[Record | Fault]:
    """An array of objects is often saved as .jsonl."""
    with source.open() as file:
        lines = read_lines(open_text(file, options.encoding))
        first = next(lines, "")
        if not _ARRAY.match(first):
            yield from read_json_lines(chain([first], lines), source.name, options)
            return
    yield from read_json_text(decode(source.read(), options.encoding), source, options)


def read_json_text(text: str, source: Source, options: Options) -> Iterator[Record | Fault]:
    try:
        items = parse_json(text)
    except TemporalError:
        raise
    except ValueError as error:
        raise TemporalError(f"This is not JSON ({error}). Mend it there.") from error
    if isinstance(items, dict) and "text" not in items and not find_text(items, options):
        # An export often wraps its array: {"count": 2, "articles": [...]}.
        arrays = [x for x in items.values() if isinstance(x, list) and x and isinstance(x[0], dict)]
        items = arrays[0] if len(arrays) == 1 else items
    items = items if isinstance(items, list) else [items]
    if slack.is_channel(items):
        yield slack.read_channel(items, source, options)
        return
    for number, fields in enumerate(items, start=1):
        where = f"{source.label}:{number}"
        try:
            fields = {options.text_column or "text": fields} if isinstance(fields, str) else fields
            yield make_record(check_object(fields), where, options)
        except TemporalError as error:
            yield Fault(where, str(error))


def _is_lines(source: Source, options: Options) -> bool:
    """JSON Lines is often saved as .json, and must still be streamed."""
    with source.open() as file:
        lines = filter(str.strip, read_lines(open_text(file, options.encoding)))
        first = next(lines, "").strip()
        return first.startswith("{") and first.endswith("}") and any(lines)


def read_json(source: Source, options: Options) -> Iterator[Record | Fault]:
    if _is_lines(source, options):
        yield from read_lines_file(source, options)
    elif not slack.is_index(source):
        yield from read_json_text(decode(source.read(), options.encoding), source, options)
