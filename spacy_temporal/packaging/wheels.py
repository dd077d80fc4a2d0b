"""Save a whole pipeline, and build a wheel of it that needs no network."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from spacy.language import Language

from .. import __version__
from ..errors import TemporalError
from ..pretrained.loading import load
from .folders import check_replaceable, replacing

_CARD = Path(__file__).with_name("model_card.md")


def save_pipeline(nlp: Language, output: Path) -> None:
    check_replaceable(output)
    with replacing(output) as folder:
        nlp.to_disk(folder)


def build_package(model: str, name: str, version: str, card: Path | None, output: Path) -> Path:
    """Return the wheel of `en_NAME`, with the English pipeline and the encoder's base inside."""
    if not (name.isidentifier() and name.isascii()):
        raise TemporalError(f"'{name}' cannot name a package. Use letters, digits and underscores.")
    if card and not card.is_file():
        raise TemporalError(f"{card} does not exist. Give --card a Markdown file.")
    nlp = load(model)
    nlp.meta = {
        "name": name,
        "version": version,
        "description": "What happened, when, in what order, and who was where, in English text.",
        "license": "MIT; see the model card for the encoder and the training data",
        "requirements": [f"spacy-temporal>={__version__}"],
    }
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch) / "pipeline", Path(scratch) / "built"
        built.mkdir()
        for _, component in nlp.components:
            if hasattr(encoder := component, "bundles_base"):
                encoder.bundles_base = True
        nlp.to_disk(source)
        text = (card or _CARD).read_text(encoding="utf-8").replace("{name}", f"en_{name}")
        (source / "README.md").write_text(text, encoding="utf-8")
        command: list[Any] = [
            sys.executable,
            "-m",
            "spacy",
            "package",
            source,
            built,
            "--build",
            "wheel",
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode or not (wheels := list(built.glob("*/dist/*.whl"))):
            raise TemporalError(
                f"`spacy package` failed: {(done.stdout + done.stderr).strip()[-600:]}\n"
                "It needs `pip install build`, and a version such as 1.0.0."
            )
        output.mkdir(parents=True, exist_ok=True)
        return Path(shutil.move(wheels[0], output / wheels[0].name))
