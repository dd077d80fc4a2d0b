"""Labels as JSON. Each item is a row of its fields' values, in their order."""

from dataclasses import astuple, fields
from typing import Any

from .labels import Anchor, Event, Labels, Person, Place, Section, Span, Stay, Support, Time, Window

_ITEMS: dict[str, type] = {
    "sections": Section,
    "people": Person,
    "places": Place,
    "times": Time,
    "events": Event,
    "stays": Stay,
}


def _value(name: str, value: Any) -> Any:
    if name in ("mentions", "support"):
        return [Span(*each) if name == "mentions" else Support(*each) for each in value]
    return Window(*value) if name == "window" else Anchor(*value) if name == "anchor" else value


def _item(kind: type, row: list[Any] | dict[str, Any]) -> Any:
    names = [field.name for field in fields(kind)]
    values = row if isinstance(row, dict) else dict(zip(names, row, strict=True))
    return kind(**{name: _value(name, value) for name, value in values.items()})


def labels_to_json(labels: Labels) -> dict[str, Any]:
    rows = {key: [astuple(item) for item in getattr(labels, key)] for key in _ITEMS}
    return {**rows, "entries": labels.entries}


def labels_from_json(data: dict[str, Any]) -> Labels:
    """Read what `labels_to_json` or `dataclasses.asdict` gave."""
    items = {key: [_item(kind, row) for row in data[key]] for key, kind in _ITEMS.items()}
    return Labels(**items, entries=data["entries"])
