"""A document's result as tables for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from ..annotations.storage import Answer
from ..annotations.view import Frame, TemporalView
from ..timeline.order import order_events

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


def _role_texts(frame: Frame | None) -> list[str]:
    """Return the event's first two numbered roles."""
    roles = frame.roles if frame else ()
    numbered = sorted((r for r in roles if r.label[3:].isdigit()), key=lambda role: role.label)
    return [*(role.text for role in numbered), "", ""][:2]


def _event_rows(view: TemporalView) -> Iterator[list[str]]:
    number = {event.id: index for index, event in enumerate(view.events)}
    claims = []
    for relation in view.relations:
        if relation.scheme == "start" and relation.label in ("BEFORE", "AFTER"):
            first, second = number[relation.source.id], number[relation.target.id]
            if relation.label == "AFTER":
                first, second = second, first
            claims.append((first, second, relation.score or 0.0))
    frames = {frame.event.id: frame for frame in view.frames if frame.event}
    for index, parents in order_events(len(view.events), claims).items():
        event = view.events[index]
        frame = frames.get(event.id)
        # "would not go" must not read as "go".
        hedges = (
            [r.text for r in frame.roles if r.label in ("ARGM-MOD", "ARGM-NEG")] if frame else []
        )
        follows = " ".join(view.events[parent].id for parent in parents)
        yield [event.id, " ".join([*hedges, event.text]), *_role_texts(frame), follows]


def _answer(answer: Answer) -> str:
    return f"{answer.located} ({answer.duration})" if answer.duration else answer.located


def format_table(view: TemporalView) -> str:
    title = "  ".join(
        str(part) for part in (view.doc._.document_id, view.doc._.document_date) if part
    )
    events = _columns(["id", "event", "who", "what", "starts after"], list(_event_rows(view)))
    rows = [
        [w.entity.text, w.place.text, w.verb.text, *map(_answer, (w.before, w.during, w.after))]
        for w in view.whereabouts
        if any(answer.located != "unk" for answer in (w.before, w.during, w.after))
    ]
    places = _columns(["who", "where", "verb", "before", "during", "after"], rows)
    return f"== {_plain(title)}\n\nEvents, earliest first\n{events}\n\nWho was where\n{places}\n"
