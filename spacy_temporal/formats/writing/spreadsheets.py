"""One chronology, or all itineraries, across many documents, as CSV that Excel opens."""

import csv
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TextIO

from .chronology import Json, event_rows, one_line, sort_day, stay_rows

Sourced = Iterable[tuple[str, Json]]  # Each result with the name of its file.

_MAX_CELL = 32_000  # Excel's limit is 32,767.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def _as_text(value: object) -> str:
    text = "".join(c for c in one_line("" if value is None else str(value)) if c >= " ")[:_MAX_CELL]
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _write(stream: TextIO, header: str, rows: Iterable[tuple[str, list[object]]]) -> None:
    """Sort the rows by their keys on disk, so that memory stays flat. Ties keep their order."""
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE rows (key, cells)")
        pairs = ((json.dumps(key), json.dumps(list(map(_as_text, cells)))) for key, cells in rows)
        database.executemany("INSERT INTO rows VALUES (?, ?)", pairs)
        stream.write("\ufeff")  # Without it, Excel does not take the file for UTF-8.
        # With every cell quoted, none is split where Excel's separator is a semicolon.
        writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
        writer.writerow(header.split())
        for (cells,) in database.execute("SELECT cells FROM rows ORDER BY key, rowid"):
            writer.writerow(json.loads(cells))


def write_chronology(results: Sourced, stream: TextIO) -> None:
    def rows() -> Iterator[tuple[str, list[object]]]:
        for source, result in results:
            for event, who, what, where, _ in event_rows(result):
                when, sentence = event["when"], event["sentence"]
                yield (
                    sort_day(when),
                    [
                        *(when[key] for key in ("earliest", "latest", "basis")),
                        *(who, event["text"], what, where, event["status"]),
                        *(event["until"]["latest"], event["length"], source, result["id"]),
                        result["text"][sentence["start"] : sentence["end"]],
                    ],
                )

    header = (
        "earliest latest basis who event what where status ended_by length source document sentence"
    )
    _write(stream, header, rows())


def write_itineraries(results: Sourced, stream: TextIO) -> None:
    def rows() -> Iterator[tuple[str, list[object]]]:
        for source, result in results:
            for who, _, stay, confidence, sentences in stay_rows(result):
                ends = stay["arrival"], stay["departure"]
                yield (
                    f"{who.lower()} \0{sort_day(*ends)}",
                    [
                        *(who, stay["place"]),
                        *(end[side] for end in ends for side in ("earliest", "latest")),
                        *(confidence, source, result["id"]),
                        " ".join(result["text"][start:end] for start, end in sentences),
                    ],
                )

    header = (
        "who where arrival_earliest arrival_latest departure_earliest departure_latest "
        "confidence source document sentence"
    )
    _write(stream, header, rows())
