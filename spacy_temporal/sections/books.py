"""What editors and printers add to a text: title pages, prefaces, chapters' titles, footnotes."""

import bisect
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from ..expressions.words import MONTH
from .datelines import Dateline

_TITLE = re.compile(
    r"^[ #]*(?=(?-i:[A-Z]))(?:(?P<front>(?:[a-z']+ ){0,2}(?:preface|foreword|introduction)\b.{0,40}"
    r"|(?:[a-z]+'s|prefatory|introductory) (?:note|remarks)|(?:table of )?contents|note)"
    r"|(?:chapter|book|volume) (?:[ivxlc]+|\d{1,3})\b.{0,80}|appendix\b.{0,40}|index|bibliography"
    r")[. ]*\r?$",
    re.IGNORECASE | re.MULTILINE,
)
_PROSE = re.compile(r"(?<![\w'])[a-z]{4}")
_IMPRINT = re.compile(r"copyright|\b(?:re)?printed\b|publisher|all rights reserved", re.IGNORECASE)
_MARK = re.compile(r"(?<=\S)\[(\w{1,3})\]")
_FOOTNOTE = re.compile(
    r"^ *(?:\[Footnote\b[^\]]{0,4000}\]|\[(?P<mark>\w{1,3})\] .*(?:\n *\S.*)*)", re.MULTILINE
)
_YEAR = r"\b((?:1[5-9]|20)\d\d)\b"
_DATED = re.compile(rf"\b{MONTH}(?: \d\d?\w{{0,2}})?,? {_YEAR}", re.IGNORECASE)
_TITLE_WITH_YEAR = re.compile(
    rf"^ *(?:[A-Z]\S* (?:[a-z]{{2,3}} ){{0,2}}){{2,12}}{_YEAR}[. ]*\r?$", re.MULTILINE
)
_SIGNATURE_CHARACTERS, _MAX_SIGNATURES, _MAX_TITLES = 300, 3, 3
_LATER_MENTION, _TITLE_MENTION = 0.5, 3.0


class Book:
    """Any text will do: one with no chapters, preface or footnotes has nothing set aside."""

    def __init__(self, text: str) -> None:
        titles = [each for each in _TITLE.finditer(text) if not _PROSE.search(each[0])]
        self.text, self._titles = text, titles
        self._starts = [title.start() for title in titles]
        self.chapters = [title.start() for title in titles if not title["front"]]
        has_title_page = titles and (
            titles[0]["front"] or _IMPRINT.search(text, 0, self._starts[0])
        )
        self._title_page_end = self._starts[0] if has_title_page else 0
        self._titled = [
            (each.start(), int(each[1]))
            for each in _TITLE_WITH_YEAR.finditer(text)
            if not (_IMPRINT.search(each[0]) or _DATED.search(each[0]))
        ]
        self._n_titles = Counter(year for _, year in self._titled)
        marks = {mark[1]: mark.start() for mark in reversed(list(_MARK.finditer(text)))}
        self.footnotes = [
            note.span()
            for note in _FOOTNOTE.finditer(text)
            if not note["mark"] or marks.get(note["mark"], len(text)) < note.start()
        ]

    def _is_noted(self, at: int) -> bool:
        number = bisect.bisect(self.footnotes, (at, len(self.text)))
        return number > 0 and at < self.footnotes[number - 1][1]

    def _signs(self, line: Dateline, part: int) -> bool:
        """Say whether the dateline is a title page's year, or closes a preface."""
        if not (line.stamp and part < len(self._titles)):
            return False
        is_imprint = _IMPRINT.search(self.text, line.start, line.stamp.end + _SIGNATURE_CHARACTERS)
        if not line.stamp.expression.day and (line.start < self._title_page_end or is_imprint):
            return True
        is_last = self._starts[part] - line.stamp.end < _SIGNATURE_CHARACTERS
        return is_last and part > 0 and bool(self._titles[part - 1]["front"])

    def own_datelines(self, datelines: list[Dateline]) -> Iterator[Dateline]:
        """Leave out the editor's and the printer's."""
        parts = [bisect.bisect(self._starts, line.start) for line in datelines]
        sizes = Counter(parts)
        for line, part in zip(datelines, parts, strict=True):
            is_signature = sizes[part] <= _MAX_SIGNATURES and self._signs(line, part)
            if line.kind in ("message", "quoted") or not (
                is_signature or self._is_noted(line.start)
            ):
                yield line

    def years(self, first_heading: int) -> dict[int, float]:
        """Count the mentions of years that its headings could be of, as in its title."""
        counts: dict[int, float] = defaultdict(float)
        for match in _DATED.finditer(self.text, self._title_page_end):
            if not self._is_noted(match.start()):
                counts[int(match[1])] += 1 if match.start() < first_heading else _LATER_MENTION
        for at, year in self._titled:
            counts[year] += _TITLE_MENTION * (at < first_heading)
        return {year: count for year, count in counts.items() if count}

    def titled_year(self, after: int, heading: int) -> int | None:
        """Return the year in a title between two headings, unless it heads every page."""
        number = bisect.bisect(self._titled, (heading, 0))
        at, year = self._titled[number - 1] if number else (-1, 0)
        return year if at > after and self._n_titles[year] <= _MAX_TITLES else None
