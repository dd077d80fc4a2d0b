"""Walk folders, and give each file, and each file inside it, to its reader."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...errors import TemporalError
from .fields import UNUSED_DATES
from .hidden import is_hidden
from .isolation import read_isolated
from .kinds.mailboxes import mail_suffix
from .kinds.slack import is_index
from .kinds.table import ADVICE, KINDS, UNNAMED, Kind, why_unread
from .language import language_warning
from .records import STDIN, Fault, Options, Record, too_deep, wrong_encoding
from .signing import with_own_date_and_writer
from .sources import Source, suffix_of

SUFFIXES = sorted(KINDS)
_EMPTY = "It holds no document. Check that it was saved whole."
MAX_NESTING = 10  # Of archives, mailboxes and attachments.


def _kind_of(source: Source) -> Kind | None:
    """Mail is often kept in files with no suffix, as in a Maildir."""
    if source.suffix in KINDS or source.suffix in ADVICE:
        return KINDS.get(source.suffix)
    if source.is_stdin or (source.data is None and not os.path.isfile(source.name)):
        return None  # To look into a pipe would use it up.
    with suppress(OSError):
        if (start := source.data) is None:
            with open(source.name, "rb") as file:
                start = file.read(2**14)
        return KINDS.get(mail_suffix(start[: 2**14]) or "")
    return None


def _reason(error: Exception, kind: Kind) -> str:
    if isinstance(error, TemporalError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.strerror}. Check the path and its permissions."
    if isinstance(error, UnicodeError):
        return str(wrong_encoding())
    return (
        f"This is no readable {kind.name} ({str(error)[:100]}). Open it in the program that made "
        "it, and save a new copy."
    )


def _read(source: Source, kind: Kind, options: Options, depth: int) -> Iterator[Record | Fault]:
    try:
        if depth > MAX_NESTING:
            raise too_deep(MAX_NESTING)
        reader = partial(read_isolated, kind.reader) if kind.is_isolated else kind.reader
        for item in reader(source, options):
            if isinstance(item, Source):
                yield from _read_inner(item, source, options, depth + 1)
            elif isinstance(item, Record) and kind.is_prose:
                yield with_own_date_and_writer(item, options.day_first)
            else:
                yield item
    except Exception as error:  # Libraries' errors share no base class, and each costs one file.
        yield Fault(source.label, _reason(error, kind))


def _read_inner(
    source: Source, outer: Source, options: Options, depth: int
) -> Iterator[Record | Fault]:
    if not (kind := _kind_of(source)):
        yield Fault(source.name, why_unread(source.suffix), is_error=False)
        return
    for item in _read(replace(source, unpacked=outer.unpacked), kind, options, depth):
        if isinstance(item, Record):
            item.date, item.meta = item.date or source.date, source.meta | item.meta
        yield item


def _files_under(folder: str) -> Iterator[Path]:
    for file in sorted(Path(folder).rglob("*")):
        path = file.relative_to(folder)
        is_undelivered = path.parent.name == "tmp" and (file.parents[1] / "cur").is_dir()
        is_left_out = is_hidden(path.as_posix(), lambda other: Path(folder, other).exists())
        if file.is_file() and not (is_undelivered or is_left_out):
            yield file


def list_files(paths: Iterable[str]) -> tuple[list[str], list[str]]:
    """Return the files to read, and those in folders that are of no supported kind.

    Hidden files, and the like, are neither.
    """
    files: list[str] = []
    skipped: list[str] = []
    for path in paths:
        if path != STDIN and Path(path).is_dir():
            n_before, found = len(files), list(map(str, _files_under(path)))
            for file in found:
                (files if _kind_of(Source(file, suffix_of(file))) else skipped).append(file)
            if len(files) == n_before:
                raise TemporalError(
                    f"{path} holds no {', '.join(SUFFIXES)} file. "
                    + (why_unread(suffix_of(found[0])) if found else "Name the files to read.")
                )
        elif path == STDIN or Path(path).exists():
            files.append(path)
        else:
            raise TemporalError(f"{path} does not exist. Check the path.")
    return files, skipped


def report_skipped(skipped: Iterable[str]) -> Iterator[tuple[str, Fault]]:
    return ((name, Fault(name, why_unread(suffix_of(name)), is_error=False)) for name in skipped)


def read_records(files: Iterable[str], options: Options) -> Iterator[tuple[str, Record | Fault]]:
    """Yield each record with its file's name."""
    for name in files:
        source = Source(name, suffix_of(name))
        if source.suffix in ADVICE:
            yield name, Fault(name, why_unread(source.suffix))
            continue
        said: set[str] = set()  # What is true of a column is said once, and not for each row.
        item = None
        for item in _read(source, _kind_of(source) or UNNAMED, options, 0):
            if isinstance(item, Record):
                item.date, item.author = item.date or options.date, item.author or options.author
                item.warnings = [each for each in item.warnings if each not in said]
                said.update(each for each in item.warnings if each.startswith(UNUSED_DATES))
                item.warnings += filter(None, [language_warning(item.text)])
            yield source.label, item
        if item is None and not is_index(source):
            yield source.label, Fault(source.label, _EMPTY, is_error=False)
