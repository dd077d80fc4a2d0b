"""The formats that results can be written in, and what a user chose."""

import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from ...collection.detail import NORMAL

if TYPE_CHECKING:
    from ...collection.correcting import Corrections


class Format(StrEnum):
    TABLE = "table"
    SUMMARY = "summary"
    JSONL = "jsonl"
    MERGED = "merged"
    HTML = "html"
    CHRONOLOGY = "chronology"
    XLSX = "xlsx"
    DOCX = "docx"
    GEOJSON = "geojson"
    TIMELINEJS = "timelinejs"
    CSV = "csv"
    ITINERARIES = "itineraries"
    TIMEML = "timeml"


# Each format that joins all documents, and its writer, which is imported only when it is needed.
JOINED = {
    Format.SUMMARY: "summary:format_summary",
    Format.MERGED: "merged:format_merged",
    Format.CHRONOLOGY: "spreadsheets:format_chronology",
    Format.XLSX: "workbook:format_workbook",
    Format.DOCX: "word:format_word",
    Format.GEOJSON: "geojson:format_geojson",
    Format.TIMELINEJS: "timelinejs:format_timelinejs",
}
BINARY = (Format.XLSX, Format.DOCX)
_BY_SUFFIX = {f".{form}": form for form in (*BINARY, Format.GEOJSON)}


def default_format(path: Path | None, is_several: bool) -> Format:
    """A program that reads a pipe or a file gets a table for each document, as it is finished."""
    if path is not None:
        return _BY_SUFFIX.get(path.suffix.lower(), Format.TABLE)
    return Format.SUMMARY if is_several and sys.stdout.isatty() else Format.TABLE


@dataclass(frozen=True)
class Target:
    form: Format
    path: Path | None = None  # None is standard output.
    detail: str = NORMAL
    corrections: "Corrections | None" = None
