"""A document's result as tables for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ...collection.detail import ALL, NORMAL, entries_at
from .chronology import Json, describe_when, event_rows, one_line, sort_day

_CELL_CHARACTERS = 34
_LINE_CHARACTERS = 98  # An entry's text gets what the other columns leave of this.
_TEXT = "what happened"
_SOURCE = "according to"


def _plain(text: str) -> str:
    """Put text on one line, with no control character that a terminal would obey."""
    return "".join(c if c.isprintable() else "\ufffd" for c in one_line(text))


def _cell(text: str) -> str:
    text = _plain(text)
    return text if len(text) <= _CELL_CHARACTERS else text[: _CELL_CHARACTERS - 3].rstrip() + "..."


def _columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """An entry's text is wrapped, since a cut could drop its "not". Other cells are cut short."""
    if not rows:
        return "  (none found)"
    columns = {
        name: [name, *map(_plain if name == _TEXT else _cell, column)]
        for name, column in zip(header, zip(*rows, strict=True), strict=True)
        if name != _SOURCE or any(column)
    }
    taken = sum(max(map(len, column)) + 2 for name, column in columns.items() if name != _TEXT)
    room = max(_LINE_CHARACTERS - taken, _CELL_CHARACTERS + 10)
    cells: list[Sequence[str]] = [
        line
        for row in zip(*columns.values(), strict=True)
        for line in zip_longest(
            *(textwrap.wrap(text, room, subsequent_indent="  ") for text in row), fillvalue=""
        )
    ]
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


def _moment(when: Json) -> str:
    clock = when.get("clock") and f"{when['clock']}{when.get('zone') or ''}"
    return " ".join(filter(None, (describe_when(when), clock)))


def _event_tables(result: Json) -> dict[str, str]:
    events = [
        [_moment(event["when"]), _marked(event["text"], event["status"]), who, what]
        for event, who, what, *_ in event_rows(result)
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
    return {
        "Events, earliest first": _columns(["when", "event", "who", "what"], events),
        "Who was where": _columns(["who", "where", "verb", "before", "during", "after"], places),
    }


def _chronology(result: Json, detail: str, names: dict[str, str]) -> str:
    rows = [
        [
            _moment(each["when"]),
            _marked(each["text"], each["status"]),
            names.get(each["said_by"], ""),
        ]
        for each in entries_at(result, detail)
    ]
    n_hidden = len(entries_at(result, ALL)) - len(rows)
    more = [f"  ({n_hidden} more with --detail all)"] if n_hidden else []
    return "\n".join(
        [_columns(["when", _TEXT, _SOURCE], rows), *more] if rows or not more else more
    )


def _stays(result: Json, names: dict[str, str]) -> Iterator[list[str]]:
    """Each absence goes before the first stay that is dated later."""
    for itinerary in result["itineraries"]:
        stays = [(stay, stay["place"]) for stay in itinerary["stays"]]
        for absence in itinerary.get("absences", ()):
            day = sort_day(absence["arrival"], absence["departure"])
            days = (sort_day(stay["arrival"], stay["departure"]) for stay, _ in stays)
            at = next((n for n, other in enumerate(days) if day < other < "~"), len(stays))
            stays.insert(at, (absence, f"[not at] {absence['place']}"))
        for stay, place in stays:
            dates = _moment(stay["arrival"]), _moment(stay["departure"])
            yield [itinerary["name"], place, *dates, names.get(stay.get("said_by"), "")]


def format_table(result: Json, detail: str = NORMAL) -> str:
    """Show the entries and the itineraries. A result with no entries shows its events instead."""
    title = "  ".join(str(result[key]) for key in ("id", "date") if result[key] is not None)
    names = {person["id"]: person["name"] for person in result.get("people", ())}
    is_bare = result["events"] or (result["whereabouts"] and not names)
    if is_bare and not entries_at(result, ALL):
        tables = _event_tables(result)
    else:
        tables = {"Chronology": _chronology(result, detail, names)}
    header = ["who", "where", "arrived", "left", _SOURCE]
    tables["Itineraries"] = _columns(header, list(_stays(result, names)))
    return f"== {_plain(title)}\n" + "".join(f"\n{name}\n{x}\n" for name, x in tables.items())
