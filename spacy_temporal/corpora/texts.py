"""The plain text of the documents that our stand-off labels point into.

Offsets in `assets/whereabouts` count characters of what these functions return.
"""

import csv
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from .conllu import read_conllu
from .propbank import ewt_documents, read_ewt_text
from .splits import split_by_name
from .tdg import read_tdg
from .wikiwars import read_wikiwars

_XHTML = "{http://www.w3.org/1999/xhtml}"


class Text(NamedTuple):
    name: str
    text: str
    split: str


def _wikinews(raw: Path) -> Iterator[Text]:
    for path in sorted(raw.glob("wikinews/data/*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                name = row["url"].partition("/wiki/")[2]
                yield Text(name, row["text"], split_by_name(name))


def _gum(raw: Path) -> Iterator[Text]:
    for path in sorted(raw.glob("gum/dep/*.conllu")):
        yield Text(path.stem, read_conllu(path).text, split_by_name(path.stem))


def _ewt(raw: Path) -> Iterator[Text]:
    for name, split in ewt_documents(raw):
        yield Text(name, read_ewt_text(raw, name).text, split)


def _paragraph_text(paragraph: ElementTree.Element) -> str:
    """A tag can stand where a space should, as in `on<time>May`, or inside a word."""
    text = ""
    for piece in filter(None, paragraph.itertext()):
        is_new_word = text[-1:].islower() and (piece[0].isupper() or piece[0].isdigit())
        text += " " * is_new_word + piece
    return " ".join(text.split())


def _strachey(raw: Path) -> Iterator[Text]:
    for book in ("queen-victoria", "eminent-victorians"):
        for path in sorted(raw.glob(f"{book}/src/epub/text/chapter-*.xhtml")):
            root = ElementTree.parse(path).getroot()
            for link in root.iter(f"{_XHTML}a"):
                link.text = ""  # An endnote's number.
            paragraphs = map(_paragraph_text, root.iter(f"{_XHTML}p"))
            # The publisher puts an invisible word joiner before each dash.
            text = "\n\n".join(paragraphs).replace("\u2060", "").replace("\ufeff", "")
            name = f"{book}/{path.stem}"
            yield Text(name, text, split_by_name(name))


def _tdg(raw: Path) -> Iterator[Text]:
    return (Text(*article[:3]) for article in read_tdg(raw))


def _wikiwars(raw: Path) -> Iterator[Text]:
    return (Text(*history[:3]) for history in read_wikiwars(raw))


TEXT_READERS: dict[str, Callable[[Path], Iterator[Text]]] = {
    "wikinews": _wikinews,
    "gum": _gum,
    "ewt": _ewt,
    "strachey": _strachey,
    "tdg": _tdg,
    "wikiwars": _wikiwars,
}
