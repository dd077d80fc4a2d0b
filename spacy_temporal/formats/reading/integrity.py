"""What a schema cannot check in a saved file: that its ids lead somewhere and its days exist."""

from collections.abc import Container, Iterable
from datetime import date
from typing import Any

Json = dict[str, Any]

_WHENS = ("when", "until", "arrival", "departure")
# The keys that refer to something, by the list that it is in.
_RESULT = {
    "events": ("event", "events", "source", "target", "timeline"),
    "people": ("person", "people", "said_by", "members"),
    "places": ("place_id", "places", "within"),
}
_MERGED = {"people": ("person", "people", "said_by", "author"), "places": _RESULT["places"]}


def _check_ids(names: Iterable[object], known: Container[object], kind: str) -> None:
    for name in names:
        if name is not None and (isinstance(name, dict | list) or name not in known):
            raise ValueError(f"{name!r:.30} is not among its {kind}")


def _check(whole: Json, records: list[Json], references: dict[str, tuple[str, ...]]) -> None:
    for kind, keys in references.items():
        known = {each["id"] for each in whole.get(kind, ())}
        for value in (record[key] for record in records for key in keys if key in record):
            _check_ids(value if isinstance(value, list) else [value], known, kind)
    whens = (record[key] for record in records for key in _WHENS if key in record)
    for day in {when[side] for when in whens for side in ("earliest", "latest")} - {None}:
        date.fromisoformat(day)


def _stays(whole: Json) -> list[Json]:
    return [x for each in whole["itineraries"] for x in (*each["stays"], *each.get("absences", ()))]


def check_result(result: Json) -> None:
    """Raise ValueError, with the reason, for a result that was edited or cut out of true."""
    lists = "events relations frames whereabouts itineraries people places entries minor_entries"
    stays = _stays(result)
    records = [each for name in lists.split() for each in result.get(name, ())]
    _check(result, [*records, *stays, {"timeline": result["timeline"]}], _RESULT)
    evidence = (index for stay in stays for index in stay["evidence"])
    _check_ids(evidence, range(len(result["whereabouts"])), "whereabouts")


def check_merged(merged: Json) -> None:
    rows = [*merged["entries"], *merged["conflicts"], *_stays(merged)]
    sources = [source for row in rows for source in row["sources"]]
    _check(merged, [*rows, *sources, *merged["itineraries"], *merged["places"]], _MERGED)
