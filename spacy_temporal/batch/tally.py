"""Tell the user of faults and warnings as they come, and at the end what was and was not read."""

import sys
from tempfile import SpooledTemporaryFile

from tqdm import tqdm

from ..formats.reading.records import Fault, Record


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() else "?" for c in text)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


class Tally:
    def __init__(self) -> None:
        self.n_documents = self.n_files = self.n_errors = self.n_unread = self.n_warned = 0
        self.n_reused = 0
        self._last_file: str | None = None
        # A corpus may have a million bad rows.
        self._unread = SpooledTemporaryFile(2**20, "w+", encoding="utf-8")  # noqa: SIM115

    def warn(self, item: Record | Fault) -> None:
        if isinstance(item, Record) and item.warnings:
            self.n_warned += 1
            for warning in item.warnings:
                tqdm.write(_printable(f"Warning: {item.id}: {warning}"), file=sys.stderr)

    def add(self, file: str, outcome: object) -> None:
        """Count a fault, or else a document that was read."""
        if not isinstance(outcome, Fault):
            self.n_documents += 1
            self.n_files += file != self._last_file
            self._last_file = file
            return
        line = _printable(f"{outcome.where}: {outcome.message}")
        self.n_unread += 1
        self._unread.write(f"  {line}\n")
        if outcome.is_error:
            self.n_errors += 1
            tqdm.write(f"Error: {line}", file=sys.stderr)

    def close(self) -> None:
        read = (
            f"Read {_counted(self.n_documents, 'document')} from {_counted(self.n_files, 'file')}"
        )
        warned = f", {self.n_warned:,} with a warning" if self.n_warned else ""
        unread = f" Not read ({self.n_unread:,}):" if self.n_unread else ""
        if self.n_reused:
            n_new = self.n_documents - self.n_reused
            print(
                f"Analysed {n_new:,}, and took {self.n_reused:,} from the cache.", file=sys.stderr
            )
        print(f"{read}{warned}.{unread}", file=sys.stderr)
        with self._unread as lines:
            lines.seek(0)
            sys.stderr.writelines(lines)
