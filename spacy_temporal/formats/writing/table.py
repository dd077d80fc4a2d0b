"""A document's result as tables for a terminal."""

from collections.abc import Iterator

from ...collection.detail import ALL, NORMAL, entries_at
from .chronology import Json, event_rows, sort_day
from .terminal import SAID_BY, TEXT, columns, marked, moment, plain


def _answer(answer: Json) -> str:
    return (
        f"{answer['located']} ({answer['duration']})" if answer["duration"] else answer["located"]
    )


def _event_tables(result: Json) -> dict[str, str]:
    events = [
        [moment(event["when"]), marked(event["text"], event["status"]), who, what]
        for event, who, what, *_ in event_rows(result)
    ]
    places = [
        [
            each["entity"]["text"],
            each["place"]["text"],
            marked(each["verb"]["text"], each["status"]),
            *answers,
        ]
        for each in result["whereabouts"]
        if set(answers := [_answer(each[at]) for at in ("before", "during", "after")]) != {"unk"}
    ]
    return {
        "Events, earliest first": columns(["when", "event", "who", "what"], events),
        "Who was where": columns(["who", "where", "verb", "before", "during", "after"], places),
    }


def _chronology(result: Json, detail: str, names: dict[str, str]) -> str:
    rows = [
        [
            moment(each["when"]),
            marked(each["text"], each["status"]),
            names.get(each["said_by"], ""),
        ]
        for each in entries_at(result, detail)
    ]
    n_hidden = len(entries_at(result, ALL)) - len(rows)
    more = [f"  ({n_hidden} more with --detail all)"] if n_hidden else []
    return "\n".join([columns(["when", TEXT, SAID_BY], rows), *more] if rows or not more else more)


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
            dates = moment(stay["arrival"]), moment(stay["departure"])
            yield [itinerary["name"], place, *dates, names.get(stay.get("said_by"), "")]


def format_table(result: Json, detail: str = NORMAL) -> str:
    """Show the entries and the itineraries. A result with no entries shows its events instead."""
    title = "  ".join(str(result[key]) for key in ("id", "date") if result[key] is not None)
    names = {person["id"]: person["name"] for person in result.get("people", ())}
    is_bare = result["events"] or (result["whereabouts"] and not (names and result["itineraries"]))
    if is_bare and not entries_at(result, ALL):
        tables = _event_tables(result)
    else:
        tables = {"Chronology": _chronology(result, detail, names)}
    header = ["who", "where", "arrived", "left", SAID_BY]
    tables["Itineraries"] = columns(header, list(_stays(result, names)))
    return f"== {plain(title)}\n" + "".join(f"\n{name}\n{x}\n" for name, x in tables.items())
