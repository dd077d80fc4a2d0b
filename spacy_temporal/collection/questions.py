"""Where someone was, and who was somewhere."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from typing import Any

from ..errors import TemporalError
from .places import Atlas
from .stays import certain_days, possible_days
from .windows import Window, read_window
from .words import folded

Json = dict[str, Any]
Merged = Mapping[str, Any]
When = str | int | date


def _find(records: Sequence[Json], name: str, kind: str) -> list[Json]:
    """Return those that have the name, or else a name that holds its words."""
    words = set(folded(name).split()) - {"the"}

    def forms(record: Json) -> list[set[str]]:
        geo = record.get("geo")
        names = [*record["names"], *([geo["name"]] if geo else [])]
        return [set(folded(form).split()) - {"the"} for form in names]

    found = (
        [each for each in records if forms(each)[0] == words]
        or [each for each in records if words in forms(each)]
        or [each for each in records if words and any(words <= own for own in forms(each))]
    )
    if not found:
        near = get_close_matches(name, sorted({form for x in records for form in x["names"]}))
        advice = f"Try {' or '.join(map(repr, near))}." if near else "Check the spelling."
        raise TemporalError(f"No {kind} in these documents is called '{name}'. {advice}")
    return found


def _certainty(stay: Json, days: Window) -> str | None:
    """`certain` means that the stay surely falls on at least one of the days."""
    ends = Window.from_json(stay["arrival"]), Window.from_json(stay["departure"])
    certain, possible = certain_days(*ends), possible_days(*ends)
    is_inside = any(
        end.is_closed and days.first <= end.first <= end.last <= days.last for end in ends
    )
    if is_inside or (certain and certain.overlaps(days)):
        return "certain"
    return "possible" if possible and possible.overlaps(days) else None


def _answers(
    merged: Merged, when: When, absences: bool, is_asked: Callable[[Json, Json], bool]
) -> list[Json]:
    days = read_window(when)
    answers = [
        {"person": itinerary["person"], "name": itinerary["name"], "certainty": certainty}
        | {"is_absence": key == "absences", **stay}
        for itinerary in merged["itineraries"]
        for key in ("stays", "absences")[: 1 + absences]
        for stay in itinerary[key]
        if is_asked(itinerary, stay) and (certainty := _certainty(stay, days))
    ]
    return sorted(answers, key=lambda answer: answer["certainty"] != "certain")


def where(merged: Merged, name: str, when: When, absences: bool) -> list[Json]:
    found = _find(merged["people"], name, "person")
    found = [each for each in found if each["kind"] != "group"] or found
    if len(names := sorted({each["name"] for each in found})) > 1:
        raise TemporalError(f"'{name}' may be any of {names[:10]}. Give one of those names.")
    ids = {each["id"] for each in found}
    return _answers(merged, when, absences, lambda itinerary, _: itinerary["person"] in ids)


def who(merged: Merged, name: str, when: When, absences: bool) -> list[Json]:
    atlas, found = Atlas(merged["places"]), _find(merged["places"], name, "place")
    inside = {place for place in atlas.places if any(atlas.holds(x["id"], place) for x in found)}
    own = {place["id"] for place in found}

    def is_there(itinerary: Json, stay: Json) -> bool:
        # Not to be in a town's hotel is not to be out of the town.
        is_absence = any(stay is each for each in itinerary["absences"])
        return stay["place_id"] in (own if is_absence else inside)

    return _answers(merged, when, absences, is_there)
