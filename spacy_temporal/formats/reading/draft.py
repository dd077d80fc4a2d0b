"""A document's text as a reader builds it, with its pages and sections."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from ...errors import TemporalError
from .dates import as_moment, read_moment
from .records import Options, Page, Record, Section, check_length

# spaCy would make a token of each odd space, and a new word of one with a ligature in it.
_PLAIN = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
)
_ACCENTED = re.compile(r"\w[\u0300-\u036f]{1,4}")
_NOTE_MARK = re.compile(r"[\d*\u2020\u2021\u00a7\[\](), \u2013-]+|\[\w{1,4}\]|\[note \d+\]")


def plain(text: str) -> str:
    """Also compose accents, which macOS and PDFs often store apart from their letters."""
    return _ACCENTED.sub(lambda x: unicodedata.normalize("NFC", x[0]), text.translate(_PLAIN))


def squeeze(text: str) -> str:
    """Return a paragraph with single spaces, and no blank line or stray space at a line's ends."""
    lines = (" ".join(line.split()) for line in plain(text).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def raised(text: str, before: str) -> str:
    """Return what to keep of a superscript: the th of 4th and the 2 of m2, but no note's mark."""
    if text in ("2", "3") and re.search(r"(?<![^\W\d])([ckm]?m|ft)$", before[-4:]):
        return "\u00b2" if text == "2" else "\u00b3"
    return " " * (text != text.strip()) if _NOTE_MARK.fullmatch(text.strip()) else text


class Piece(NamedTuple):
    start: int
    end: int
    quote_depth: int


class Draft:
    def __init__(self, options: Options) -> None:
        self.day_first = options.day_first
        self.warnings: list[str] = []
        self.quote_depth = 0  # Of what is added next.
        self.pieces: list[Piece] = []
        self._parts: list[str] = []
        self._length = 0
        self._pages: list[Page] = []
        self._sections: list[Section] = []
        self._headings: list[tuple[int, int, str | None]] = []  # Level, mark and date.

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def mark(self) -> int:
        """Return a mark for whatever is added next."""
        return len(self.pieces)

    def add(self, text: str, separator: str = "\n\n") -> None:
        if (text := plain(text)).strip():
            separator = separator if self._parts else ""
            start = self._length + len(separator)
            self.pieces.append(Piece(start, start + len(text), self.quote_depth))
            self._parts += [separator, text]
            self._length = start + len(text)
            check_length(self._length)

    def since(self, mark: int) -> str:
        return "".join(self._parts[2 * mark + 1 :])

    def page(self, mark: int, label: str) -> None:
        """Label all that was added since the mark, unless a part of it has a label already."""
        if mark < self.mark() and not self._is_labelled(mark):
            start = self.pieces[mark].start
            if self._pages and self._pages[-1].label == label:
                start = self._pages.pop().start
            self._pages.append(Page(start, self._length, label))

    def section(
        self, mark: int, kind: str, date: str | None = None, author: str | None = None
    ) -> None:
        """Make a section of all that was added since the mark."""
        if mark < self.mark():
            self._sections.append(
                Section(self.pieces[mark].start, self._length, date, author, kind)
            )

    def _date(self, texts: Sequence[str]) -> str | None:
        """Return the date, if just one of these is a whole date. Doubts are left to the model."""
        found = [match for text in texts if (match := as_moment(text))]
        with suppress(TemporalError):
            return read_moment(found[0], self.day_first) if len(found) == 1 else None
        return None

    def row(self, mark: int, cells: Sequence[str], label: str | None = None) -> None:
        """End a table's row, whose cells were added since the mark. One cell is mere layout."""
        if sum(bool(cell.strip()) for cell in cells) > 1:
            self.section(mark, "row", self._date(cells))
            if label:
                self.page(mark, label)

    def _is_labelled(self, mark: int) -> bool:
        return bool(self._pages) and self._pages[-1].end > self.pieces[mark].start

    def close_headings(self, level: int = 0) -> None:
        while self._headings and self._headings[-1][0] >= level:
            _, mark, date = self._headings.pop()
            self.section(mark, "heading", date)

    def heading(self, text: str, level: int) -> None:
        """Add a heading. Its section runs to the next one of its level or above."""
        if text.strip():
            self.close_headings(level)
            self._headings.append((level, self.mark(), self._date([text])))
            self.add(text)

    @contextmanager
    def apart(self) -> Iterator[None]:
        """Keep the headings of a cell or a box from reaching outside it, so that sections nest."""
        outer, self._headings = self._headings, []
        yield
        self.close_headings()
        self._headings = outer

    @contextmanager
    def note(self, label: str) -> Iterator[None]:
        """Make a footnote of what is added inside, under none of the text's headings."""
        self.close_headings()
        mark = self.mark()
        with self.apart():
            yield
        self.section(mark, "heading")
        self.page(mark, label)

    def record(self, name: str, **fields: Any) -> Record:
        self.close_headings()
        sections = sorted(self._sections, key=lambda each: (each.start, -each.end))
        return Record(
            name, self.text, pages=self._pages, sections=sections, warnings=self.warnings, **fields
        )
