"""`spacy-temporal analyze`, `render` and `schema`."""

import sys
from contextlib import closing, nullcontext
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from ..errors import TemporalError
from ..formats.reading.records import STDIN, Options
from ..formats.writing.forms import Format
from ..home import home_folder
from .options import CorrectionsFile, GpuId, ModelName
from .targets import choose_target, report_unmatched


class Detail(StrEnum):
    BRIEF = "brief"
    NORMAL = "normal"
    ALL = "all"


OutputFormat = Annotated[
    Format | None,
    typer.Option(
        "--format",
        case_sensitive=False,
        metavar="FORMAT",
        help="One chronology of all documents: summary, chronology (CSV), xlsx, docx, html, "
        "geojson, timelinejs or merged (JSON). Each document's findings: table, jsonl, csv, "
        "itineraries or timeml. The default is table, or summary for a folder at a terminal.",
    ),
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")
]
Column = Annotated[str | None, typer.Option(help="The column or field, if its name is unusual.")]
HowMuch = Annotated[Detail, typer.Option(case_sensitive=False, help="How many entries to show.")]

_JOIN = "For one chronology of them all, with its conflicts, add --format summary."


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
    output_format: OutputFormat = None,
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
    detail: HowMuch = Detail.NORMAL,
    corrections: CorrectionsFile = None,
    cache: Annotated[
        Path | None,
        typer.Option(
            envvar="SPACY_TEMPORAL_CACHE", help="The folder that keeps results for the next run."
        ),
    ] = None,
    no_cache: Annotated[
        bool,
        typer.Option(
            "--no-cache", envvar="SPACY_TEMPORAL_NO_CACHE", help="Keep and reuse no result."
        ),
    ] = False,
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run the --workers on this Ray cluster, or `local`."),
    ] = None,
) -> None:
    """Find each document's events, their dates and order, and who was where."""
    from ..batch.analysing import Model
    from ..batch.cache import Cache
    from ..batch.running import Run
    from ..batch.workers import Workers
    from ..decoding import check_encoding
    from ..formats.reading.dates import read_date
    from ..formats.reading.files import list_files, read_records, report_skipped

    if not paths and sys.stdin.isatty():
        raise TemporalError(
            "Name a file to read, or pipe text in: spacy-temporal analyze notes.txt"
        )
    files, skipped = list_files(paths or [STDIN])
    target = choose_target(output_format, output, detail, corrections, files, len(files) > 1)
    output = target.path
    is_file = output is not None and (not output.exists() or output.is_file() or output.is_dir())
    if resume and not is_file:
        raise TemporalError("--resume goes on with an output file. Give the same -o as before.")
    if ray and not is_file:
        raise TemporalError("Ray writes messages to standard output. With --ray, give -o a file.")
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
    settings = Model(model, parts, day_first, gpu_id, gazetteer)
    kept = None if no_cache or files == [STDIN] else Cache(cache or home_folder(), settings)
    is_live = any(file == STDIN or not Path(file).is_file() for file in files)
    run = Run(settings, Workers(workers, ray, is_live), kept)
    with closing(kept) if kept else nullcontext():
        if output and is_file:
            run.save(items, target, output, resume)
        else:
            run.stream(items, target)
    report_unmatched(target.corrections)
    if not output_format and target.form is Format.TABLE and run.tally.n_documents > 1:
        print(_JOIN, file=sys.stderr)
    run.tally.close()
    if run.n_faults:
        raise typer.Exit(1)


def render(
    paths: Annotated[list[Path], typer.Argument(help="Files that --format jsonl wrote.")],
    output_format: OutputFormat = None,
    output: Output = None,
    detail: HowMuch = Detail.NORMAL,
    corrections: CorrectionsFile = None,
) -> None:
    """Write saved results in another format, with no new analysis."""
    from ..formats.reading.results import read_results
    from ..formats.writing.output import write_results

    files = list(map(str, paths))
    if missing := [file for file in files if not Path(file).is_file()]:
        raise TemporalError(f"{missing[0]} is no file. Check the path.")
    results = read_results(paths)
    first = list(islice(results, 2))
    target = choose_target(output_format, output, detail, corrections, files, len(first) > 1)
    write_results(chain(first, results), target)
    report_unmatched(target.corrections)
    if not output_format and target.form is Format.TABLE and len(first) > 1:
        print(_JOIN, file=sys.stderr)


def schema(
    merged: Annotated[
        bool, typer.Option("--merged", help="That of --format merged, instead.")
    ] = False,
) -> None:
    """Print the JSON Schema of one result."""
    from ..formats.reading.results import MERGED_SCHEMA, SCHEMA

    print((MERGED_SCHEMA if merged else SCHEMA).read_text(encoding="utf-8"), end="")
