"""A run's finished documents, kept beside its output so that a killed run can go on."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..errors import TemporalError
from ..formats.reading.records import Fault, Record
from ..formats.writing.output import cannot_write


def digest(item: Record | Fault) -> str:
    return hashlib.sha256(json.dumps(asdict(item), default=str).encode()).hexdigest()[:16]


class Journal:
    """One line of settings, then one for each input record: its digest, file and result."""

    def __init__(self, output: Path, settings: str) -> None:
        target = output.resolve()
        self.path = target.with_name(f".{target.name}.journal")
        self._output, self._header = output, json.dumps(settings).encode() + b"\n"

    def begin(self, resume: bool) -> None:
        """Start afresh, or with `resume` drop only a last line that a kill cut short."""
        try:
            if resume and self.path.is_file():
                with self.path.open("r+b") as file:
                    header = file.readline()
                    if header == self._header:
                        file.truncate(len(header) + sum(len(x) for x in file if x.endswith(b"\n")))
                        return
                    if header.endswith(b"\n"):
                        raise self.changed("model or its options")
            self.path.write_bytes(self._header)
        except OSError as error:
            raise cannot_write(self._output, error) from error

    def changed(self, what: str) -> TemporalError:
        return TemporalError(
            f"The {what} changed since the run that was stopped. Restore that, or leave out "
            "--resume to start again."
        )

    def entries(self) -> Iterator[dict[str, Any]]:
        with self.path.open("rb") as file:
            file.readline()
            yield from map(json.loads, file)

    def append(self, key: str, source: str, result: dict[str, Any] | None) -> None:
        line = json.dumps({"key": key, "source": source, "result": result}) + "\n"
        try:
            with self.path.open("ab") as file:
                file.write(line.encode())
        except OSError as error:
            raise cannot_write(self._output, error) from error
