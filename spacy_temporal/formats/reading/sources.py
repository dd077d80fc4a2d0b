"""A file to read: on disk, on standard input, or inside another."""

import io
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...decoding import SAMPLE_BYTES
from .records import MAX_BYTES, STDIN, Fault, Options, Record, check_size


class _Borrowed(io.RawIOBase):
    """Standard input, which gives what has come so far and stays open."""

    def __init__(self, file: Any) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._file.readinto1(buffer)


@dataclass(frozen=True)
class Source:
    name: str  # The path, and then the names of whatever it lies in.
    suffix: str
    data: bytes | None = None  # None while it is still on disk.
    date: str | None = None  # The date and fields of the message that it is attached to.
    meta: dict[str, Any] = field(default_factory=dict)
    # For a file in an archive: reads another by its path from this one's folder.
    beside: Callable[[str], bytes | None] | None = None
    # The size of every file in each archive opened so far, shared by all that is nested in one.
    unpacked: list[int] = field(default_factory=list)

    @property
    def is_stdin(self) -> bool:
        return self.data is None and self.name == STDIN

    @property
    def label(self) -> str:
        return "stdin" if self.is_stdin else self.name

    def open(self) -> io.BufferedReader:
        if self.is_stdin:
            raw: Any = _Borrowed(sys.stdin.buffer)
        else:
            raw = io.FileIO(self.name) if self.data is None else io.BytesIO(self.data)
        return io.BufferedReader(raw, SAMPLE_BYTES)

    def read(self) -> bytes:
        """Return every byte, or refuse a file that is over the limit."""
        data = self.data
        if data is None:
            check_size(0 if self.is_stdin else os.path.getsize(self.name))
            with self.open() as file:
                data = file.read(MAX_BYTES + 1)
        check_size(len(data))
        return data

    def neighbour(self, path: str) -> bytes | None:
        if self.data is not None:
            return self.beside(path) if self.beside else None
        other = Path(self.name).absolute().parent / path
        return Source(str(other), other.suffix).read() if other.is_file() else None


# A reader yields a Source for each file that it finds inside its own.
Item = Record | Fault | Source
Reader = Callable[[Source, Options], Iterator[Item]]


def suffix_of(name: str) -> str:
    return Path(name).suffix.lower()
