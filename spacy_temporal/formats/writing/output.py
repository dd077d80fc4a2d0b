"""Write a stream of results in the chosen format, and never over an old file before it is whole."""

import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from filelock import FileLock, Timeout

from ...errors import TemporalError
from .chronology import Json
from .forms import JOINED, Format, Target
from .table import format_table
from .timeml import format_timeml


def cannot_write(path: Path | str, error: OSError) -> TemporalError:
    return TemporalError(
        f"Cannot write {path} ({error.strerror}). Name a file in a writable folder that has room."
    )


@contextmanager
def claim_output(path: Path | None) -> Iterator[None]:
    """Keep other runs from this output. The system ends the claim if the process is killed."""
    if path is None or (path.exists() and not path.is_file() and not path.is_dir()):
        yield
        return
    target = path.resolve()
    lock = FileLock(target.with_name(f".{target.name}.lock"), timeout=0, is_singleton=True)
    try:
        target.parent.stat()  # The lock would make a missing folder.
        lock.acquire()
    except Timeout:
        raise TemporalError(
            f"Another run is writing {path}. Wait for it to end, or give -o another name."
        ) from None
    except OSError as error:
        raise cannot_write(path, error) from error
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            with suppress(OSError):
                Path(lock.lock_file).unlink()
        lock.release()


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Yield UTF-8 standard output, or a file that replaces `path` only if the run ends well."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
        try:
            yield sys.stdout
            sys.stdout.flush()
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            with suppress(OSError):  # Or Python would try, and fail, again as it exits.
                sys.stdout.close()
            raise cannot_write("standard output", error) from error
        return
    is_device = path.exists() and not path.is_file()  # Such as /dev/null, which must stay one.
    target = path if is_device else path.resolve()
    partial = path if is_device else target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        with partial.open("w", encoding="utf-8", errors="replace", newline="") as file:
            yield file
        if not is_device:
            partial.replace(target)
    except OSError as error:
        raise cannot_write(path, error) from error
    finally:
        if not is_device and partial.exists():
            partial.unlink()


def _write_timeml(results: Iterator[tuple[str, Json]], path: Path | None) -> None:
    """TimeML holds one document to a file, so several go into a folder."""
    first = list(islice(results, 2))
    if len(first) < 2 and not (path and path.is_dir()):
        with open_output(path) as stream:
            stream.writelines(format_timeml(result) for _, result in first)
        return
    if path is None or path.is_file():
        raise TemporalError("TimeML holds one document to a file. For several, give -o a folder.")
    path.mkdir(parents=True, exist_ok=True)
    for number, (_, result) in enumerate(chain(first, results), start=1):
        name = re.sub(r"[^\w.-]+", "_", Path(str(result["id"])).name)[:50]
        with open_output(path / f"{number:06}-{name}.tml") as stream:
            stream.write(format_timeml(result))


def _write_joined(results: Iterable[tuple[str, Json]], target: Target, stream: TextIO) -> None:
    from ...collection.merged import collect

    module, _, name = JOINED[target.form].partition(":")
    writer = getattr(import_module(f".{module}", __package__), name)
    plain = (result for _, result in results)
    written = writer(collect(plain, corrections=target.corrections, detail=target.detail))
    if isinstance(written, bytes):
        stream.buffer.write(written)
    else:
        stream.write(written)


def _write_each(results: Iterable[tuple[str, Json]], target: Target, stream: TextIO) -> None:
    from .page import format_page
    from .spreadsheets import write_events, write_itineraries

    if target.form is Format.HTML:
        plain = (result for _, result in results)
        stream.write(format_page(plain, detail=target.detail, corrections=target.corrections))
    elif target.form is Format.CSV:
        write_events(results, stream)
    elif target.form is Format.ITINERARIES:
        write_itineraries(results, stream)
    else:
        is_json = target.form is Format.JSONL
        for _, result in results:
            # JSON is ASCII, so no reader takes a Unicode line separator for a line's end.
            text = json.dumps(result) if is_json else format_table(result, target.detail)
            print(text, file=stream, flush=True)


def write_results(results: Iterable[tuple[str, Json]], target: Target) -> None:
    """`results` pairs each with the name of its file."""
    if (corrections := target.corrections) and target.form not in JOINED:
        results = ((source, corrections.apply(result)) for source, result in results)
    with claim_output(target.path):
        if target.form is Format.TIMEML:
            _write_timeml(iter(results), target.path)
            return
        with open_output(target.path) as stream:
            (_write_joined if target.form in JOINED else _write_each)(results, target, stream)
