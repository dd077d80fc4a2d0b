"""Results as one web page that needs no network."""

import base64
import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from ...errors import TemporalError
from .chronology import Json, describe_when, event_rows, sort_day, stay_rows

_MAX_CHARACTERS = 20_000_000


def _asset(suffix: str) -> str:
    return Path(__file__).with_suffix(suffix).read_text(encoding="utf-8")


def _when(when: Json) -> Json:
    return {"label": describe_when(when), **{k: when[k] for k in ("earliest", "latest", "basis")}}


def _page_data(results: Iterable[tuple[str, Json]]) -> Json:
    documents: list[Json] = []
    events: list[Json] = []
    stays: list[Json] = []
    n_characters = 0
    for number, (source, result) in enumerate(results):
        if (n_characters := n_characters + len(result["text"])) > _MAX_CHARACTERS:
            raise TemporalError(
                f"One page holds at most {_MAX_CHARACTERS:,} characters of text. Use --format csv, "
                "or fewer files."
            )
        marks = [[e["start"], e["end"], "event", e["status"]] for e in result["events"]]
        marks += (
            [t["start"], t["end"], "time", t["value"] or "unresolved"] for t in result["times"]
        )
        marks += (
            [w["place"]["start"], w["place"]["end"], "place", "place"]
            for w in result["whereabouts"]
        )
        name = source if result["id"] is None else str(result["id"])
        documents.append(
            {"name": name, "date": result["date"], "text": result["text"], "marks": marks}
        )
        for event, who, what, where, confidence in event_rows(result):
            sentence = event["sentence"]
            events.append(
                {"document": number, "text": event["text"], "status": event["status"]}
                | {"who": who, "what": what, "where": where, "confidence": confidence}
                | {
                    "when": _when(event["when"]),
                    "sentences": [[sentence["start"], sentence["end"]]],
                }
            )
        for who, person, stay, score, sentences in stay_rows(result):
            stays.append(
                {"document": number, "who": who, "where": stay["place"], "confidence": score}
                | {end: _when(stay[end]) for end in ("arrival", "departure")}
                | {"person": person, "sentences": sentences}
            )
    if (
        len(documents) > 1
    ):  # One document keeps its timeline's order, which places undated events too.
        events.sort(key=lambda event: sort_day(event["when"]))
    return {"documents": documents, "events": events, "stays": stays}


def format_page(results: Iterable[tuple[str, Json]]) -> str:
    """The users' text travels as JSON and is only set as text. One script may run."""
    script = _asset(".js")
    parts = {
        "SCRIPT_HASH": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "STYLE": _asset(".css"),
        "SCRIPT": script,
        "DATA": json.dumps(_page_data(results), separators=(",", ":")).replace("<", "\\u003c"),
    }
    page = _asset(".html")
    for name, part in parts.items():  # The data goes in last, so nothing in it is replaced.
        page = page.replace(f"{{{{{name}}}}}", part)
    return page
