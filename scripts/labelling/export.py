"""Add the queue's passages that have accepted labels to assets/passages."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy_temporal.corpora.passages.reading import FACTS, FILES, digest_of, read_rows, write_rows
from spacy_temporal.corpora.passages.storage import labels_from_json, labels_to_json

FOLDER, ASSETS = Path("work/labelling"), Path("assets/passages")


def _write(name: str, rows: Iterable[dict[str, Any]]) -> None:
    path = ASSETS / name
    known = (read_rows(path) if path.exists() else {}) | {row["id"]: row for row in rows}
    write_rows(path, (known[key] for key in sorted(known)))


def _pointer(passage: dict[str, Any]) -> dict[str, Any]:
    facts = {name: passage[name] for name in FACTS}
    if passage["work"] == "invented":
        return {**facts, "text": passage["text"]}
    place = {name: passage[name] for name in ("document", "start", "end")}
    return {**facts, **place, "digest": digest_of(passage["text"])}


def _labels(path: Path) -> dict[str, Any]:
    row = json.loads(path.read_text(encoding="utf-8"))
    return {"id": row["id"], **labels_to_json(labels_from_json(row["labels"]))}


if __name__ == "__main__":
    queue = json.loads((FOLDER / "queue.json").read_text(encoding="utf-8"))
    done = (each for each in queue if (FOLDER / f"labels/{each['id']}.1.json").exists())
    _write(FILES[0], map(_pointer, done))
    for turn, name in enumerate(FILES[1:], start=1):
        _write(name, map(_labels, FOLDER.glob(f"labels/*.{turn}.json")))
