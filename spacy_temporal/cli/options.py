"""Options and output that several commands share."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import TemporalError

Raw = Annotated[Path, typer.Option(help="The folder of fetched corpora.")]
Corpus = Annotated[Path, typer.Option(help="The folder of converted corpora.")]
Assets = Annotated[Path, typer.Option(help="The folder of the project's own labels.")]
Cache = Annotated[Path | None, typer.Option(help="A folder in which to keep encoder states.")]
Code = Annotated[Path | None, typer.Option(help="A Python file that registers functions.")]
CorrectionsFile = Annotated[
    Path | None, typer.Option("--corrections", help="A file of corrections to apply.")
]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]
Metrics = Annotated[Path | None, typer.Option("--output", "-o", help="Also write JSON here.")]
ModelName = Annotated[str, typer.Option(help="A shipped model's name, or a folder.")]
Split = Annotated[str, typer.Option(help="test or dev.")]

RAW, CORPUS, ASSETS = Path("work/raw"), Path("work/corpus"), Path("assets")


def import_code(path: Path | None) -> None:
    if path:
        from spacy.util import import_file

        if not path.is_file():
            raise TemporalError(f"{path} does not exist. Give --code a Python file.")
        import_file("user_code", path)


def report(figures: dict[str, Any], output: Path | None = None) -> None:
    width = max(map(len, figures), default=0)
    for name, value in figures.items():
        print(f"{name:<{width}}  {f'{value:.3f}' if isinstance(value, float) else value}")
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(json.dumps(figures, indent=1) + "\n", encoding="utf-8")
