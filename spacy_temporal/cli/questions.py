"""`spacy-temporal where` and `who`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from .options import CorrectionsFile
from .targets import open_corrections, report_unmatched

Date = Annotated[
    str, typer.Argument(help="A day, a month, a year or a range: 1893-03-04, 1893 or 1914..1918.")
]
Results = Annotated[
    list[Path], typer.Argument(help="What --format jsonl or --format merged wrote.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the answers as JSON.")]
Absences = Annotated[
    bool, typer.Option("--absences/--no-absences", help="Also give where someone was not.")
]


def _ask(
    question: str,
    name: str,
    date: str,
    results: list[Path],
    corrections: Path | None,
    absences: bool,
    as_json: bool,
) -> None:
    from ..collection.windows import read_window
    from ..formats.reading.results import read_collection
    from ..formats.writing.output import open_output
    from ..formats.writing.summary import format_answers

    read_window(date)  # A slip is caught before a long read.
    opened = open_corrections(corrections)
    collection = read_collection(results, opened)
    report_unmatched(opened)
    answers = getattr(collection, question)(name, date, absences=absences)
    with open_output(None) as stream:
        stream.write(json.dumps(answers) + "\n" if as_json else format_answers(collection, answers))
    if not answers:
        print("These documents give no stay that fits. Try a wider date.", file=sys.stderr)


def where(
    name: Annotated[str, typer.Argument(help="A person's name, or a part of it.")],
    date: Date,
    results: Results,
    corrections: CorrectionsFile = None,
    absences: Absences = False,
    as_json: AsJson = False,
) -> None:
    """Say where a person was, with the sources."""
    _ask("where", name, date, results, corrections, absences, as_json)


def who(
    place: Annotated[str, typer.Argument(help="A place's name. Places within it count too.")],
    date: Date,
    results: Results,
    corrections: CorrectionsFile = None,
    absences: Absences = False,
    as_json: AsJson = False,
) -> None:
    """Say who was at a place, with the sources."""
    _ask("who", place, date, results, corrections, absences, as_json)
