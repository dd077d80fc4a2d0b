"""A frozen encoder's states on disk, so that training a head encodes each text once."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import numpy
from spacy.tokens import Doc


class StateCache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, doc: Doc, encoder_key: str, encode: Callable[[Doc], numpy.ndarray]) -> numpy.ndarray:
        """Return the Doc's states. An entry is keyed by all it depends on, so none is stale."""
        layout = [(token.text_with_ws, bool(token.is_sent_start)) for token in doc]
        key = hashlib.sha256(repr((encoder_key, layout)).encode()).hexdigest()
        path = self.folder / f"{key[:32]}.npy"
        if path.exists():
            return numpy.load(path)
        values = encode(doc)
        self.folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            numpy.save(file, values)
        partial.replace(path)
        return values
