"""How much of a chronology to show."""

from collections.abc import Mapping
from typing import Any

from ..errors import TemporalError

BRIEF, NORMAL, ALL = DETAILS = ("brief", "normal", "all")
BRIEF_SCORE = 0.5  # An entry with this score is as likely as not to be one that a reader lists.


def _day(entry: Mapping[str, Any]) -> str | None:
    return entry["when"]["earliest"] or entry["when"]["latest"]


def _position(entry: Mapping[str, Any], places: Mapping[str, int]) -> tuple[int, str]:
    """One document has its timeline. A collection has only dates, and undated rows go last."""
    return places.get(next(iter(entry.get("events", ())), ""), 0), _day(entry) or "~"


def entries_at(result: Mapping[str, Any], detail: str = NORMAL) -> list[dict[str, Any]]:
    """Return the entries of a result or a merged collection, in the chronology's order.

    `normal` is `entries`. `brief` keeps those that score at least BRIEF_SCORE or have no score,
    and `all` adds `minor_entries`. A result that has no entries gives none.
    """
    if detail not in DETAILS:
        raise TemporalError(f"The detail must be one of {', '.join(DETAILS)}, not '{detail}'.")
    entries = list(result.get("entries", ()))
    if detail == BRIEF:
        return [each for each in entries if each["score"] is None or each["score"] >= BRIEF_SCORE]
    if detail == NORMAL or not result.get("minor_entries"):
        return entries
    places = {event: n for n, event in enumerate(result.get("timeline", ()))}
    return sorted([*entries, *result["minor_entries"]], key=lambda each: _position(each, places))
