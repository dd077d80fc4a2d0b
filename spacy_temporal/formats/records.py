"""Read users' documents from text files, JSON Lines, folders and standard input."""

import codecs
import json
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import TemporalError

STDIN = "-"
MAX_CHARACTERS = 1_000_000  # spaCy's parser needs about 1 GB for every 100,000.

_JSON_LINES = {".jsonl", ".ndjson"}
_IN_FOLDERS = {".txt", ".md", *_JSON_LINES}
_NOT_PLAIN = {".csv", ".tsv", ".json", ".xml", ".tml", ".html", ".htm", ".eml", ".rtf", ".pdf"}
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


@dataclass
class Record:
    id: str | int
    text: str
    date: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)


@dataclass
class Fault:
    """A file or a record that cannot be read. The others still can."""

    where: str
    message: str


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    if _BINARY.search(text):
        raise TemporalError("This is not a text file. Save it as plain text, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _checked(record: Record) -> Record:
    if len(record.text) > MAX_CHARACTERS:
        raise TemporalError(
            f"The text has {len(record.text):,} characters, and the limit is {MAX_CHARACTERS:,}. "
            "Split it, for instance by chapter."
        )
    return record


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a JSON value")


def _parse_record(line: str, where: str) -> Record:
    from ..annotations.dates import iso_date  # It imports spaCy, which is slow.

    try:
        fields = json.loads(line, parse_constant=_refuse_constant)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        raise TemporalError(f"This is not JSON ({reason}). Put one object on each line.") from error
    if not isinstance(fields, dict):
        raise TemporalError('This is no JSON object. Write each as {"text": "..."} on one line.')
    if _SURROGATE.search(json.dumps(fields, ensure_ascii=False)):
        raise TemporalError("A \\u escape here is half of a character. Complete it or remove it.")
    keys = {key.strip().lower(): key for key in fields} | {key: key for key in fields}
    name, text, date = (fields.pop(keys.get(key), None) for key in ("id", "text", "date"))
    if not isinstance(text, str):
        raise TemporalError('The record has no "text" string. Put the document in that field.')
    day = None if date in (None, "") else iso_date(date)
    return _checked(Record(where if name is None else name, text, day, fields))


def _is_json_lines(text: str) -> bool:
    return re.match(r'\s*\{\s*"', text) is not None


def _read_file(name: str) -> Iterator[Record | Fault]:
    suffix = Path(name).suffix.lower()
    try:
        text = _decode(sys.stdin.buffer.read() if name == STDIN else Path(name).read_bytes())
        if suffix not in _JSON_LINES and not (suffix != ".txt" and _is_json_lines(text)):
            if suffix in _NOT_PLAIN:
                raise TemporalError(
                    f"{suffix} files are not supported. Save it as plain text (.txt), or as JSON "
                    'Lines (.jsonl) of {"id", "text", "date"}.'
                )
            yield _checked(Record("stdin" if name == STDIN else name, text))
            return
    except OSError as error:
        yield Fault(name, f"{error.strerror}. Check the path and its permissions.")
        return
    except TemporalError as error:
        yield Fault(name, str(error))
        return
    for number, line in enumerate(text.split("\n"), start=1):
        where = f"{'stdin' if name == STDIN else name}:{number}"
        try:
            if line.strip():
                yield _parse_record(line, where)
        except TemporalError as error:
            yield Fault(where, str(error))


def list_files(paths: Iterable[str]) -> list[str]:
    """Replace each folder with the text and JSON Lines files under it, hidden ones aside."""
    files = []
    for path in paths:
        if path != STDIN and Path(path).is_dir():
            found = [
                str(file)
                for file in sorted(Path(path).rglob("*"))
                if file.suffix.lower() in _IN_FOLDERS
                and file.is_file()
                and not any(part.startswith(".") for part in file.relative_to(path).parts)
            ]
            if not found:
                kinds = ", ".join(sorted(_IN_FOLDERS))
                raise TemporalError(f"{path} holds no {kinds} file. Name the files to read.")
            files += found
        elif path == STDIN or Path(path).exists():
            files.append(path)
        else:
            raise TemporalError(f"{path} does not exist. Check the path.")
    return files


def read_records(files: Iterable[str]) -> Iterator[Record | Fault]:
    for name in files:
        yield from _read_file(name)
