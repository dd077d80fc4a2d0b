"""TEMPLATE's embedded knowledge: a teacher's event states on disk, in half precision."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy

from ..annotations.storage import Link
from ..errors import TemporalError
from .templates import Templates

_INDEX, _STATES = "knowledge.json", "states.npy"
_FIX = "Run `spacy-temporal extract-knowledge` on the teacher again."


def pair_key(link: Link) -> str:
    """Name a labelled pair by its sentences, so that it is known however a document is cut."""
    first, last = link.source.sent, link.target.sent
    words = [token for token in first.doc[first.start : last.end] if not token.is_space]
    marked = [(t.text, t in link.source, t in link.target) for t in words]
    return hashlib.sha256(repr((marked, link.label)).encode()).hexdigest()[:20]


def describe_origin(teacher: Path, templates: Templates) -> dict[str, Any]:
    """Return what the states depend on, the pairs aside."""
    weights = sorted(teacher.glob("*/model.safetensors"))
    if not weights:
        raise TemporalError(f"{teacher} holds no teacher. Train one, and name its model-best.")
    digest = hashlib.sha256()
    for path in weights:
        digest.update(path.read_bytes())
    return {"teacher": digest.hexdigest(), "templates": dict(templates)}


def _read_index(folder: Path) -> dict[str, Any] | None:
    is_whole = (folder / _INDEX).is_file() and (folder / _STATES).is_file()
    return json.loads((folder / _INDEX).read_text(encoding="utf-8")) if is_whole else None


class KnowledgeWriter:
    """Fills a cache in order. It goes on from `n_done` if the same one was begun before."""

    def __init__(
        self, folder: Path, origin: dict[str, Any], keys: list[str], layers: list[int], width: int
    ) -> None:
        self.folder = folder
        self.index = {**origin, "layers": layers, "keys": keys}
        old = _read_index(folder) or {}
        n_done = old.pop("n_done", 0)
        self.n_done: int = n_done if old == self.index else 0
        folder.mkdir(parents=True, exist_ok=True)
        self._write_index()
        shape = (len(keys), len(layers), 2 * width)
        mode = "r+" if self.n_done else "w+"
        self.states = numpy.lib.format.open_memmap(folder / _STATES, mode, "float16", shape)

    def append(self, states: numpy.ndarray) -> None:
        self.states[self.n_done : self.n_done + len(states)] = states
        self.states.flush()
        self.n_done += len(states)
        self._write_index()

    def _write_index(self) -> None:
        partial = self.folder / f"{_INDEX}.partial"
        partial.write_text(json.dumps({**self.index, "n_done": self.n_done}), encoding="utf-8")
        partial.replace(self.folder / _INDEX)


class Knowledge:
    """A finished cache. It refuses to open if it is not from this teacher and these templates."""

    def __init__(self, folder: Path, origin: dict[str, Any]) -> None:
        index = _read_index(folder)
        if index is None or index["n_done"] < len(index["keys"]):
            raise TemporalError(f"The knowledge in {folder} is missing or unfinished. {_FIX}")
        if changed := [name for name, value in origin.items() if index[name] != value]:
            raise TemporalError(
                f"The knowledge in {folder} is stale: it does not come from the "
                f"{' and '.join(changed)} that the config names. {_FIX}"
            )
        self.folder = folder
        self.layers: list[int] = index["layers"]
        self._rows = {key: row for row, key in enumerate(index["keys"])}
        self._states = numpy.load(folder / _STATES, mmap_mode="r")

    def __contains__(self, link: Link) -> bool:
        return pair_key(link) in self._rows

    def states(self, links: Sequence[Link]) -> numpy.ndarray:
        """Return (n_links, n_layers, 2 * width)."""
        try:
            return self._states[[self._rows[pair_key(link)] for link in links]]
        except KeyError:
            raise TemporalError(
                f"The knowledge in {self.folder} is stale: a training pair's passage or label is "
                f"not one that the teacher read. Give both the same corpus and scheme. {_FIX}"
            ) from None
