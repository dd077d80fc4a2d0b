"""The text of a CoNLL-U file, with each word's place in it."""

from dataclasses import dataclass
from pathlib import Path

Offsets = tuple[int, int]


@dataclass
class ConlluText:
    text: str
    sentences: list[list[Offsets]]


def read_conllu(path: Path) -> ConlluText:
    """Join the words as their SpaceAfter fields say, with a blank line between paragraphs."""
    text, gap = "", ""
    sentences: list[list[Offsets]] = []
    joined_until, joined_gap = 0, ""
    for line in path.read_text(encoding="utf-8").split("\n"):
        if line.startswith("# newpar") and text:
            gap = "\n\n"
        if not line or line.startswith("#"):
            continue
        number, form, *_, misc = line.split("\t")
        space = "" if "SpaceAfter=No" in misc else " "
        if "-" in number:  # A contraction such as "don't", whose words follow.
            joined_until, joined_gap = int(number.split("-")[1]), space
        elif number.isdigit():
            if number == "1":
                sentences.append([])
                gap = gap or (" " if text else "")
            text += gap + form
            sentences[-1].append((len(text) - len(form), len(text)))
            gap = space
            if int(number) < joined_until:
                gap = ""
            elif int(number) == joined_until:
                gap, joined_until = joined_gap, 0
    return ConlluText(text, sentences)
