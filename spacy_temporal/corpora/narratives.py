"""Our invented passages, whose events are marked `[word|rank]` in the order that they start."""

import re
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.storage import VAGUE, Link, set_links
from ..formats.reading.tml import Mark
from .temporal import mark_span

_MARKED = re.compile(r"\[([^\[\]|]+)\|([^\[\]|]+)\]")
_DEV_EVERY = 8


def strip_marks(line: str) -> tuple[str, list[Mark]]:
    """Return the plain text, and the offsets and label of each `[words|label]`."""
    marks, n_removed = [], 0
    for match in _MARKED.finditer(line):
        start = match.start() - n_removed
        marks.append((start, start + len(match[1]), match[2]))
        n_removed += len(match[0]) - len(match[1])
    return _MARKED.sub(r"\1", line), marks


def _relation(source_rank: str, target_rank: str) -> str:
    if "?" in (source_rank, target_rank):
        return VAGUE
    if source_rank == target_rank:
        return "SIMULTANEOUS"
    return "BEFORE" if int(source_rank) < int(target_rank) else "AFTER"


def convert_narratives(folder: Path, nlp: Language) -> tuple[dict[str, list[Doc]], Counter[str]]:
    """Only some events are marked, so the Docs have relations but no `events` group."""
    files: dict[str, list[Doc]] = defaultdict(list)
    counts: Counter[str] = Counter()
    for path in sorted(folder.glob("*.txt")):
        passages = map(strip_marks, path.read_text(encoding="utf-8").splitlines())
        for number, (doc, marks) in enumerate(nlp.pipe(passages, as_tuples=True), start=1):
            split = "train" if number % _DEV_EVERY else "dev"
            doc._.document_id = f"{path.stem}:{number}"
            pairs = combinations((mark_span(doc, mark) for mark in marks), 2)
            links = [Link(a, b, _relation(a.label_, b.label_)) for a, b in pairs]
            set_links(doc, "start", links)
            files[f"narratives/{split}"].append(doc)
            counts[f"Invented start pairs, {split}"] += len(links)
    return files, counts
