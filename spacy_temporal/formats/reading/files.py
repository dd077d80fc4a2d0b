"""Choose each file's reader, and walk folders."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ...errors import TemporalError
from . import documents
from .decoding import open_text, unwrap
from .records import MAX_CHARACTERS, STDIN, Fault, Options, Record, check_length, check_size
from .rows import read_json_lines, read_lines, read_table

Reader = Callable[[Path, Options], Iterator[Record | Fault]]

_WHOLE: dict[str, Reader] = {
    ".docx": documents.read_word,
    ".eml": documents.read_email,
    ".tml": documents.read_timeml_text,
    ".xml": documents.read_timeml_text,
    ".spacy": documents.read_docbin,
}
_MARKDOWN, _JSON_LINES, _TABLES = {".md", ".markdown"}, {".jsonl", ".ndjson"}, {".csv", ".tsv"}
SUFFIXES = sorted({".txt", *_MARKDOWN, *_JSON_LINES, *_TABLES, *_WHOLE})
_NOT_PLAIN = {".json", ".html", ".htm", ".rtf", ".pdf", ".doc", ".odt", ".xls", ".xlsx", ".msg"}


def _read_text(name: str, label: str, options: Options) -> Iterator[Record | Fault]:
    suffix = Path(name).suffix.lower()
    with ExitStack() as stack:
        stream = open_text(
            sys.stdin.buffer if name == STDIN else stack.enter_context(open(name, "rb"))
        )
        stack.callback(lambda: stream.closed or stream.detach())
        lines, top = read_lines(stream), []
        for line in lines:
            top.append(line)
            if line.strip():
                break
        lines = chain(top, lines)
        looks_like_json = suffix not in (".txt", *_MARKDOWN) and re.match(
            r'\s*\{\s*"', "".join(top)
        )
        if suffix in _TABLES or (name == STDIN and options.text_column and not looks_like_json):
            yield from read_table(lines, label, options)
        elif suffix in _JSON_LINES or looks_like_json:
            yield from read_json_lines(lines, label, options)
        elif suffix in _NOT_PLAIN:
            raise TemporalError(
                f"{suffix} files are not supported. Save it as one of {', '.join(SUFFIXES)}."
            )
        else:
            check_length(text := "".join(top) + stream.read(MAX_CHARACTERS + 1))
            text = text.replace("\u00a0", " ")  # spaCy would make a token of each.
            yield Record(
                label, documents.markdown_text(text) if suffix in _MARKDOWN else unwrap(text)
            )


def _read_file(name: str, options: Options) -> Iterator[Record | Fault]:
    label = "stdin" if name == STDIN else name
    try:
        if reader := _WHOLE.get(Path(name).suffix.lower()):
            check_size(Path(name).stat().st_size)
            yield from reader(Path(name), options)
        else:
            yield from _read_text(name, label, options)
    except OSError as error:
        yield Fault(label, f"{error.strerror}. Check the path and its permissions.")
    except TemporalError as error:
        yield Fault(label, str(error))


def list_files(paths: Iterable[str]) -> tuple[list[str], list[str]]:
    """Return the files to read, and those in folders that are of no supported kind.

    Hidden files, and the lock files that Word leaves, are neither.
    """
    files: list[str] = []
    skipped: list[str] = []
    for path in paths:
        if path != STDIN and Path(path).is_dir():
            found = [
                file
                for file in sorted(Path(path).rglob("*"))
                if file.is_file()
                and not any(p.startswith((".", "~$")) for p in file.relative_to(path).parts)
            ]
            usable = [str(file) for file in found if file.suffix.lower() in SUFFIXES]
            if not usable:
                raise TemporalError(
                    f"{path} holds no {', '.join(SUFFIXES)} file. Name the files to read."
                )
            files += usable
            skipped += (str(file) for file in found if file.suffix.lower() not in SUFFIXES)
        elif path == STDIN or Path(path).exists():
            files.append(path)
        else:
            raise TemporalError(f"{path} does not exist. Check the path.")
    return files, skipped


def read_records(files: Iterable[str], options: Options) -> Iterator[tuple[str, Record | Fault]]:
    """Yield each record with its file's name."""
    for name in files:
        for item in _read_file(name, options):
            if isinstance(item, Record) and item.date is None:
                item = replace(item, date=options.date)
            yield "stdin" if name == STDIN else name, item
