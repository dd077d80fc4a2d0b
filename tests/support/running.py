"""Run the command line."""

import subprocess
import sys

from typer.testing import CliRunner

from spacy_temporal.cli import app


def invoke(*arguments, **options):
    """Run a command in this process. A TemporalError is raised, not printed."""
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


def run_module(module, *arguments, **options):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run(command, text=True, check=False, **streams | options)
