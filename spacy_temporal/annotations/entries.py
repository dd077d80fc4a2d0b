"""Storage for the rows of a chronology."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .tables import Records, cell, field, first, score_of
from .whens import Bounds, bounds_cell, read_bounds

ENTRIES = Records("entries", head="entry")


class Entry(NamedTuple):
    events: tuple[Span, ...]  # Every mention of the happening, the one that `text` tells first.
    text: str
    when: Bounds
    until: Bounds
    status: str | None
    people: tuple[Span, ...]  # References.
    places: tuple[Span, ...]  # Mentions.
    said_by: Span | None  # A reference.
    score: float | None
    is_minor: bool = False


def _fields(entry: Entry) -> Iterator[Span | None]:
    main = entry.events[0]
    yield field(f"entry:{entry.status or ''}", main, entry.text)
    yield cell(main, "minor" if entry.is_minor else "score", entry.score)
    yield bounds_cell(entry.when, main, "when")
    yield bounds_cell(entry.until, main, "until")
    yield field("said_by", entry.said_by)
    yield from (field("event", event, "") for event in entry.events)
    yield from (field("person", person) for person in entry.people)
    yield from (field("place", place, "") for place in entry.places)


def set_entries(doc: Doc, entries: Iterable[Entry]) -> None:
    """Store the entries, in the order of the chronology."""
    ENTRIES.write(doc, map(_fields, entries))


def get_entries(doc: Doc) -> list[Entry]:
    return [
        Entry(
            tuple(own["event"]),
            own["entry"][0].kb_id_,
            read_bounds(own["when"][0]),
            read_bounds(own["until"][0]),
            own["entry"][0].label_.partition(":")[2] or None,
            tuple(own["person"]),
            tuple(own["place"]),
            first(own, "said_by"),
            score_of((own["minor"] or own["score"])[0]),
            bool(own["minor"]),
        )
        for own in ENTRIES.read(doc)
    ]
