"""Join the stand-off labels in `assets/passages` to their texts."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from ...errors import TemporalError
from ..books import read_book
from .labels import Passage
from .storage import labels_from_json

FACTS = ("id", "work", "split", "genre", "date", "author")


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _rows(path: Path) -> dict[str, dict[str, Any]]:
    try:
        with path.open(encoding="utf-8") as file:
            return {row["id"]: row for row in map(json.loads, file)}
    except (OSError, ValueError) as error:
        raise TemporalError(
            f"Cannot read the labelled passages in {path} ({error}). Run this from a clone of "
            "the project, or give --assets its assets folder."
        ) from error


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
    names = ("passages", "labels", "second_labels")
    rows, labels, seconds = (_rows(assets / f"passages/{name}.jsonl") for name in names)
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
