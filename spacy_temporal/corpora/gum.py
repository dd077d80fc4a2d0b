"""GUM's coreference (Zeldes 2017), against which the pronoun joins are measured."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..formats.reading.tml import Mark
from .conllu import read_conllu
from .splits import split_by_name

_BRACKET = re.compile(r"\((\d+)-[^()]*(\))?|(\d+)\)")


class Coreference(NamedTuple):
    text: str
    mentions: list[Mark]  # Each labelled with its entity's number.


def read_coreference(raw: Path, split: str) -> Iterator[Coreference]:
    for path in sorted(raw.glob("gum/dep/*.conllu")):
        if split_by_name(path.stem) != split:
            continue
        source = read_conllu(path)
        rows = (line.split("\t") for line in path.read_text(encoding="utf-8").split("\n"))
        notes = (row[-1] for row in rows if row[0].isdigit())
        words = (word for sentence in source.sentences for word in sentence)
        opened, mentions = defaultdict(list), []
        for note, (start, end) in zip(notes, words, strict=True):
            brackets = re.search(r"Entity=([^|]*)", note)
            for begun, is_whole, ended in _BRACKET.findall(brackets[1] if brackets else ""):
                if begun:
                    opened[begun].append(start)
                if (is_whole or ended) and opened[begun or ended]:
                    mentions.append((opened[begun or ended].pop(), end, begun or ended))
        yield Coreference(source.text, mentions)
