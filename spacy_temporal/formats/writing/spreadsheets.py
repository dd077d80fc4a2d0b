"""The chronology, every event or every stay, across many documents, as CSV that Excel opens."""

import csv
import io
import json
import sqlite3
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any, TextIO

from ...collection.records import COLUMNS, records
from ...collection.sentences import Sentences
from .chronology import Json, event_rows, sort_day, stay_rows
from .citing import cell_text

Sourced = Iterable[tuple[str, Json]]  # Each result with the name of its file.

_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def _as_text(value: object) -> str:
    text = cell_text("" if value is None else str(value))
    return f"'{text}" if isinstance(value, str) and text.startswith(_FORMULA_STARTS) else text


def _write(stream: TextIO, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    stream.write("\ufeff")  # Without it, Excel does not take the file for UTF-8.
    # With every cell quoted, none is split where Excel's separator is a semicolon.
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    writer.writerow(header)
    writer.writerows(map(_as_text, row) for row in rows)


def _in_order(rows: Iterable[tuple[str, list[object]]]) -> Iterator[list[object]]:
    """Sort the rows by their keys on disk, so that memory stays flat. Ties keep their order."""
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE rows (key, cells)")
        pairs = ((json.dumps(key), json.dumps(cells)) for key, cells in rows)
        database.executemany("INSERT INTO rows VALUES (?, ?)", pairs)
        for (cells,) in database.execute("SELECT cells FROM rows ORDER BY key, rowid"):
            yield json.loads(cells)


class _Lookup:
    def __init__(self, result: Json) -> None:
        self._pages = sorted(result.get("pages", ()), key=lambda page: page["start"])
        self._names = {person["id"]: person["name"] for person in result.get("people", ())}

    def page(self, offset: int) -> str | None:
        at = bisect_right(self._pages, offset, key=lambda page: page["start"])
        return self._pages[at - 1]["label"] if at and offset < self._pages[at - 1]["end"] else None

    def said_by(self, record: Json) -> str | None:
        return self._names.get(record.get("said_by"))


def _events(results: Sourced) -> Iterator[tuple[str, list[object]]]:
    for source, result in results:
        lookup = _Lookup(result)
        for event, who, what, where, _ in event_rows(result):
            when, sentence = event["when"], event["sentence"]
            yield (
                sort_day(when),
                [
                    *(when[key] for key in ("earliest", "latest", "basis")),
                    *(who, event["text"], what, where, event["status"]),
                    *(event["until"]["latest"], event["length"], source, result["id"]),
                    result["text"][sentence["start"] : sentence["end"]],
                    *(when.get("clock"), when.get("zone")),
                    *(lookup.page(event["start"]), lookup.said_by(event)),
                ],
            )


def _stays(results: Sourced) -> Iterator[tuple[str, list[object]]]:
    for source, result in results:
        lookup, sentences = _Lookup(result), Sentences(result)
        for who, _, stay, confidence, _ in stay_rows(result):
            ends, quoted = (stay["arrival"], stay["departure"]), sentences.of_stay(stay)
            pages = dict.fromkeys(lookup.page(words[0][0]) for words in quoted.values())
            yield (
                f"{who.lower()} \0{sort_day(*ends)}",
                [
                    *(who, stay["place"]),
                    *(end[side] for end in ends for side in ("earliest", "latest")),
                    *(confidence if stay["evidence"] else None, source, result["id"]),
                    " ".join(result["text"][start:end] for start, end in quoted),
                    *(end.get("clock") for end in ends),
                    *("; ".join(filter(None, pages)), lookup.said_by(stay)),
                ],
            )


def write_events(results: Sourced, stream: TextIO) -> None:
    header = (
        "earliest latest basis who event what where status ended_by length source document "
        "sentence clock zone page said_by"
    )
    _write(stream, header.split(), _in_order(_events(results)))


def write_itineraries(results: Sourced, stream: TextIO) -> None:
    header = (
        "who where arrival_earliest arrival_latest departure_earliest departure_latest "
        "confidence source document sentence arrival_clock departure_clock page said_by"
    )
    _write(stream, header.split(), _in_order(_stays(results)))


def format_chronology(merged: Mapping[str, Any]) -> str:
    stream = io.StringIO(newline="")
    _write(stream, COLUMNS["chronology"], (row.values() for row in records(merged, "chronology")))
    return stream.getvalue()
