"""Save and restore a training run: weights, optimiser and position."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy
import safetensors.numpy
from spacy.language import Language
from thinc.api import Model, Optimizer, get_current_ops
from torch import nn

from ..packaging.folders import replacing


@dataclass
class Progress:
    run_digest: str  # Of the config and the data, so that no other run is resumed by mistake.
    step: int = 0
    best_step: int = 0
    best_score: float | None = None
    evaluations: list[dict[str, Any]] = field(default_factory=list)


def _optimizer_keys(nlp: Language) -> Iterator[tuple[str, tuple[int, str]]]:
    """Pair a lasting name with each of the optimiser's keys, whose ids differ between processes."""
    for pipe_name, pipe in nlp.pipeline:
        if isinstance(model := getattr(pipe, "model", None), Model):
            for index, node in enumerate(model.walk()):
                for name in node.param_names:
                    yield f"{pipe_name}/{index}/{name}", (node.id, name)
                for shim in node.shims:
                    if isinstance(shim._model, nn.Module):
                        for name, _ in shim._model.named_parameters():
                            yield f"{pipe_name}/{index}/torch/{name}", (shim.id, name)


def _optimizer_tables(optimizer: Optimizer) -> dict[str, dict[Any, Any]]:
    tables = {name: getattr(optimizer, name) for name in ("mom1", "mom2", "nr_update", "averages")}
    return {name: table for name, table in tables.items() if table is not None}


def save_checkpoint(folder: Path, nlp: Language, optimizer: Optimizer, progress: Progress) -> None:
    ops = get_current_ops()
    arrays = {
        f"{table_name}/{name}": numpy.asarray(ops.to_numpy(ops.xp.asarray(table[key])))
        for table_name, table in _optimizer_tables(optimizer).items()
        for name, key in _optimizer_keys(nlp)
        if key in table
    }
    with replacing(folder) as new:
        nlp.to_disk(new / "pipeline")
        safetensors.numpy.save_file(arrays, new / "optimizer.safetensors")
        (new / "progress.json").write_text(json.dumps(asdict(progress), indent=1))


def read_progress(folder: Path) -> Progress | None:
    if not folder.exists() and (old := folder.with_name(f"{folder.name}.old")).exists():
        old.rename(folder)  # The run was killed in the middle of a swap.
    path = folder / "progress.json"
    return Progress(**json.loads(path.read_text())) if path.exists() else None


def restore_checkpoint(
    folder: Path, nlp: Language, optimizer: Optimizer, frozen: list[str]
) -> None:
    nlp.from_disk(folder / "pipeline", exclude=frozen)
    arrays: dict[str, Any] = safetensors.numpy.load_file(folder / "optimizer.safetensors")
    for table_name, table in _optimizer_tables(optimizer).items():
        for name, key in _optimizer_keys(nlp):
            if (array := arrays.get(f"{table_name}/{name}")) is not None:
                is_count = table_name == "nr_update"
                table[key] = array.item() if is_count else get_current_ops().asarray(array)
