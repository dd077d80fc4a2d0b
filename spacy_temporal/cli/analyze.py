"""`spacy-temporal analyze`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from tqdm import tqdm

from ..errors import TemporalError
from ..formats.output import open_output
from ..formats.records import STDIN, Fault, list_files, read_records


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


def analyze(
    paths: Annotated[
        list[str] | None,
        typer.Argument(help="Text files, JSON Lines files or folders; - is standard input."),
    ] = None,
    date: Annotated[
        str | None, typer.Option(help="The date, as YYYY-MM-DD, of documents that have none.")
    ] = None,
    model: Annotated[str, typer.Option(help="A shipped model's name, or a folder.")] = "base",
    output_format: Annotated[Format, typer.Option("--format")] = Format.TABLE,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
    ] = None,
) -> None:
    """Print each document's events, their order, and who was where."""
    if not paths and sys.stdin.isatty():
        raise TemporalError(
            "Name a file to read, or pipe text in: spacy-temporal analyze notes.txt"
        )
    files = list_files(paths or [STDIN])
    if output and output.is_file() and any(f != STDIN and output.samefile(f) for f in files):
        raise TemporalError(f"{output} is also an input, and would be lost. Name another output.")

    from ..annotations.dates import iso_date
    from ..formats.table import format_table
    from ..pretrained.loading import load

    default_date = None if date is None else iso_date(date)
    nlp, n_faults = None, 0
    with open_output(output) as stream:
        # No bar where the results themselves scroll by, nor (None) where nobody is watching.
        for record in tqdm(read_records(files), unit=" docs", disable=stream.isatty() or None):
            if isinstance(record, Fault):
                tqdm.write(f"Error: {record.where}: {record.message}", file=sys.stderr)
                n_faults += 1
                continue
            nlp = nlp or load(model)
            doc = nlp.make_doc(record.text)
            doc._.document_id, doc._.document_meta = record.id, record.meta or None
            doc._.document_date = record.date or default_date
            view = nlp(doc)._.temporal
            if output_format is Format.JSONL:
                # ASCII, so that no reader takes a Unicode line separator for the line's end.
                print(json.dumps(view.to_json()), file=stream, flush=True)
            else:
                print(format_table(view), file=stream, flush=True)
        if n_faults and nlp is None:
            raise typer.Exit(1)  # Nothing was read, so an existing output file is kept.
    if n_faults:
        raise typer.Exit(1)
