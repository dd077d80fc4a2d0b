"""Join the stand-off labels in `assets/passages` to their texts."""

import gzip
import hashlib
import json
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from ...errors import TemporalError
from ..books import read_book
from .labels import Passage
from .storage import labels_from_json

FACTS = ("id", "work", "split", "genre", "date", "author")
FILES = ("passages.jsonl", "labels.jsonl.gz", "second_labels.jsonl.gz")


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_rows(path: Path) -> dict[str, dict[str, Any]]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            return {row["id"]: row for row in map(json.loads, file)}
    except (OSError, EOFError, ValueError) as error:
        raise TemporalError(
            f"Cannot read the labelled passages in {path} ({error}). Run this from a clone of "
            "the project, or give --assets its assets folder."
        ) from error


def write_rows(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    """The same rows always give the same bytes."""
    lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
    data = "".join(lines).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def _documents(raw: Path, work: str) -> dict[str | None, str]:
    if work not in ("wikinews", "gum"):
        return {None: read_book(raw / work)}
    from ..texts import TEXT_READERS  # It imports spaCy, which a book does not need.

    return {each.name: each.text for each in TEXT_READERS[work](raw)}


def _text(row: dict[str, Any], documents: Callable[[str], dict[str | None, str]]) -> str:
    if "text" in row:
        return row["text"]
    text = documents(row["work"]).get(row["document"], "")[row["start"] : row["end"]]
    if digest_of(text) != row["digest"]:
        raise TemporalError(
            f"The text of passage {row['id']} is missing or has changed. Fetch {row['work']} "
            "with: spacy-temporal fetch"
        )
    return text


def read_passages(raw: Path, assets: Path, split: str | None = None) -> list[Passage]:
    """Return the labelled passages of one split, or of all, in the order of their ids."""
    rows, labels, seconds = (read_rows(assets / "passages" / name) for name in FILES)
    documents = cache(lambda work: _documents(raw, work))
    return [
        Passage(
            **{name: row[name] for name in FACTS},
            text=_text(row, documents),
            labels=labels_from_json(labels[key]),
            second_labels=labels_from_json(seconds[key]) if key in seconds else None,
        )
        for key, row in sorted(rows.items())
        if key in labels and split in (None, row["split"])
    ]


def passage_from_json(row: dict[str, Any]) -> Passage:
    """Read a passage that has its text and labels with it, as the labelling scripts write it."""
    facts = {name: row[name] for name in FACTS}
    return Passage(**facts, text=row["text"], labels=labels_from_json(row["labels"]))
