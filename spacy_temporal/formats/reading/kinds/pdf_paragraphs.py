"""From a PDF's blocks of lines to paragraphs and rows, which may run over columns and pages."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from ..dates import opens_with_date
from ..wrapping import LIST_ITEM, ends_sentence, runs_on
from .pdf_lines import Fragment, Row

_CELL_GAP = 1.5  # In ems. A justified line has gaps of nearly this.


class Line(NamedTuple):
    words: Fragment
    page: str
    is_full: bool  # It reaches its column's right edge, or nearly.


@dataclass
class Paragraph:
    cells: list[list[Line]]  # Prose has one.

    @property
    def last(self) -> Line:
        return self.cells[-1][-1]


def _cells(row: Row, is_justified: bool, edges: Counter[int]) -> list[Fragment]:
    """A cell starts after a wide gap, or after a narrow one where other rows' cells start too."""
    cells = [replace(row[0])]
    for each in row[1:]:
        last = cells[-1]
        is_marker = len(cells) == 1 and LIST_ITEM.fullmatch(f"{last.text} ")
        is_near = is_justified or each.left - last.right < _CELL_GAP * last.size
        if is_marker or (is_near and edges[round(each.left)] < 2):
            last.text, last.right = f"{last.text} {each.text}", each.right
        else:
            cells.append(replace(each))
    return cells


def _continues(before: Line, after: Line) -> bool:
    """Say whether a line goes on from the last, going by the words and the type alone."""
    one, other = before.words, after.words
    if abs(one.size - other.size) > 0.12 * one.size or LIST_ITEM.match(other.text):
        return False
    if runs_on(one.text, other.text) and (before.is_full or other.text[0].islower()):
        return True
    is_entry = opens_with_date(other.text) and (
        opens_with_date(one.text) or ends_sentence(one.text)
    )
    return before.is_full and not is_entry


def _add_to_row(row: Paragraph, lines: list[Line]) -> bool:
    """Add lines to the cells above them, unless they start a new row."""
    own = [
        min(row.cells, key=lambda cell: abs(cell[0].words.left - line.words.left)) for line in lines
    ]
    is_first_filled = own[0] is row.cells[0]
    is_rest_of_date = opens_with_date(row.cells[0][0].words.text) and lines[0].words.text.isdigit()
    if is_first_filled and not (is_rest_of_date or lines[0].words.text[0].islower()):
        return False
    for cell, line in zip(own, lines, strict=True):
        cell.append(line)
    return True


def _block_paragraphs(rows: list[Row], page: str) -> list[Paragraph]:
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    steps = Counter(round((b[0].y - a[0].y) / a[0].size, 1) for a, b in pairwise(rows))
    usual = (
        min([1.5, *(n for n, _ in steps.most_common(1))])
        if len(rows) < 8
        else steps.most_common(1)[0][0]
    )
    edges = Counter(round(each.left) for row in rows for each in row[1:])
    paragraphs: list[Paragraph] = []
    for above, row, below in zip([None, *rows], rows, [*rows[1:], None], strict=False):
        size, gaps = row[0].size, [b.left - a.right for a, b in pairwise(row)]
        is_even = len(gaps) > 1 and max(gaps) - min(gaps) < 0.2 * size
        is_flush = right - row[-1].right < 2
        is_justified = is_flush and (
            is_even or (len(row) == 2 and " " not in row[0].text + row[1].text)
        )
        # A line is full if the next one's first word would not have fitted on it.
        n_letters = len(below[0].text.split()[0]) + 1 if below else 8
        reach = max(right, left + 15 * size) - max(0.6 * size * n_letters, 0.1 * (right - left))
        lines = [Line(each, page, each.right > reach) for each in _cells(row, is_justified, edges)]
        if above and (row[0].y - above[0].y) / size < max(usual, 1.1) * 1.2:
            last = paragraphs[-1]
            is_indented = row[0].left - above[0].left > 0.8 * size and ends_sentence(above[-1].text)
            if len(last.cells) > 1:
                if _add_to_row(last, lines):
                    continue
            elif len(lines) == 1 and not is_indented and _continues(last.last, lines[0]):
                last.cells[0] += lines
                continue
        paragraphs.append(Paragraph([[line] for line in lines]))
    return paragraphs


def find_paragraphs(blocks: list[tuple[list[Row], str]]) -> list[Paragraph]:
    """`blocks` pairs each with its page's label."""
    paragraphs: list[Paragraph] = []
    recent: list[Paragraph] = []  # Those that end in the last block.
    for rows, page in blocks:
        own = _block_paragraphs(rows, page)
        first = own[0].cells[0][0]
        # A sentence goes on over the footnotes, which are in smaller type.
        body = (each for each in reversed(recent) if each.last.words.size > 0.88 * first.words.size)
        before, recent = next(body, None), list(own)
        if (
            before
            and len(before.cells) == len(own[0].cells) == 1
            and not ends_sentence(before.last.words.text)
            and _continues(before.last, first)
        ):
            before.cells[0] += own.pop(0).cells[0]
            recent[0] = before
        paragraphs += own
    return paragraphs
