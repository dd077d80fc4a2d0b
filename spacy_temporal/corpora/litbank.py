"""LitBank's coreference (Bamman, Lewke and Mansoor 2020): 100 samples of fiction."""

import re
from collections.abc import Iterator
from pathlib import Path

from .coreference import Coreference, Mention
from .splits import by_lot

_SPLITS = {"test": slice(0, 10), "dev": slice(10, 20), "train": slice(20, None)}
_JOINS_LEFT = re.compile(
    "[,.;:!?)\\]\u201d\u2019]+|n['\u2019]t|['\u2019](s|ll|ve|m|d|re|t)", re.IGNORECASE
)
_JOINS_RIGHT = {"(", "[", "\u201c", "\u2018"}
_DASHES = {"--", "\u2014"}


def _opens(words: list[str], at: int, is_open: bool) -> bool:
    """Say whether a straight quotation mark opens. The corpus's tokens no longer show it."""
    if at == len(words) - 1:
        return False
    if at == 0:
        return not (is_open and words[1].islower())
    return not is_open and not (words[at] == "'" and words[at - 1].endswith("s"))


def _join(lines: list[list[str]]) -> tuple[str, list[list[tuple[int, int]]]]:
    """Return the tokens as a book prints them, and the place of each in that text."""
    text, places, is_tight = "", [], True
    is_open = {'"': False, "'": False}
    for words in lines:
        own = []
        for at, word in enumerate(words):
            if word == "_":  # It stood for italics.
                own.append((len(text), len(text)))
                continue
            left, right = bool(_JOINS_LEFT.fullmatch(word)), word in _JOINS_RIGHT
            if word in is_open:
                right = is_open[word] = _opens(words, at, is_open[word])
                left = not right
            text += word if is_tight or left or word in _DASHES else f" {word}"
            own.append((len(text) - len(word), len(text)))
            is_tight = right or word in _DASHES
        places.append(own)
    return text, places


def _read_sample(path: Path) -> Coreference:
    lines = path.with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    text, places = _join([line.split() for line in lines])
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    entities = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    mentions = []
    for _, key, *numbers, _, category, _ in (row for row in rows if row[0] == "MENTION"):
        first_line, first, last_line, last = map(int, numbers)
        start, end = places[first_line][first][0], places[last_line][last][1]
        mentions.append(Mention(start, end, entities.get(key, key), category))
    return Coreference(path.stem.removesuffix("_brat"), text, sorted(mentions))


def read_litbank(raw: Path, split: str, limit: int | None = None) -> Iterator[Coreference]:
    """Read a fixed split of 80, 10 and 10 samples, or the first `limit` of one part."""
    paths = {path.stem: path for path in raw.glob("litbank/coref/tsv/*.ann")}
    for name in by_lot(paths)[_SPLITS[split]][:limit]:
        yield _read_sample(paths[name])
