"""Write the queue's passages and their accepted labels to assets/passages."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy_temporal.corpora.passages.reading import FACTS, digest_of
from spacy_temporal.corpora.passages.storage import labels_from_json, labels_to_json

FOLDER, ASSETS = Path("work/labelling"), Path("assets/passages")


def _write(name: str, rows: Iterable[dict[str, Any]]) -> None:
    ordered = sorted(rows, key=lambda row: row["id"])
    lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in ordered)
    (ASSETS / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")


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
    _write("passages", map(_pointer, queue))
    _write("labels", map(_labels, FOLDER.glob("labels/*.1.json")))
    _write("second_labels", map(_labels, FOLDER.glob("labels/*.2.json")))
