"""`spacy-temporal analyze`, `render` and `schema`."""

import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from ..errors import TemporalError
from ..formats.reading.records import STDIN, Options
from ..formats.writing.output import Format, write_results
from .options import GpuId, ModelName

OutputFormat = Annotated[Format, typer.Option("--format", case_sensitive=False)]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
]
Column = Annotated[str | None, typer.Option(help="The column or field, if its name is unusual.")]


def _check_output(output: Path | None, form: Format, files: list[str]) -> Path | None:
    if output is None or str(output) == STDIN:
        return None
    if output.is_dir() and form is not Format.TIMEML:
        raise TemporalError(f"{output} is a folder. Give -o the name of a file.")
    if output.is_file() and any(file != STDIN and output.samefile(file) for file in files):
        raise TemporalError(f"{output} is also an input, and would be lost. Name another output.")
    return output


def analyze(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            help="Text, PDF, Word, web pages, mail, chats, spreadsheets, JSON and more, or folders "
            "and zips of them; - is standard input."
        ),
    ] = None,
    date: Annotated[str | None, typer.Option(help="The date of documents that have none.")] = None,
    model: ModelName = "base",
    output_format: OutputFormat = Format.TABLE,
    output: Output = None,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read 03/04/2021.")
    ] = None,
    text_column: Column = None,
    date_column: Column = None,
    id_column: Column = None,
    only: Annotated[
        str | None, typer.Option(help="Find only these parts, such as events,times.")
    ] = None,
    workers: Annotated[int, typer.Option(min=1, help="Processes, each with its own model.")] = 1,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with a killed run's -o.")] = False,
    gpu_id: GpuId = -1,
    author: Annotated[
        str | None, typer.Option(help="The writer of documents that name none.")
    ] = None,
    author_column: Column = None,
    encoding: Annotated[
        str | None, typer.Option(help="For text that is not UTF-8, UTF-16 or Windows-1252.")
    ] = None,
    gazetteer: Annotated[
        str | None, typer.Option(metavar="FILE", help="Your own places: a CSV or a GeoNames dump.")
    ] = None,
) -> None:
    """Find each document's events, their dates and order, and who was where."""
    from ..batch.analysing import Model
    from ..batch.running import Run
    from ..formats.reading.dates import read_date
    from ..formats.reading.decoding import check_encoding
    from ..formats.reading.files import list_files, read_records, report_skipped

    if not paths and sys.stdin.isatty():
        raise TemporalError(
            "Name a file to read, or pipe text in: spacy-temporal analyze notes.txt"
        )
    files, skipped = list_files(paths or [STDIN])
    output = _check_output(output, output_format, files)
    is_file = output is not None and (not output.exists() or output.is_file() or output.is_dir())
    if resume and not is_file:
        raise TemporalError("--resume goes on with an output file. Give the same -o as before.")
    options = Options(
        read_date(date, day_first),
        day_first,
        text_column,
        date_column,
        id_column,
        author=(author or "").strip() or None,
        author_column=author_column,
        encoding=check_encoding(encoding),
    )
    items = chain(read_records(files, options), report_skipped(skipped))
    parts = None if only is None else tuple(part.strip() for part in only.split(","))
    run = Run(Model(model, parts, day_first, gpu_id, gazetteer), workers)
    if output and is_file:
        run.save(items, output_format, output, resume)
    else:
        run.stream(items, output_format, output)
    run.tally.close()
    if run.n_faults:
        raise typer.Exit(1)


def render(
    paths: Annotated[list[Path], typer.Argument(help="Files that --format jsonl wrote.")],
    output_format: OutputFormat = Format.TABLE,
    output: Output = None,
) -> None:
    """Write saved results in another format, with no new analysis."""
    from ..formats.reading.results import read_results

    files = list(map(str, paths))
    if missing := [file for file in files if not Path(file).is_file()]:
        raise TemporalError(f"{missing[0]} is no file. Check the path.")
    write_results(read_results(paths), output_format, _check_output(output, output_format, files))


def schema() -> None:
    """Print the JSON Schema of one result."""
    from ..formats.reading.results import SCHEMA

    print(SCHEMA.read_text(encoding="utf-8"), end="")
