"""Place names in old travel writing (Sprugnoli 2018)."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.util import minibatch

from ..errors import TemporalError

_SENTENCES_IN_A_TEXT = 20
_JOINS_LEFT = re.compile(r"[,.;:!?)]+|n't|'(s|ll|ve|m|d|re)")


def read_travel_places(raw: Path, split: str) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """Yield runs of sentences as a book would print them, and the characters of each name."""
    path = raw / f"travel-places/NER_Travel/{split}.txt"
    if not path.is_file():
        raise TemporalError(f"{path} is missing. Run `spacy project run fetch` first.")
    sentences = path.read_text(encoding="utf-8").strip().split("\n\n")
    for run in minibatch(sentences, _SENTENCES_IN_A_TEXT):
        text, names = "", list[tuple[int, int]]()
        for line in filter(str.strip, "\n".join(run).splitlines()):
            word, _, tag = line.partition("\t")
            is_tight = not text or text.endswith("(") or _JOINS_LEFT.fullmatch(word)
            text += word if is_tight else f" {word}"
            if tag.startswith("I") and names:
                names[-1] = names[-1][0], len(text)
            elif tag.startswith("B"):
                names.append((len(text) - len(word), len(text)))
        yield text, names
