"""GUM's entities and coreference (Zeldes 2017)."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from .conllu import read_conllu
from .coreference import Coreference, Mention
from .splits import split_by_name

_BRACKET = re.compile(r"\((\d+)-([a-z]+)[^()]*(\))?|(\d+)\)")
# The usual test documents were read while the pronoun rules were written. These were not, and
# no labelled passage comes from them.
_FRESH = {
    "bio": "galois higuchi",
    "interview": "chomsky daly mcguire peres",
    "news": "afghan crane expo hackers korea sensitive stampede worship",
}
FRESH_TEST = frozenset(f"GUM_{genre}_{n}" for genre, own in _FRESH.items() for n in own.split())


def _read_document(path: Path) -> Coreference:
    source = read_conllu(path)
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").split("\n"))
    notes = (row[-1] for row in rows if row[0].isdigit())
    words = (word for sentence in source.sentences for word in sentence)
    opened, mentions = defaultdict(list), []
    for note, (start, end) in zip(notes, words, strict=True):
        brackets = re.search(r"Entity=([^|]*)", note)
        for begun, category, is_whole, ended in _BRACKET.findall(brackets[1] if brackets else ""):
            if begun:
                opened[begun].append((start, category))
            if (is_whole or ended) and opened[begun or ended]:
                first, category = opened[begun or ended].pop()
                mentions.append(Mention(first, end, begun or ended, category))
    return Coreference(path.stem, source.text, mentions)


def read_coreference(raw: Path, split: str) -> Iterator[Coreference]:
    """Read `train`, `dev`, `test` or `fresh`, a second test set taken out of `train`."""
    for path in sorted(raw.glob("gum/dep/*.conllu")):
        if split == ("fresh" if path.stem in FRESH_TEST else split_by_name(path.stem)):
            yield _read_document(path)
