"""Check where and how results are to be written, before the work starts."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import TemporalError
from ..formats.reading.records import STDIN
from ..formats.writing.forms import BINARY, Format, Target, default_format

if TYPE_CHECKING:
    from ..collection.correcting import Corrections


def open_corrections(path: Path | None) -> "Corrections | None":
    if path is None:
        return None
    from ..collection.correcting import Corrections

    return Corrections(path)


def report_unmatched(corrections: "Corrections | None") -> None:
    from ..formats.writing.terminal import plain

    if corrections:
        for each in corrections.unmatched:
            place = f"{corrections.path}:{each['line']}"
            print(plain(f"Warning: {place} matches nothing: {each['text']}"), file=sys.stderr)


def choose_target(
    form: Format | None,
    output: Path | None,
    detail: str,
    corrections: Path | None,
    files: list[str],
    is_several: bool,
) -> Target:
    opened = open_corrections(corrections)
    output = None if str(output) == STDIN else output
    form = form or default_format(output, is_several)
    if output is None:
        if form in BINARY and sys.stdout.isatty():
            raise TemporalError(f"A terminal cannot show {form}. Add -o chronology.{form}.")
    elif output.is_dir() and form is not Format.TIMEML:
        raise TemporalError(f"{output} is a folder. Give -o the name of a file.")
    elif output.is_file():
        inputs = [*files, *([str(corrections)] if corrections else [])]
        if any(file != STDIN and output.samefile(file) for file in inputs):
            raise TemporalError(
                f"{output} is also an input, and would be lost. Name another output."
            )
    return Target(form, output, detail, opened)
