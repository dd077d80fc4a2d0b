"""Put a PDF's lines in reading order: no running heads, and one column after another."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from ..dates import opens_with_date
from .pdf_lines import Row

_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.) ?)?(\d{1,3}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*", re.I
)
_MAX_GUTTERS = 12  # That are tried on one stretch of a page.


def _text(row: Row) -> str:
    return " ".join(each.text for each in row)


def _margins(rows: list[Row]) -> Iterator[Row]:
    """Yield up to three rows at the top and at the foot, which a gap sets apart from the rest."""
    for own in (rows, rows[::-1]):
        n_apart = 0
        for number, (row, inner) in enumerate(pairwise(own[:4]), start=1):
            if abs(inner[0].y - row[0].y) > 1.7 * min(row[0].size, inner[0].size):
                n_apart = number
        yield from own[:n_apart] if len(rows) > 1 else own


def _signs(row: Row, page: int) -> Iterator[tuple[object, ...]]:
    """Yield what a running head shares with its like: a height, and words or a page's number."""
    text, height = _text(row), round(row[0].y / 3)
    if opens_with_date(text):  # A diary heads each page with its day.
        text = re.sub(r"(?i)(page \d+|\s\d+/\d+$)|.", r"\1", text)
    elif len(row) > 1 or len(text) < 120:
        yield height, text
    for found in re.finditer(
        r"(?i)^\d{1,4}(?![.):\d])|(?<=page )\d{1,4}|(?<![\d.])\d{1,4}(?=(/\d+)?\W?$)", text
    ):
        yield height, int(found[0]) - page, re.sub(r"\d+", "", text)
        if len(row) > 1 or text.isupper():  # The chapter's name may change beside the number.
            yield height, int(found[0]) - page


def drop_running_heads(pages: list[list[Row]]) -> list[list[Row]]:
    signs = [
        {id(row): set(_signs(row, number)) for row in _margins(rows)}
        for number, rows in enumerate(pages)
    ]
    counts = Counter(sign for page in signs for sign in set().union(*page.values()))
    needed = 2 if len(pages) < 6 else 3
    kept = []
    for rows, own in zip(pages, signs, strict=True):
        running = {key for key, found in own.items() if any(counts[x] >= needed for x in found)}
        running |= own.keys() & {
            id(x) for x in rows[:1] + rows[-1:] if _PAGE_NUMBER.fullmatch(_text(x))
        }
        body = [number for number, row in enumerate(rows) if id(row) not in running]
        kept.append(rows[body[0] : body[-1] + 1] if body else [])
    # Pages that are all alike are a form, or copies, and not heads.
    return kept if any(kept) else pages


def _side(rows: list[Row], gutter: float, is_left: bool) -> list[Row]:
    own = ([each for each in row if (each.left < gutter) == is_left] for row in rows)
    return [row for row in own if row]


def _are_columns(left: list[Row], right: list[Row]) -> bool:
    """Say whether these stand side by side and read as wrapped prose, not as a table's cells."""
    if (
        len(left) < 2
        or not right
        or right[0][0].y >= left[-1][0].y
        or right[-1][0].y < left[0][0].y
    ):
        return False
    texts, widths = list(map(_text, left)), [row[-1].right - row[0].left for row in left]
    is_dated = sum(map(opens_with_date, texts)) > len(texts) / 2
    is_list = all(text[0].isupper() and not text.endswith(".") for text in texts)
    is_wordy = all(median(len(_text(row).split()) for row in own) >= 3 for own in (left, right))
    is_table = sum(len(row) > 1 for row in left) > len(left) / 2
    return is_wordy and median(widths) > 0.6 * max(widths) and not (is_dated or is_list or is_table)


def _widest_columns(rows: list[Row]) -> tuple[int, int, float] | None:
    """Return the longest run of rows that a gutter divides into columns, and the gutter."""
    edges = Counter(round(each.left / 2) * 2 for row in rows for each in row)
    found = []
    for gutter in (edge - 2.0 for edge, _ in edges.most_common(_MAX_GUTTERS)):
        start = 0
        crossing = (any(each.left < gutter < each.right for each in row) for row in rows)
        for is_crossed, group in groupby(crossing):
            end = start + len(list(group))
            left, right = (_side(rows[start:end], gutter, side) for side in (True, False))
            if not is_crossed and _are_columns(left, right):
                found.append((end - start, -gutter, start, end))
            start = end
    return (best[2], best[3], -best[1]) if (best := max(found, default=None)) else None


def in_reading_order(rows: list[Row], depth: int = 0) -> list[list[Row]]:
    """Return the page's blocks, each of one column."""
    if depth > 20 or not (columns := _widest_columns(rows)):
        return [rows] if rows else []
    start, end, gutter = columns
    own = rows[start:end]
    parts = rows[:start], _side(own, gutter, True), _side(own, gutter, False), rows[end:]
    return [block for part in parts for block in in_reading_order(part, depth + 1)]
