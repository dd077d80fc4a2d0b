"""Read plain text, and standard input or a file of no known suffix, which may hold more."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ....decoding import decode, open_text
from ..draft import plain
from ..records import MAX_BYTES, MAX_CHARACTERS, Options, Record, check_decoded, check_length
from ..rows import read_json_lines, read_lines
from ..sources import Item, Source
from ..wrapping import unwrap
from . import whatsapp
from .delimited import read_table

_MAX_TEXT_BYTES = 4 * (MAX_CHARACTERS + 1)  # No encoding takes more for a character.
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|\x00")  # A log's colours, and an export's padding.


def _text_record(data: bytes, name: str, options: Options) -> Record:
    check_length(len(data) // 4)
    check_length(len(text := decode(data, options.encoding)))
    check_decoded(text)
    text = _CONTROLS.sub("", text)
    if whatsapp.is_chat(text):
        return whatsapp.read_chat(text, name, options)
    return Record(name, plain(unwrap(text.replace("\u00a0", " "))))


def read_text(source: Source, options: Options) -> Iterator[Item]:
    with source.open() as file:
        data = file.read(_MAX_TEXT_BYTES)
    if data.startswith(b"{\\rtf"):
        yield replace(source, suffix=".rtf")
    else:
        yield _text_record(data, source.name, options)


def read_unnamed(source: Source, options: Options) -> Iterator[Item]:
    """Read JSON if it looks so, a table if a text column is named, and otherwise text."""
    with source.open() as file:
        start = re.sub(rb"[\0\s\xef\xbb\xbf\xfe\xff]", b"", file.peek()[:4096])
        if start.startswith(b'[{"'):
            yield Source(source.label, ".json", file.read(MAX_BYTES + 1))
        elif start.startswith(b'{"') or (source.is_stdin and options.text_column):
            reader = read_json_lines if start.startswith(b'{"') else read_table
            yield from reader(read_lines(open_text(file, options.encoding)), source.label, options)
        else:
            yield Source(source.label, ".txt", file.read(_MAX_TEXT_BYTES))
