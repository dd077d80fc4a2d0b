"""Bare texts for distillation: the training documents and books of the other corpora."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from .books import read_book
from .passages.reading import FILES, read_rows
from .texts import TEXT_READERS

_RUN_WORDS = 12
_MIN_WORDS, _MAX_WORDS = 250, 800
_MIN_PROSE = 0.6  # The share of words in lower case. Indexes and tables have fewer.
_YEAR = re.compile(r"\b1[5-9]\d\d\b")
_NAME_OR_NUMBER = re.compile(r"(?<=[a-z,] )[A-Z]\w+|\d+")


class Excerpt(NamedTuple):
    text: str
    date: str | None = None
    author: str | None = None


def _runs(text: str) -> set[int]:
    words = re.findall(r"[a-z]+", text.lower())
    return {hash(tuple(words[n : n + _RUN_WORDS])) for n in range(len(words) - _RUN_WORDS + 1)}


def _training_texts(raw: Path) -> list[str]:
    """EWT is left out, as it comes with its roles.

    Two of the corpora draw on Wikinews, so a text that shares a run of words with any dev or
    test text is left out too.
    """
    texts = [text for name, read in TEXT_READERS.items() if name != "ewt" for text in read(raw)]
    held_out = set().union(*(_runs(each.text) for each in texts if each.split != "train"))
    return [t.text for t in texts if t.split == "train" and held_out.isdisjoint(_runs(t.text))]


def read_unlabelled(raw: Path, nlp: Language) -> Iterator[Doc]:
    """Yield each text with its sentences."""
    return nlp.pipe(_training_texts(raw), batch_size=8)


def _cut(text: str) -> Iterator[str]:
    """Yield runs of whole paragraphs of prose."""
    start = 0
    for paragraph in re.finditer(r".+", text):
        words = (part := text[start : paragraph.end()]).split()
        is_short_text = not start and not text[paragraph.end() :].strip()
        if len(words) >= _MIN_WORDS or (words and is_short_text):
            start = paragraph.end()
            if _MIN_PROSE * len(words) <= sum(map(str.islower, words)) <= len(words) <= _MAX_WORDS:
                yield part.strip()


def _book_excerpts(raw: Path, assets: Path) -> Iterator[Excerpt]:
    """Each is dated by the last year that its book names before it, as the passages are."""
    rows = read_rows(assets / "passages" / FILES[0]).values()
    held_out = {row["work"] for row in rows if row["split"] != "train"}
    authors = {row["work"]: row["author"] for row in rows if "text" not in row}
    for work in sorted(authors.keys() - held_out):
        year = None
        for part in _cut(read_book(raw / work)):
            if "Gutenberg" not in part:
                yield Excerpt(part, year, authors[work])
                year = [year, *_YEAR.findall(part)][-1]


def read_excerpts(raw: Path, assets: Path, book_words: int) -> list[Excerpt]:
    """Cut up the training texts, and add the training books where names and numbers are densest."""
    excerpts = [Excerpt(part) for text in _training_texts(raw) for part in _cut(text)]

    def density(excerpt: Excerpt) -> float:
        return len(set(_NAME_OR_NUMBER.findall(excerpt.text))) / len(excerpt.text)

    for excerpt in sorted(_book_excerpts(raw, assets), key=density, reverse=True):
        if (book_words := book_words - len(excerpt.text.split())) < 0:
            break
        excerpts.append(excerpt)
    return excerpts
