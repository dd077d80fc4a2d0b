"""The `spacy-temporal` command. Commands import spaCy late, so that `--help` is quick."""

import sys

import typer

from ..errors import TemporalError
from . import models, passages, workflow
from .analyze import analyze, render, schema

app = typer.Typer(
    help="Find what happened in English text, when, in what order, and who was where.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _function in (analyze, render, schema):
    app.command()(_function)
for _command in (*workflow.COMMANDS, *passages.COMMANDS):
    # `train` takes any setting of its config as an option.
    _open = dict.fromkeys(
        ("allow_extra_args", "ignore_unknown_options"), _command is workflow.train
    )
    app.command(rich_help_panel="Training and evaluation", context_settings=_open)(_command)
for _command in models.COMMANDS:
    app.command(rich_help_panel="Your own model")(_command)


def main() -> None:
    try:
        app(prog_name="spacy-temporal")
    except TemporalError as error:
        sys.exit(f"Error: {error}")
