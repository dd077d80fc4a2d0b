"""Draw entries at random from the labelled passages, to be judged beside their text.

Run it after `spacy-temporal fetch`. It prints one JSON object a line. assets/entries/README.md
says how they are judged.
"""

import hashlib
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer

from spacy_temporal.corpora.passages import read_passages
from spacy_temporal.evaluation.passages import analyse_passages

Json = dict[str, Any]

_BEFORE, _AFTER = 450, 200  # Characters of context.


def _rows(result: Json) -> Iterator[Json]:
    events = {event["id"]: event for event in result["events"]}
    names = {person["id"]: person["name"] for person in result["people"]}
    text = result["text"]
    for entry in result["entries"]:
        start, end = (events[entry["events"][0]][side] for side in ("start", "end"))
        shown = [entry["text"], entry["status"], names.get(entry["said_by"])]
        around = text[max(0, start - _BEFORE) : start], text[start:end], text[end : end + _AFTER]
        yield {
            "passage": result["id"],
            "start": start,
            "end": end,
            "digest": hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:8],
            **dict(zip(("text", "status", "said_by"), shown, strict=True)),
            "author": result["author"],
            "context": " ".join("{}[[{}]]{}".format(*around).split()),
        }


def draw(results: Iterable[Json], size: int, seed: int) -> list[Json]:
    rows = [row for result in results for row in _rows(result)]
    chosen = random.Random(seed).sample(range(len(rows)), min(size, len(rows)))
    return [rows[n] for n in sorted(chosen)]


def main(
    model: str = "base",
    split: str = "test",
    size: int = 100,
    seed: int = 0,
    cache: Path | None = None,
    save: Path | None = None,
) -> None:
    """--save keeps the whole results, for `spacy-temporal evaluate-passages --results`."""
    passages = read_passages(Path("work/raw"), Path("assets"), split)
    results = list(analyse_passages(model, passages, cache))
    if save:
        save.write_text("".join(f"{json.dumps(result)}\n" for result in results), "utf-8")
    for row in draw(results, size, seed):
        print(json.dumps(row))


if __name__ == "__main__":
    typer.run(main)
