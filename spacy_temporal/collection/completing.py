"""Give people, places and entries to a result that lacks them, as those of version 0.1.0 do."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from .bookings import date_booking
from .kinds import EMPTY
from .sentences import Offsets, offsets
from .words import main_root

Json = dict[str, Any]

_FIRST_PERSON = {"i", "me", "my", "myself"}
_TOLD = {"ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "ARGM-NEG", "ARGM-MOD", "ARGM-PRT", "ARGM-DIR"}
_MAX_CHARACTERS = 200
_SCORES = {"stated": 0.6, "carried": 0.4}


def _with_people(result: Json) -> Json:
    people = list(result.get("people") or ())
    owners = {offsets(m): person["id"] for person in people for m in person["mentions"]}
    itineraries = []
    for each in result["itineraries"]:
        person = each.get("person") or next(
            filter(None, (owners.get(offsets(m)) for m in each["mentions"])), None
        )
        if person is None:
            person, name = f"p{len(people) + 1}", " ".join(each["name"].split())
            if name.lower() in _FIRST_PERSON:
                name = result.get("author") or "the narrator"
            people.append(
                {"id": person, "name": name, "kind": "person", "mentions": each["mentions"]}
            )
        itineraries.append({"absences": [], **each, "person": person})
    return result | {"people": people, "itineraries": itineraries}


def place_named(result: Json, name: str) -> str:
    """Return the id of the result's place of that name, which is added if there is none."""
    places = result["places"]
    if found := next((each["id"] for each in places if each["name"] == name), None):
        return found
    places.append(
        {"id": f"l{len(places) + 1}", "name": name, "mentions": [], "within": None, "geo": None}
    )
    return f"l{len(places)}"


def _with_places(result: Json) -> Json:
    result = result | {"places": list(result.get("places") or ())}
    for itinerary in result["itineraries"]:
        for key in ("stays", "absences"):
            itinerary[key] = [
                stay | {"place_id": stay.get("place_id") or place_named(result, stay["place"])}
                for stay in itinerary[key]
            ]
    return result


def _clause(text: str, event: Json, roles: list[Json]) -> Offsets:
    """Return the event with its roles, which keeps every word between them; else its sentence."""
    told = [event, *(role for role in roles if role["label"] in _TOLD)]
    start, end = min(each["start"] for each in told), max(each["end"] for each in told)
    if start == event["start"]:
        start, end = event["sentence"]["start"], end if told[1:] else event["sentence"]["end"]
    if event["start"] - start > _MAX_CHARACTERS:
        start = text.find(" ", event["start"] - _MAX_CHARACTERS, event["start"]) + 1 or start
    if end - event["end"] > _MAX_CHARACTERS:
        end = max(text.rfind(" ", event["end"], event["end"] + _MAX_CHARACTERS), event["end"])
    return start, end


def _entries(result: Json) -> Iterator[Json]:
    """Yield an entry for each event. Those that have a date and someone in them matter."""
    text, events = result["text"], {event["id"]: event for event in result["events"]}
    frames = {frame["event"]: frame["roles"] for frame in result["frames"]}
    people = {offsets(m): person for person in result["people"] for m in person["mentions"]}
    by_end = {end: person for (_, end), person in people.items()}
    ids = {place["name"]: place["id"] for place in result["places"]}
    places: dict[str, dict[str, None]] = defaultdict(dict)
    for record in result["whereabouts"]:
        if place := ids.get(record["place"]["text"]):
            places[record["event"]][place] = None
    for event in map(events.__getitem__, result["timeline"] or events):
        roles = sorted(frames.get(event["id"], ()), key=offsets)
        at, end = _clause(text, event, roles)
        parts: list[str] = []
        for role in roles:
            if (person := people.get(offsets(role))) and at <= role["start"] < role["end"] <= end:
                parts += text[at : role["start"]], person["name"]
                at = role["end"]
        told = " ".join("".join([*parts, text[at:end]]).split())
        is_empty = not roles or main_root(event["text"]) in EMPTY
        is_real = event["status"] != "hypothetical"
        yield {
            "events": [event["id"]],
            "text": told[:1].upper() + told[1:],
            **{key: event.get(key) for key in ("when", "until", "status", "said_by")},
            "people": list({by_end[r["end"]]["id"]: 0 for r in roles if r["end"] in by_end}),
            "places": list(places[event["id"]]),
            "score": _SCORES.get(event["when"]["basis"], 0.1) if is_real and not is_empty else 0.0,
        }


def has_entries(result: Mapping[str, Any]) -> bool:
    return bool(result.get("entries") or result.get("minor_entries"))


def completed(result: Mapping[str, Any]) -> Json:
    """Return a copy in which each itinerary has a person, each stay a place, each event an entry.

    The lists of people, places, itineraries and stays are new, and all else is shared.
    """
    whole = _with_places(_with_people(dict(result)))
    date_booking(whole)
    if has_entries(whole):
        return {"entries": [], "minor_entries": []} | whole
    found = list(_entries(whole))
    cut = min(_SCORES.values()) if any(each["score"] > 0.1 for each in found) else 0.1
    whole |= {"entries": [], "minor_entries": []}
    for number, entry in enumerate(sorted(found, key=lambda each: each["score"] < cut), start=1):
        key = "minor_entries" if entry["score"] < cut else "entries"
        whole[key].append({"id": f"c{number}", **entry})
    return whole
