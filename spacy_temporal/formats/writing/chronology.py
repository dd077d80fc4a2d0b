"""A result as rows that people read. The table, the spreadsheets and the page all show these."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, NamedTuple

Json = dict[str, Any]

_ANCHORS = ("before", "during", "after")


class EventRow(NamedTuple):
    event: Json
    who: str
    what: str
    where: str
    confidence: float | None  # In `where`, if whereabouts supplied it.


class StayRow(NamedTuple):
    who: str
    person: int  # The itinerary's index, since two may have one name, such as "she".
    stay: Json
    confidence: float
    sentences: list[tuple[int, int]]


def _first(day: str) -> str:
    """Write the first day of a year or a month as that year or month."""
    return day[:4] if day.endswith("-01-01") else day.removesuffix("-01")


def _last(day: str) -> str:
    if day.endswith("-12-31"):
        return day[:4]
    return day[:7] if (date.fromisoformat(day) + timedelta(1)).day == 1 else day


def describe_when(when: Json) -> str:
    """Return such as `1871`, `2022-03-07`, `by 1871` or `1914 to 1918`. ~ means not stated."""
    earliest, latest = when["earliest"], when["latest"]
    if earliest and latest:
        width = max(len(_first(earliest)), len(_last(latest)))
        text = " to ".join(dict.fromkeys((earliest[:width], latest[:width])))
    elif earliest or latest:
        text = f"{_first(earliest)} or later" if earliest else f"by {_last(latest)}"
    else:
        return ""
    return text if when["basis"] == "stated" else f"~{text}"


def one_line(text: str) -> str:
    return " ".join(text.split())


def _yes_score(record: Json) -> float:
    scores = (record[anchor]["score"] for anchor in _ANCHORS if record[anchor]["located"] == "yes")
    return max((1.0 if score is None else score for score in scores), default=0.0)


def event_rows(result: Json) -> Iterator[EventRow]:
    """Yield the events in the timeline's order. A joined pronoun is given its person's name."""
    names = {
        m["end"]: (m["text"], each["name"])
        for each in result["itineraries"]
        for m in each["mentions"]
    }
    frames = {frame["event"]: frame["roles"] for frame in result["frames"]}
    places = defaultdict(list)
    for record in result["whereabouts"]:
        if record["during"]["located"] == "yes":
            places[record["event"]].append(record)

    def named(role: Json | None) -> str:
        mention, name = names.get(role["end"], ("", "")) if role else ("", "")
        return one_line(name if role and role["text"] == mention else role["text"] if role else "")

    events = {event["id"]: event for event in result["events"]}
    for event in map(events.__getitem__, result["timeline"] or events):
        roles = {role["label"]: role for role in reversed(frames.get(event["id"], []))}
        others = [roles[label] for label in ("ARG1", "ARG2", "ARG3", "ARG4") if label in roles]
        where = "; ".join(dict.fromkeys(one_line(r["place"]["text"]) for r in places[event["id"]]))
        # With no agent, the one who comes, goes or suffers stands first, as in the text.
        has_subject = "ARG0" not in roles and others and others[0]["end"] <= event["start"]
        yield EventRow(
            event,
            named(others.pop(0) if has_subject else roles.get("ARG0")).removeprefix("by "),
            " ".join(map(named, sorted(others, key=lambda role: role["start"]))),
            where or named(roles.get("ARGM-LOC")),
            max(map(_yes_score, places[event["id"]]), default=None),
        )


def stay_rows(result: Json) -> Iterator[StayRow]:
    for person, itinerary in enumerate(result["itineraries"]):
        for stay in itinerary["stays"]:
            records = [result["whereabouts"][index] for index in stay["evidence"]]
            sentences = dict.fromkeys(
                (r["sentence"]["start"], r["sentence"]["end"]) for r in records
            )
            confidence = max(map(_yes_score, records), default=0.0)
            yield StayRow(itinerary["name"], person, stay, confidence, list(sentences))


def sort_day(*whens: Json) -> str:
    """Return the day by which to sort: the first bound that is known. Undated rows go last."""
    days = (when[side] for when in whens for side in ("earliest", "latest"))
    return next(filter(None, days), "~")
