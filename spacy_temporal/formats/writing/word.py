"""A collection as a Word document: a chronology with citations, ready to edit."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.oxml import OxmlElement
from docx.shared import Cm, Pt

from ...collection.records import is_lasting, stays_in_order
from .chronology import Json
from .citing import Citations, say_moment, writable
from .terminal import marked

Cell = str | list[Json]  # Text, or sources to cite.

# Each column's heading, and its width in centimetres.
_CHRONOLOGY = {"Date": 4, "What happened": 7.5, "According to": 3.2, "Sources": 11}
_STAYS = {"Who": 3.3, "Where": 3.3, "Arrived": 3.3, "Left": 3.3, "According to": 3, "Sources": 9.5}
_CONFLICTS = {"No.": 1.2, "Conflict": 12, "Sources": 12.5}
_DOCUMENTS = {"Document": 9, "Title": 8.7, "Date": 3, "Author": 5}
_NOTE = (
    "A first draft, made by spacy-temporal. Check each row against its sources. "
    "~ marks a date that the text implies, and does not state."
)


def _new_document() -> Any:
    document = docx.Document()
    page, facts = document.sections[0], document.core_properties
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Cm(29.7), Cm(21)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm(2)
    document.styles["Normal"].font.size = Pt(10)
    facts.title, facts.author, facts.comments = "Chronology", "", ""
    facts.created = facts.modified = datetime.now(UTC)
    return document


def _fill(cell: Any, content: Cell, cite: Citations) -> None:
    if isinstance(content, str):
        cell.paragraphs[0].add_run(writable(content))
        return
    for number, source in enumerate(content):
        paragraph = cell.add_paragraph() if number else cell.paragraphs[0]
        paragraph.add_run(writable(cite.source(source)) + ": ").bold = True
        paragraph.add_run(writable(cite.quotation(source)))


def _add_table(
    document: Any, header: Mapping[str, float], rows: Iterable[Sequence[Cell]], cite: Citations
) -> None:
    table = document.add_table(0, len(header), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, header.values(), strict=True):
        column.width = Cm(width)
    top = table.add_row()
    top._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # It is repeated on each page.
    for cell, name in zip(top.cells, header, strict=True):
        cell.paragraphs[0].add_run(name).bold = True
    for row in rows:
        for cell, content in zip(table.add_row().cells, row, strict=True):
            _fill(cell, content, cite)


def _entries(merged: Mapping[str, Any], cite: Citations) -> Iterator[list[Cell]]:
    for entry in merged["entries"]:
        until = f", until {say_moment(entry['until'])}" if is_lasting(entry) else ""
        yield [
            (say_moment(entry["when"]) or "Undated") + until,
            marked(entry["text"], entry["status"]) + cite.dispute(entry),
            *(cite.speakers(entry), entry["sources"]),
        ]


def _stays(merged: Mapping[str, Any], cite: Citations) -> Iterator[list[Cell]]:
    for itinerary in merged["itineraries"]:
        for stay, is_absence in stays_in_order(itinerary):
            yield [
                itinerary["name"],
                "[not at] " * is_absence + stay["place"] + cite.dispute(stay),
                *(say_moment(stay["arrival"]), say_moment(stay["departure"])),
                *(cite.speakers(stay), stay["sources"]),
            ]


def format_word(merged: Mapping[str, Any]) -> bytes:
    document, cite = _new_document(), Citations(merged)
    conflicts = [
        [str(number), cite.conflict(each), each["sources"]]
        for number, each in enumerate(merged["conflicts"], start=1)
    ]
    documents = [
        [cite.document(each["id"]), *(each[key] or "" for key in ("title", "date", "author"))]
        for each in merged["documents"]
    ]
    document.add_heading("Chronology", 1)
    document.add_paragraph(_NOTE)
    _add_table(document, _CHRONOLOGY, _entries(merged, cite), cite)
    for title, header, rows in (
        ("Conflicts", _CONFLICTS, conflicts),
        ("Itineraries", _STAYS, list(_stays(merged, cite))),
        ("Documents", _DOCUMENTS, documents),
    ):
        if rows:
            document.add_heading(title, 1)
            _add_table(document, header, rows, cite)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()
