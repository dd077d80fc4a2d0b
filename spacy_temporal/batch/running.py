"""One run of `analyze`: read, analyse, report faults and write."""

import sys
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from time import monotonic
from typing import Any

from tqdm import tqdm

from ..formats.reading.records import Fault, Record
from ..formats.writing.forms import Format, Target
from ..formats.writing.output import claim_output, write_results
from .analysing import Model, Outcome
from .cache import Cache
from .journal import Journal, digest
from .tally import Tally
from .workers import Workers, analyse_all

Items = Iterator[tuple[str, Record | Fault]]

_LOG_SECONDS = 30  # A terminal gets a bar, and a log a line this often.


class Run:
    def __init__(self, model: Model, workers: Workers, cache: Cache | None = None) -> None:
        self.model, self.workers, self.cache = model, workers, cache
        self.tally = Tally()

    @property
    def n_faults(self) -> int:
        return self.tally.n_errors

    def _analysed(
        self, items: Items, n_done: int, is_quiet: bool
    ) -> Iterator[tuple[str, str, Any]]:
        """Yield each item's digest, file and result, which is None for a fault."""
        labels: deque[tuple[str, str, str | None]] = deque()

        def noted() -> Iterator[Record | Outcome]:
            for source, item in items:
                self.tally.warn(item)
                key = known = None
                if self.cache and isinstance(item, Record):
                    known = self.cache.get(key := self.cache.key(item), item)
                self.tally.n_reused += bool(known)
                labels.append((digest(item), source, None if known else key))
                yield known or item

        is_watched, due = sys.stderr.isatty(), monotonic() + _LOG_SECONDS
        results = analyse_all(noted(), self.model, self.workers)
        is_hidden = is_quiet or not is_watched
        for result in tqdm(results, unit=" docs", initial=n_done, disable=is_hidden, leave=False):
            if not (is_quiet or is_watched) and monotonic() > due:
                print(f"{self.tally.n_documents + 1:,} docs so far.", file=sys.stderr)
                due = monotonic() + _LOG_SECONDS
            name, source, key = labels.popleft()
            self.tally.add(source, result)
            if self.cache and key and not isinstance(result, Fault):
                self.cache.put(key, result)
            yield name, source, None if isinstance(result, Fault) else result

    def _write(self, results: Iterator[tuple[str, Any]], target: Target) -> None:
        # If nothing could be read, an existing output is kept.
        if (first := next(results, None)) or not self.n_faults:
            write_results(chain([first] if first else [], results), target)

    def stream(self, items: Items, target: Target) -> None:
        is_scrolling = target.form in (Format.TABLE, Format.JSONL) and sys.stdout.isatty()
        done = self._analysed(items, 0, is_scrolling)
        self._write(((source, result) for _, source, result in done if result), target)

    def save(self, items: Items, target: Target, output: Path, resume: bool) -> None:
        with claim_output(output):
            self._save(items, target, output, resume)

    def _save(self, items: Items, target: Target, output: Path, resume: bool) -> None:
        journal = Journal(output, replace(self.model, gpu_id=-1).describe())
        journal.begin(resume)
        n_done = 0
        for entry in journal.entries():
            _, item = next(items, (None, None))
            if item is None or digest(item) != entry["key"]:
                raise journal.changed(f"input (record {n_done + 1}, from {entry['source']})")
            self.tally.warn(item)
            if entry["result"] is None and isinstance(item, Record):
                item = Fault(str(item.id), "This document could not be analysed.")
            self.tally.add(entry["source"], item)
            n_done += 1
        if n_done:
            print(f"Resuming after {n_done} documents.", file=sys.stderr)
        for key, source, result in self._analysed(items, n_done, is_quiet=False):
            journal.append(key, source, result)
        saved = ((entry["source"], entry["result"]) for entry in journal.entries())
        self._write((pair for pair in saved if pair[1]), target)
        journal.path.unlink()
