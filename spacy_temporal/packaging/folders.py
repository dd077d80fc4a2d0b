"""Replace a model's folder so that nothing is lost."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import TemporalError


def check_replaceable(output: Path) -> None:
    """Refuse a folder that is neither empty nor an earlier model."""
    if output.exists() and any(output.iterdir()) and not (output / "config.cfg").is_file():
        raise TemporalError(f"{output} holds other files, which would be lost. Name a new folder.")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield a path to fill, then swap it in. A kill at any point leaves a whole copy."""
    new, old = (folder.with_name(f"{folder.name}.{suffix}") for suffix in ("new", "old"))
    shutil.rmtree(new, ignore_errors=True)
    new.mkdir(parents=True)
    yield new
    if folder.exists():
        shutil.rmtree(old, ignore_errors=True)
        folder.rename(old)
    new.rename(folder)
    shutil.rmtree(old, ignore_errors=True)
