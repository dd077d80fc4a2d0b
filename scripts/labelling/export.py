"""Add the queue's passages that have accepted labels to assets/passages."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy_temporal.corpora.passages.reading import FACTS, digest_of
from spacy_temporal.corpora.passages.storage import labels_from_json, labels_to_json

FOLDER, ASSETS = Path("work/labelling"), Path("assets/passages")


def _write(name: str, rows: Iterable[dict[str, Any]]) -> None:
    path = ASSETS / f"{name}.jsonl"
    old = map(json.loads, path.read_bytes().splitlines() if path.exists() else [])
    ordered = (row for _, row in sorted({row["id"]: row for row in (*old, *rows)}.items()))
    lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in ordered)
    path.write_text("".join(lines), encoding="utf-8")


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
    _write("passages", map(_pointer, done))
    _write("labels", map(_labels, FOLDER.glob("labels/*.1.json")))
    _write("second_labels", map(_labels, FOLDER.glob("labels/*.2.json")))
