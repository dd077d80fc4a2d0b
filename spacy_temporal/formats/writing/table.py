"""A document's result as tables for a terminal."""

import textwrap
from collections.abc import Sequence

from .chronology import Json, describe_when, event_rows, one_line, stay_rows

_CELL_CHARACTERS = 34


def _plain(text: str) -> str:
    """Put text on one line, with no control character that a terminal would obey."""
    return "".join(c if c.isprintable() else "\ufffd" for c in one_line(text))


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


def _answer(answer: Json) -> str:
    return (
        f"{answer['located']} ({answer['duration']})" if answer["duration"] else answer["located"]
    )


def _marked(text: str, status: str | None) -> str:
    """What did not happen must not read as fact."""
    return text if status in ("happened", None) else f"[{status}] {text}"


def format_table(result: Json) -> str:
    title = "  ".join(str(result[key]) for key in ("id", "date") if result[key] is not None)
    events = [
        [describe_when(event["when"]), _marked(event["text"], event["status"]), who, what]
        for event, who, what, _, _ in event_rows(result)
    ]
    places = [
        [
            each["entity"]["text"],
            each["place"]["text"],
            _marked(each["verb"]["text"], each["status"]),
            *answers,
        ]
        for each in result["whereabouts"]
        if set(answers := [_answer(each[at]) for at in ("before", "during", "after")]) != {"unk"}
    ]
    stays = [
        [who, stay["place"], describe_when(stay["arrival"]), describe_when(stay["departure"])]
        for who, _, stay, _, _ in stay_rows(result)
    ]
    sections = {
        "Events, earliest first": _columns(["when", "event", "who", "what"], events),
        "Who was where": _columns(["who", "where", "verb", "before", "during", "after"], places),
        "Itineraries": _columns(["who", "where", "arrived", "left"], stays),
    }
    return f"== {_plain(title)}\n" + "".join(f"\n{name}\n{x}\n" for name, x in sections.items())
