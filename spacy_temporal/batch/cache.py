"""Results kept between runs, so that only new and changed documents are analysed."""

import hashlib
import json
import sqlite3
import sys
import time
import zlib
from dataclasses import asdict, replace
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from ..formats.reading.records import Record
from .analysing import Model

MAX_BYTES = 10**9
MAX_DAYS = 30

_PACKAGE = Path(__file__).parents[1]
_SETUP = """
PRAGMA auto_vacuum = FULL;
PRAGMA secure_delete = ON;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, result BLOB);
CREATE TABLE IF NOT EXISTS uses (key TEXT PRIMARY KEY, time REAL, size INTEGER);
"""
_STALE = """
SELECT key FROM (SELECT key, time, SUM(size) OVER (ORDER BY time DESC) AS total FROM uses)
WHERE time < ? OR total > ?
"""


def _fingerprint(model: Model) -> str:
    """Digest all but the document that a result rests on: options, weights, code and libraries."""
    digest = hashlib.sha256(replace(model, gpu_id=min(model.gpu_id, 0)).describe().encode())
    for path in sorted(filter(Path.is_file, _PACKAGE.rglob("*"))):
        if path.suffix in (".py", ".txt", ".csv", ".json"):
            digest.update(path.read_bytes())
    digest.update(repr(sorted({f"{x.name} {x.version}" for x in distributions()})).encode())
    return digest.hexdigest()


class Cache:
    """A cache that cannot be used costs a warning, and never a run."""

    def __init__(self, folder: Path, model: Model) -> None:
        self.path = folder / "results.sqlite"
        self._fingerprint, self._room = _fingerprint(model), MAX_BYTES
        self._database: sqlite3.Connection | None = None
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self.path.touch(0o600)  # It holds the words of users' documents.
            self._database = sqlite3.connect(self.path, timeout=30)
            self._database.executescript(_SETUP)
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        if self._database:
            self._database.close()
        self._database = None
        print(
            f"Warning: Cannot keep results in {self.path} ({error}). Delete that file, or give "
            "--cache another folder.",
            file=sys.stderr,
        )

    def _run(self, *statements: tuple[str, tuple[Any, ...]]) -> list[Any]:
        """Run the statements as one transaction, and return the first one's rows."""
        if (database := self._database) is None:
            return []
        try:
            with database:
                return next(iter([database.execute(*each).fetchall() for each in statements]))
        except sqlite3.Error as error:
            self._give_up(error)
            return []

    def key(self, record: Record) -> str:
        """The pipeline only passes on the id and `meta`, so a file may be moved or renamed."""
        read = asdict(replace(record, id=None, meta={}, warnings=[]))
        return hashlib.sha256(json.dumps([self._fingerprint, read]).encode()).hexdigest()

    def get(self, key: str, record: Record) -> dict[str, Any] | None:
        rows = self._run(
            ("SELECT result FROM results WHERE key = ?", (key,)),
            ("UPDATE uses SET time = ? WHERE key = ?", (time.time(), key)),
        )
        try:
            result = json.loads(zlib.decompress(rows[0][0]))
        except (IndexError, zlib.error):
            return None
        self._room -= len(rows[0][0])
        return {**result, "id": record.id, "meta": record.meta}

    def put(self, key: str, result: dict[str, Any]) -> None:
        if self._room > 0:  # A corpus that outgrows the cache keeps its start there.
            packed = zlib.compress(json.dumps({**result, "id": None, "meta": {}}).encode())
            self._room -= len(packed)
            self._run(
                ("REPLACE INTO results VALUES (?, ?)", (key, packed)),
                ("REPLACE INTO uses VALUES (?, ?, ?)", (key, time.time(), len(packed))),
            )

    def close(self) -> None:
        limits = time.time() - MAX_DAYS * 86_400, MAX_BYTES
        tables = ("results", "uses")
        self._run(*((f"DELETE FROM {table} WHERE key IN ({_STALE})", limits) for table in tables))
        if self._database:
            self._database.close()
