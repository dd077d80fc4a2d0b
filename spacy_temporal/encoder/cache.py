"""A frozen encoder's states on disk, so that training a head encodes each text once."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy
from spacy.tokens import Doc

Encode = Callable[[list[Doc]], list[numpy.ndarray]]


class StateCache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _path(self, doc: Doc, encoder_key: str) -> Path:
        """Key an entry by all that it depends on, so that none can be stale."""
        layout = [(token.text_with_ws, bool(token.is_sent_start)) for token in doc]
        key = hashlib.sha256(repr((encoder_key, layout)).encode()).hexdigest()
        return self.folder / f"{key[:32]}.npy"

    def get(self, docs: Sequence[Doc], encoder_key: str, encode: Encode) -> list[numpy.ndarray]:
        """Return each Doc's states. Those not yet on disk are encoded together."""
        paths = [self._path(doc, encoder_key) for doc in docs]
        missing = {path: doc for path, doc in zip(paths, docs, strict=True) if not path.exists()}
        if missing:
            self.folder.mkdir(parents=True, exist_ok=True)
            for path, values in zip(missing, encode(list(missing.values())), strict=True):
                partial = path.with_suffix(".partial")
                with partial.open("wb") as file:
                    numpy.save(file, values)
                partial.replace(path)
        return [numpy.load(path) for path in paths]
