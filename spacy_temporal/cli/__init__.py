"""The `spacy-temporal` command. Commands import spaCy late, so that `--help` is quick."""

import errno
import platform
import sys

import typer

from ..errors import TemporalError
from . import converting, happenings, models, passages, people, workflow
from .analyze import analyze, render, schema
from .questions import where, who

app = typer.Typer(
    help="Find what happened in English text, when, in what order, and who was where.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _function in (analyze, render, where, who, schema):
    app.command()(_function)
for _command in (
    *workflow.COMMANDS,
    *passages.COMMANDS,
    *converting.COMMANDS,
    *happenings.COMMANDS,
    *people.COMMANDS,
):
    # `train` takes any setting of its config as an option.
    _open = dict.fromkeys(
        ("allow_extra_args", "ignore_unknown_options"), _command is workflow.train
    )
    app.command(rich_help_panel="Training and evaluation", context_settings=_open)(_command)
for _command in models.COMMANDS:
    app.command(rich_help_panel="Your own model")(_command)


def _unquoted(argument: str) -> str:
    """On Windows `spacy project run` passes on the quotation marks of project.yml."""
    is_quoted = len(argument) > 1 and argument[0] == argument[-1] == '"'
    return argument[1:-1] if is_quoted and platform.system() == "Windows" else argument


def main() -> None:
    sys.argv[1:] = map(_unquoted, sys.argv[1:])
    try:
        app(prog_name="spacy-temporal")
    except TemporalError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        sys.exit(f"Error: The disk is full ({error}). Free some room, and run the command again.")
