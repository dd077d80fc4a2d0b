"""Train from a spaCy config, as `spacy train` does, in a run that survives being killed."""

import hashlib
import shutil
import sys
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import (
    create_before_to_disk_callback,
    create_evaluation_callback,
    create_train_batches,
    subdivide_batch,
)
from spacy.util import registry, resolve_dot_names
from thinc.api import Config
from tqdm import tqdm

from .checkpoints import Progress, read_progress, replacing, restore_checkpoint, save_checkpoint
from .joint import JointCorpus, evaluate_jointly, update_jointly
from .starting import take_weights

_CHECKPOINT_STEPS = 100


def _corpus_paths(section: dict[str, Any]) -> Iterator[str | None]:
    for each in section.values():
        if isinstance(each, dict):
            yield from (each.get("path"), *each.get("paths", ()), *_corpus_paths(each))


def _run_digest(config: Config) -> str:
    """Digest the config, the corpora that it reads and the models that its `[paths]` name."""
    digest = hashlib.sha256(config.to_str().encode())
    named = [(path, ".safetensors") for path in config.get("paths", {}).values()]
    named += ((path, ".spacy") for path in _corpus_paths(config["corpora"]))
    for path, suffix in named:
        if path and isinstance(path, str):
            for file in sorted([Path(path), *Path(path).rglob("*")]):
                if file.suffix == suffix and file.is_file():
                    digest.update(file.read_bytes())
    return digest.hexdigest()


class _Run:
    def __init__(self, nlp: Language, output: Path) -> None:
        self.nlp, self.output = nlp, output
        config = nlp.config.interpolate()
        self.settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
        names = [self.settings["train_corpus"], self.settings["dev_corpus"]]
        self.train_corpus, self.dev_corpus = resolve_dot_names(config, names)
        self.optimizer = self.settings["optimizer"]
        self.progress = Progress(_run_digest(config))
        self.losses: dict[str, float] = {}
        if weights := config["paths"].get("weights"):
            take_weights(nlp, Path(weights), self.settings["frozen_components"])

    def resume(self) -> None:
        checkpoint = self.output / "checkpoint"
        saved = read_progress(checkpoint)
        if saved and saved.run_digest == self.progress.run_digest:
            frozen = self.settings["frozen_components"]
            restore_checkpoint(checkpoint, self.nlp, self.optimizer, frozen)
            self.progress = saved
            tqdm.write(f"Resuming after step {saved.step}.", file=sys.stderr)
        elif saved:
            previous = self.output.with_name(f"{self.output.name}.previous")
            shutil.rmtree(previous, ignore_errors=True)
            self.output.rename(previous)
            message = f"The config or the data changed. The earlier run is now in {previous}."
            tqdm.write(message, file=sys.stderr)

    def steps(self) -> Iterator[tuple[int, list[Example], float]]:
        """Yield the epoch, batch and dropout of each step that is still to do."""
        settings, progress = self.settings, self.progress
        batches = create_train_batches(
            self.nlp, self.train_corpus, settings["batcher"], settings["max_epochs"]
        )
        dropout = settings["dropout"]
        dropouts = repeat(dropout) if isinstance(dropout, float) else dropout
        for step, ((epoch, batch), drop) in enumerate(zip(batches, dropouts, strict=False)):
            if 0 < settings["max_steps"] <= step:
                return
            if 0 < settings["patience"] <= step - progress.best_step and progress.evaluations:
                return
            if step >= progress.step:
                yield epoch, batch, drop
            self.optimizer.step_schedules()

    def update(self, epoch: int, batch: list[Example], dropout: float) -> None:
        settings, step = self.settings, self.progress.step
        # Seeded by step, so that a resumed run drops the same units as an unbroken one.
        torch.manual_seed((settings["seed"] or 0) * 1_000_003 + step)
        if settings["before_update"]:
            settings["before_update"](self.nlp, {"step": step, "epoch": epoch})
        for part in subdivide_batch(batch, settings["accumulate_gradient"]):
            if isinstance(self.train_corpus, JointCorpus):
                update_jointly(self.nlp, part, dropout, self.losses)
                continue
            self.nlp.update(
                part,
                drop=dropout,
                losses=self.losses,
                sgd=False,  # type: ignore[arg-type]
                exclude=settings["frozen_components"],
                annotates=settings["annotating_components"],
            )
        for name, pipe in self.nlp.pipeline:
            if name not in settings["frozen_components"] and getattr(pipe, "is_trainable", False):
                pipe.finish_update(self.optimizer)  # type: ignore[attr-defined]
        self.progress.step += 1

    def evaluate(self) -> tuple[float, dict[str, float]]:
        if isinstance(self.dev_corpus, JointCorpus):
            return evaluate_jointly(self.nlp, self.dev_corpus)
        weights = self.settings["score_weights"]
        score, scores = create_evaluation_callback(self.nlp, self.dev_corpus, weights)()
        return score, {k: scores[k] for k, w in weights.items() if w is not None and k in scores}

    def keep_if_best(self) -> None:
        progress = self.progress
        with self.nlp.use_params(self.optimizer.averages):
            score, scores = self.evaluate()
            shown = {k: round(value, 4) for k, value in scores.items()}
            if progress.best_score is None or score > progress.best_score:
                progress.best_score, progress.best_step = score, progress.step
                self.nlp.meta["performance"] = shown
                prepare = create_before_to_disk_callback(self.settings["before_to_disk"])
                with replacing(self.output / "model-best") as folder:
                    prepare(self.nlp).to_disk(folder)
        losses = {name: round(loss, 1) for name, loss in self.losses.items() if loss}
        progress.evaluations.append({"step": progress.step, "dev": shown, "losses": losses})
        tqdm.write(f"step {progress.step}: dev {shown}, losses {losses}", file=sys.stderr)
        self.losses = {}

    def save(self) -> None:
        save_checkpoint(self.output / "checkpoint", self.nlp, self.optimizer, self.progress)


def train(config: Config, output: Path, *, gpu_id: int = -1) -> list[dict[str, Any]]:
    """Write the best pipeline on dev data to `output / "model-best"`, and return the dev scores.

    If `output` holds a checkpoint of the same config and data, the run goes on from it.
    """
    run = _Run(init_nlp(config, use_gpu=gpu_id), output)
    run.resume()
    progress, total = run.progress, run.settings["max_steps"] or None
    interval = 1 if sys.stderr.isatty() else 30
    for step in tqdm(run.steps(), "Training", total, initial=progress.step, mininterval=interval):
        run.update(*step)
        is_due = progress.step % run.settings["eval_frequency"] == 0
        if is_due:
            run.keep_if_best()
        if is_due or progress.step % _CHECKPOINT_STEPS == 0:
            run.save()
    if not progress.evaluations or progress.evaluations[-1]["step"] < progress.step:
        run.keep_if_best()
        run.save()
    return progress.evaluations
