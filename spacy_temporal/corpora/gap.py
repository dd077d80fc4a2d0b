"""GAP (Webster et al. 2018): Wikipedia pronouns, each with two names that it might mean."""

import csv
from collections.abc import Iterator
from pathlib import Path

from .coreference import Coreference, Mention
from .splits import by_lot

_FILES = {"train": "development", "dev": "validation", "test": "test"}


def read_gap(raw: Path, split: str, limit: int | None = None) -> Iterator[Coreference]:
    """Read a split, or a fixed sample of it. The mentions are the pronoun, then the two names."""
    with (raw / f"gap/gap-{_FILES[split]}.tsv").open(encoding="utf-8", newline="") as file:
        reader = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        rows = {row["ID"]: row for row in reader}
    for name in by_lot(rows)[:limit]:
        row, mentions = rows[name], []
        for key in ("Pronoun", "A", "B"):
            start = int(row[f"{key}-offset"])
            entity = key if row.get(f"{key}-coref") == "FALSE" else "Pronoun"
            mentions.append(Mention(start, start + len(row[key]), entity, "person"))
        yield Coreference(name, row["Text"], mentions)
