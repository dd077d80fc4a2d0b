"""Columns of text for a terminal."""

import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from .chronology import Json, describe_when, one_line

_CELL_CHARACTERS = 34
_LINE_CHARACTERS = 98  # An entry's text gets what the other columns leave of this.
TEXT = "what happened"
SAID_BY = "according to"
SOURCES = "sources"


def plain(text: str) -> str:
    """Put text on one line, with no control character that a terminal would obey."""
    return "".join(c if c.isprintable() else "\ufffd" for c in one_line(text))


def _cell(text: str) -> str:
    text = plain(text)
    return text if len(text) <= _CELL_CHARACTERS else text[: _CELL_CHARACTERS - 3].rstrip() + "..."


def columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Wrap an entry's text, whose "not" a cut could drop, and its sources. Cut other cells."""
    if not rows:
        return "  (none found)"
    shown = {
        name: [name, *map(plain if name in (TEXT, SOURCES) else _cell, column)]
        for name, column in zip(header, zip(*rows, strict=True), strict=True)
        if name != SAID_BY or any(column)
    }
    rooms = {name: min(max(map(len, column)), _CELL_CHARACTERS) for name, column in shown.items()}
    taken = sum(room + 2 for name, room in rooms.items() if name != TEXT)
    rooms[TEXT] = max(_LINE_CHARACTERS - taken, _CELL_CHARACTERS + 10)
    cells: list[Sequence[str]] = [
        line
        for row in zip(*shown.values(), strict=True)
        for line in zip_longest(
            *(
                textwrap.wrap(text, rooms[name], subsequent_indent="  ")
                for name, text in zip(shown, row, strict=True)
            ),
            fillvalue="",
        )
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    return textwrap.indent("\n".join(lines), "  ")


def marked(text: str, status: str | None) -> str:
    """What did not happen must not read as fact."""
    return text if status in ("happened", None) else f"[{status}] {text}"


def with_clock(days: str, when: Json, separator: str) -> str:
    clock = when.get("clock") and f"{when['clock']}{when.get('zone') or ''}"
    day, later, _ = days.partition(" or later")
    return separator.join(filter(None, (day, clock))) + later


def moment(when: Json) -> str:
    return with_clock(describe_when(when), when, " ")
