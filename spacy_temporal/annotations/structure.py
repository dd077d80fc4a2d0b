"""Storage for a document's pages and sections."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .tables import Table, cell, read_spans
from .whens import Bounds, bounds_cell, read_bounds

PAGES = "pages"
GIVEN_SECTIONS = "given_sections"
SECTIONS = Table("sections", ("section", "when"))
SECTION_AUTHORS = Table("section_authors", ("section", "person"))  # A person's `reference`.
SECTION_PLACES = Table("section_places", ("section", "place"))  # A mention of the place.


class GivenSection(NamedTuple):
    """What a file's own structure says of a stretch of characters. They may nest or leave gaps."""

    start: int
    end: int
    date: str | None  # ISO 8601, with any time and zone.
    author: str | None
    kind: str  # message, quoted, row or heading.


class Section(NamedTuple):
    """A stretch with a date or a writer of its own."""

    span: Span
    when: Bounds
    kind: str = ""


def _put(doc: Doc, key: str, rows: Iterable[tuple[int, int, str, str]]) -> None:
    spans = (doc.char_span(*row, alignment_mode="expand") for row in rows)
    doc.spans[key] = [span for span in spans if span]


def set_pages(doc: Doc, pages: Iterable[tuple[int, int, str]]) -> None:
    """Store each page's character offsets and label."""
    _put(doc, PAGES, ((start, end, "", label) for start, end, label in pages))


def set_given_sections(doc: Doc, sections: Iterable[GivenSection]) -> None:
    rows = ((start, end, kind, json.dumps(facts)) for start, end, *facts, kind in sections)
    _put(doc, GIVEN_SECTIONS, rows)


def get_given_sections(doc: Doc) -> list[GivenSection]:
    return [
        GivenSection._make([span.start_char, span.end_char, *json.loads(span.kb_id_), span.label_])
        for span in read_spans(doc, GIVEN_SECTIONS)
    ]


def set_sections(doc: Doc, sections: Iterable[Section]) -> None:
    rows = ((cell(span, kind), bounds_cell(when, span)) for span, when, kind in sections)
    SECTIONS.write(doc, rows)


def get_sections(doc: Doc) -> list[Section]:
    return [Section(span, read_bounds(when), span.label_) for span, when in SECTIONS.read(doc)]
