"""Date a stay from a bill or a form, which names the guest and the house apart from the days."""

import re
from typing import Any

Json = dict[str, Any]

_ENDS = {
    "arrival": re.compile(r"(?:check(?:ed)?[ -]in|arriv(?:ed|al)|admitted)\b", re.IGNORECASE),
    "departure": re.compile(
        r"(?:check(?:ed)?[ -]out|depart(?:ed|ure)|discharged)\b", re.IGNORECASE
    ),
}


def date_booking(result: Json) -> None:
    """Where one person has one undated stay, give it the days of lines such as "Checked out"."""
    if len(result["itineraries"]) != 1 or len(stays := result["itineraries"][0]["stays"]) > 3:
        return
    places = {each["place_id"] for each in stays}
    holders = {each["within"] for each in result["places"] if each["id"] in places}
    inmost = [each for each in stays if each["place_id"] not in holders]
    if len(inmost) != 1 or any(inmost[0][end]["basis"] for end in _ENDS):
        return
    stay = inmost[0]
    for end, opening in _ENDS.items():
        lines = [
            event
            for event in result["events"]
            if event["start"] == event["sentence"]["start"] and event["when"]["basis"] == "stated"
            if opening.match(result["text"], event["start"])
        ]
        if len(lines) == 1:
            span = {key: lines[0][key] for key in ("start", "end", "text")}
            stay.update({end: lines[0]["when"], "support": [*stay.get("support", ()), span]})
