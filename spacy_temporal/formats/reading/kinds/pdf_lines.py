"""The words on a PDF's page, as fragments of lines with their positions."""

import ctypes
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

_WIDE_GAP = 0.9  # In ems. A space is narrower, and a gutter is not.
_STRETCHED_GAP = 4
_LINE_END_HYPHENS = (0x02, 0xAD, 0xFFFE)


@dataclass
class Fragment:
    """Words on one baseline, with no wide gap. Distances are in points, and `y` grows downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float  # The mean of its letters.


Row = list[Fragment]  # All that is on one baseline, from the left.


class _Letter(NamedTuple):
    fragment: Fragment
    turns: int  # Quarter turns from upright.
    is_after_space: bool


def _letters(page: Any) -> Iterator[_Letter]:
    from pypdfium2 import raw

    text_page = page.get_textpage()
    handle, is_after_space = text_page.raw, False
    x, y, box, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF(), raw.FS_MATRIX()
    for index in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        letter = "-" if code in _LINE_END_HYPHENS else chr(min(code, 0x10FFFF))
        if letter.isspace() or letter < " ":
            # PDFium makes a line break up wherever the baseline moves, as around a superscript.
            is_after_space = is_after_space or (letter.isspace() and letter not in "\r\n")
            continue
        raw.FPDFText_GetMatrix(handle, index, matrix)
        angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        if not abs(angle - round(angle, 0)) < 0.2:  # A watermark, set aslant.
            continue
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        turns = round(angle) % 4
        left, right, down = (
            (x.value, box.right, -y.value),
            (y.value, box.top, x.value),
            (-x.value, -box.left, y.value),
            (-y.value, -box.bottom, -x.value),
        )[turns]
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        yield _Letter(Fragment(letter, left, right, down, max(size, 1.0)), turns, is_after_space)
        is_after_space = False
    text_page.close()


def _is_note_mark(letter: Fragment, last: Fragment) -> bool:
    is_raised = letter.size < 0.85 * last.size and 0.15 < (last.y - letter.y) / last.size < 0.7
    is_near = abs(letter.left - last.right) < 0.5 * last.size
    return is_raised and is_near and (letter.text.isdigit() or letter.text in ",*\u2020\u2021")


def _extend(last: Fragment, more: Fragment, is_after_space: bool, reach: float = _WIDE_GAP) -> bool:
    """Add to a fragment what comes within reach after it on its line, or else return False."""
    gap = (more.left - last.right) / last.size  # The letters of a ligature share one box.
    if abs(more.y - last.y) > 0.5 * last.size or more.left < last.left or not -1.6 < gap < reach:
        return False
    if more.size > 1.2 * last.size and len(last.text) < 4:  # It began with a note's number.
        last.y, last.size = more.y, more.size
    last.size += (more.size - last.size) * len(more.text) / (len(last.text) + len(more.text))
    last.text += " " * (is_after_space or gap > 0.2) + more.text
    last.right = max(last.right, more.right)
    return True


def _rejoin_justified(fragments: list[Fragment]) -> list[Fragment]:
    """In a narrow justified column every space on a line may be wide, leaving single words."""
    joined: list[Fragment] = []
    was_single = False
    for each in fragments:
        is_single = " " not in each.text
        if not (was_single and is_single and _extend(joined[-1], each, True, _STRETCHED_GAP)):
            joined.append(each)
        was_single = is_single
    return joined


def _rows(fragments: list[Fragment]) -> list[Row]:
    rows: list[Row] = []
    for each in sorted(fragments, key=lambda each: each.y):
        if rows and each.y - rows[-1][0].y < 0.4 * min(each.size, rows[-1][0].size):
            rows[-1].append(each)
        else:
            rows.append([each])
    edges = Counter(round(each.left * 2) for each in fragments)
    for row in rows:  # A file may draw the words of a line in any order.
        first, *rest = sorted(row, key=lambda each: each.left)
        row[:] = [first]
        for each in rest:
            is_apart = each.left - row[-1].right > 0.1 * each.size
            is_cell = is_apart and edges[round(each.left * 2)] > 2  # Others start under it.
            if is_cell or not _extend(row[-1], each, is_apart, 0.45):
                row.append(each)
    return rows


def read_rows(page: Any) -> list[list[Row]]:
    """Return the rows of text for each way in which it is turned, the commonest way first."""
    turned: dict[int, list[Fragment]] = defaultdict(list)
    for letter, turns, is_after_space in _letters(page):
        own = turned[turns]
        if own and _is_note_mark(letter, own[-1]):
            own[-1].right = letter.right
        elif not (own and _extend(own[-1], letter, is_after_space)):
            own.append(letter)
    for each in (each for own in turned.values() for each in own):
        each.text = each.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    ranked = sorted(turned.values(), key=lambda own: -sum(len(each.text) for each in own))
    return [_rows(_rejoin_justified(own)) for own in ranked]
