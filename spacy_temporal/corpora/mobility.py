"""mobility-books (Soni et al. 2023): characters and places in fiction, labelled by people."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .conllu import Offsets
from .narratives import strip_marks
from .splits import SPLITS

# The anchor at which each relation means yes. NEAR and NO REL mean nothing so definite.
_ANCHORS = {"IN": "during", "THRU": "during", "TO": "after", "FROM": "before"}
_TAGGED = re.compile(r"<(char|place)> (.*?) </\1>")
_SENTENCE_END = re.compile(r'(?<= [.!?]) (?:["”] )?')
_LOOSE_SPACE = re.compile(r" (?=[,.;:!?)]|n['\u2019]t\b|['\u2019](?:s|d|ll|m|re|ve)\b)|(?<=\() ")


class MobilityPair(NamedTuple):
    text: str
    character: Offsets
    place: Offsets
    anchor: str
    split: str


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _sentences_with_tags(context: str) -> str:
    ends = [match.end() for match in _SENTENCE_END.finditer(context)]
    first = min(context.index(tag) for tag in ("<char>", "<place>"))
    last = max(context.index(tag) for tag in ("</char>", "</place>"))
    start = max((end for end in ends if end <= first), default=0)
    return context[start : min((end for end in ends if end > last), default=len(context))].strip()


def read_mobility(folder: Path) -> Iterator[MobilityPair]:
    """Yield the pairs of all three splits, each in the sentences that hold it."""
    for split in SPLITS:
        base = folder / "data/annotations"
        relations = {r["ID"]: r["spatial_relation"] for r in _rows(base / f"{split}.labels.tsv")}
        for row in _rows(base / f"{split}.tsv"):
            if anchor := _ANCHORS.get(relations.get(row["ID"], "")):
                tagged = re.sub(r"[\[\]|]", "", _sentences_with_tags(row["context_100"]))
                text, marks = strip_marks(_LOOSE_SPACE.sub("", _TAGGED.sub(r"[\2|\1]", tagged)))
                spans = {label: (start, end) for start, end, label in marks}
                if len(spans) == 2:  # Not so where one tag lies inside the other.
                    yield MobilityPair(text, spans["char"], spans["place"], anchor, split)
