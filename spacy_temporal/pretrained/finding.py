"""Find a model's folder, without the seconds that importing spaCy takes."""

import hashlib
from pathlib import Path

from ..errors import TemporalError

SHIPPED = {name: Path(__file__).with_name(name) for name in ("base", "fast")}


def find_model(name: str | Path) -> Path:
    folder = SHIPPED.get(name, Path(name)) if isinstance(name, str) else name
    if isinstance(name, str) and name.isidentifier() and not folder.exists():
        from spacy.util import get_package_path, is_package

        if is_package(name):
            found = get_package_path(name).glob("*/config.cfg")
            folder = next((config.parent for config in found), folder)
    if not (folder / "config.cfg").is_file():
        raise TemporalError(
            f"There is no model '{name}'. Use one of {list(SHIPPED)}, an installed model package, "
            "or a folder with a config.cfg, such as a training run's model-best."
        )
    return folder


def model_digest(name: str | Path) -> str:
    """Digest a model's settings and weights."""
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, find_model(name).rglob("*"))):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
