"""A document's result as tables for a terminal."""

import textwrap
from collections.abc import Sequence

from ..annotations.storage import HAPPENED, Answer
from ..annotations.view import TemporalView
from .describing import describe_when, participants

_CELL_CHARACTERS = 32


def _plain(text: str) -> str:
    """Put text on one line, with no control character that a terminal would obey."""
    return "".join(c if c.isprintable() else "\ufffd" for c in " ".join(text.split()))


def _cell(text: str) -> str:
    text = _plain(text)
    return text if len(text) <= _CELL_CHARACTERS else text[: _CELL_CHARACTERS - 3].rstrip() + "..."


def _columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return "  (none found)"
    cells = [list(header), *([_cell(text) for text in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
    return textwrap.indent("\n".join(lines), "  ")


def _answer(answer: Answer) -> str:
    return f"{answer.located} ({answer.duration})" if answer.duration else answer.located


def _marked(text: str, status: str | None) -> str:
    """What did not happen must not read as fact."""
    return text if status in (HAPPENED, None) else f"[{status}] {text}"


def format_table(view: TemporalView) -> str:
    title = "  ".join(
        str(part) for part in (view.doc._.document_id, view.doc._.document_date) if part
    )
    frames = {frame.event.id: frame for frame in view.frames if frame.event}
    events = [
        [describe_when(e.when), _marked(e.text, e.status), *participants(frames.get(e.id))]
        for e in view.timeline or view.events
    ]
    places = [
        [
            w.entity.text,
            w.place.text,
            _marked(w.verb.text, w.event and w.event.status),
            *map(_answer, (w.before, w.during, w.after)),
        ]
        for w in view.whereabouts
        if any(answer.located != "unk" for answer in (w.before, w.during, w.after))
    ]
    stays = [
        [each.name, stay.place.text, describe_when(stay.arrival), describe_when(stay.departure)]
        for each in view.itineraries
        for stay in each.stays
    ]
    sections = {
        "Events, earliest first": _columns(["when", "event", "who", "what"], events),
        "Who was where": _columns(["who", "where", "verb", "before", "during", "after"], places),
        "Itineraries": _columns(["who", "where", "arrived", "left"], stays),
    }
    return f"== {_plain(title)}\n" + "".join(f"\n{name}\n{x}\n" for name, x in sections.items())
