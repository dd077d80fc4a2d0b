"""A collection's entries in the JSON that Knight Lab's TimelineJS 3 reads."""

import json
import sys
from collections.abc import Mapping
from html import escape
from typing import Any

from ...collection.records import is_lasting
from .chronology import Json, describe_when
from .citing import Citations, say_moment
from .terminal import marked


def _date(written: str) -> Json:
    return dict(zip(("year", "month", "day"), map(int, written.split("-")), strict=False))


def _dates(entry: Json) -> Json:
    """A whole month or year is given as that. A window that is open stands at its one bound."""
    when, until = entry["when"], entry["until"]
    bounds = [word for word in describe_when(when).lstrip("~").split() if word[0].isdigit()]
    dates = dict(zip(("start_date", "end_date"), map(_date, bounds), strict=False))
    if when["clock"] and when["earliest"] == when["latest"]:
        dates["start_date"] |= {"hour": int(when["clock"][:2]), "minute": int(when["clock"][3:])}
    shown = say_moment(when)
    if is_lasting(entry):
        if until["latest"] > (when["latest"] or when["earliest"]):
            dates["end_date"] = _date(until["latest"])
        shown += f", until {say_moment(until)}"
    return dates | {"display_date": shown}


def _slide(entry: Json, cite: Citations, conflicts: list[Json]) -> Json:
    """TimelineJS takes a headline and a text for HTML."""
    speakers = cite.speakers(entry)
    paragraphs = [
        *([f"According to {speakers}."] if speakers else []),
        *(f"{cite.source(source)}: {cite.quotation(source)}" for source in entry["sources"]),
        *(
            f"Conflict: {cite.conflict(conflicts[n - 1])}"
            for n in cite.disputed.get(entry["id"], ())
        ),
    ]
    text = {
        "headline": escape(marked(entry["text"], entry["status"])),
        "text": "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs),
    }
    return {"unique_id": entry["id"], **_dates(entry), "text": text, "autolink": False}


def format_timelinejs(merged: Mapping[str, Any]) -> str:
    cite = Citations(merged)
    dated = [x for x in merged["entries"] if x["when"]["earliest"] or x["when"]["latest"]]
    if n_undated := len(merged["entries"]) - len(dated):
        print(f"Entries left out, with no date: {n_undated:,}.", file=sys.stderr)
    return json.dumps({"events": [_slide(x, cite, merged["conflicts"]) for x in dated]}) + "\n"
