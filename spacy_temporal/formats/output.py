"""Where results go."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..errors import TemporalError


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Yield UTF-8 standard output, or a file that replaces `path` only if the run ends well."""
    if path is None or str(path) == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        yield sys.stdout
        return
    is_device = path.exists() and not path.is_file()  # Such as /dev/null, which must stay one.
    target = path if is_device else path.resolve()
    partial = path if is_device else target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        file = partial.open("w", encoding="utf-8", errors="replace", newline="\n")
    except OSError as error:
        raise TemporalError(
            f"Cannot write {path} ({error.strerror}). Name a file in a writable folder."
        ) from error
    try:
        with file:
            yield file
        if not is_device:
            partial.replace(target)
    finally:
        if not is_device:
            partial.unlink(missing_ok=True)
