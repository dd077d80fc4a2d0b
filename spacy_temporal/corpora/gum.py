"""GUM's entities, coreference and dates (Zeldes 2017)."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..formats.reading.tml import Mark
from .conllu import Offsets, read_conllu
from .coreference import Coreference, Mention
from .splits import split_by_name

_BRACKET = re.compile(r"\((\d+)-([a-z]+)[^()]*(\))?|(\d+)\)")
_DATE_TAG = re.compile(r'<date\b(?: when:::"(\d{4}[-\d]*)")?|(</date>)')
# The usual test documents were read while the pronoun rules were written. These were not, and
# no labelled passage comes from them.
_FRESH = {
    "bio": "galois higuchi",
    "interview": "chomsky daly mcguire peres",
    "news": "afghan crane expo hackers korea sensitive stampede worship",
}
FRESH_TEST = frozenset(f"GUM_{genre}_{n}" for genre, own in _FRESH.items() for n in own.split())


class DatedText(NamedTuple):
    name: str
    text: str
    date: str | None
    times: list[Mark]  # Each labelled with its value.


def _noted_words(path: Path) -> tuple[str, Iterator[tuple[str, Offsets]]]:
    """Return the text, and each word's last column with its place."""
    source = read_conllu(path)
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").split("\n"))
    notes = (row[-1] for row in rows if row[0].isdigit())
    words = (word for sentence in source.sentences for word in sentence)
    return source.text, zip(notes, words, strict=True)


def _paths(raw: Path, split: str) -> Iterator[Path]:
    for path in sorted(raw.glob("gum/dep/*.conllu")):
        if split == ("fresh" if path.stem in FRESH_TEST else split_by_name(path.stem)):
            yield path


def _read_document(path: Path) -> Coreference:
    text, words = _noted_words(path)
    opened, mentions = defaultdict(list), []
    for note, (start, end) in words:
        brackets = re.search(r"Entity=([^|]*)", note)
        for begun, category, is_whole, ended in _BRACKET.findall(brackets[1] if brackets else ""):
            if begun:
                opened[begun].append((start, category))
            if (is_whole or ended) and opened[begun or ended]:
                first, category = opened[begun or ended].pop()
                mentions.append(Mention(first, end, begun or ended, category))
    return Coreference(path.stem, text, mentions)


def read_coreference(raw: Path, split: str) -> Iterator[Coreference]:
    """Read `train`, `dev`, `test` or `fresh`, a second test set taken out of `train`."""
    return map(_read_document, _paths(raw, split))


def read_dates(raw: Path, split: str) -> Iterator[DatedText]:
    """Read the dates that have one value with a year. GUM gives the others as limits."""
    for path in _paths(raw, split):
        text, words = _noted_words(path)
        times, first, value = [], 0, ""
        for note, (start, end) in words:
            for when, closes in _DATE_TAG.findall(note):
                if closes and value:
                    times.append((first, end, value))
                first, value = start, when
        written = re.search(r"dateCreated = (\d{4}-\d\d-\d\d)", path.read_text(encoding="utf-8"))
        yield DatedText(path.stem, text, written and written[1], times)
