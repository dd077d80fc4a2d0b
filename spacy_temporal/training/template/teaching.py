"""TEMPLATE's steps around training: extract a teacher's knowledge, and compare students."""

import random
import re
import statistics
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language
from spacy.util import minibatch
from thinc.api import xp2torch
from tqdm import tqdm

from ...annotations.storage import get_links
from ...errors import TemporalError
from ...temprel.imitation import layer_pairs
from ...temprel.knowledge import KnowledgeWriter, describe_origin, pair_key
from ...temprel.templates import find_templates
from .pair_passages import create_student_reader, enhance, read_passages

_PAIRS_AT_ONCE = 32


def _load(model: Path, reader: str, kind: str) -> tuple[Language, dict[str, Any]]:
    """Return a pipeline and its corpora's settings, if that reader supplied its training data."""
    if (model / "config.cfg").is_file():
        corpora = spacy.util.load_config(model / "config.cfg", interpolate=True)["corpora"]
        if corpora.get("train", {}).get("@readers") == reader:
            return spacy.load(model), corpora
    raise TemporalError(
        f"{model} is no {kind}. Name the model-best of a run of configs/template/{kind}.cfg."
    )


def extract_knowledge(teacher: Path, output: Path, sample: int = 0) -> None:
    """Cache the teacher's event states, in all its layers, for its pairs or a sample of them."""
    nlp, corpora = _load(teacher, "spacy_temporal.EnhancedPairs.v1", "teacher")
    scheme, path = corpora["train"]["scheme"], corpora["train"]["path"]
    templates = find_templates(corpora["train"]["templates"], scheme)
    links = [link for doc in read_passages(nlp, path, scheme) for link in get_links(doc, scheme)]
    if 0 < sample < len(links):
        links = random.Random(0).sample(links, sample)
    encoder: Any = nlp.get_pipe("temporal_encoder")
    layers, width = encoder.network.layers, encoder.network.width
    keys = [pair_key(link) for link in links]
    writer = KnowledgeWriter(output, describe_origin(teacher, templates), keys, layers, width)
    interval = 1 if sys.stderr.isatty() else 30
    with tqdm(None, "Extracting", len(links), initial=writer.n_done, mininterval=interval) as bar:
        for batch in minibatch(links[writer.n_done :], _PAIRS_AT_ONCE):
            docs = [enhance(nlp, link, scheme, templates) for link in batch]
            rows = [
                layer_pairs(
                    xp2torch(states).flatten(1).float(), get_links(doc, scheme), len(layers)
                )
                for doc, states in zip(docs, encoder.predict(docs), strict=True)
            ]
            writer.append(torch.cat(rows).half().cpu().numpy())
            bar.update(len(batch))


def score_student(model: Path, split: str) -> dict[str, float]:
    """Score a student as the paper does: on every gold pair, each in its passage."""
    nlp, corpora = _load(model, "spacy_temporal.PairPassages.v1", "student")
    if split not in corpora:
        raise TemporalError(f"{model}'s config has no [corpora.{split}]. Use --split dev or test.")
    scheme = corpora[split]["scheme"]
    scores = nlp.evaluate(list(create_student_reader(corpora[split]["path"], scheme)(nlp)))
    return {"accuracy": scores[f"{scheme}_accuracy"], "relation F1": scores[f"{scheme}_f"]}


def _summary(values: list[float]) -> str:
    each = " ".join(f"{100 * value:.1f}" for value in values)
    if len(values) == 1:
        return each
    return f"{100 * statistics.mean(values):.1f} sd {100 * statistics.stdev(values):.1f} ({each})"


def compare_students(runs: list[Path], split: str) -> dict[str, str]:
    """Give the mean and sample standard deviation over runs whose names differ only in -seedN."""
    scores: dict[str, list[float]] = defaultdict(list)
    for run in tqdm(runs, "Scoring"):
        name = re.sub(r"-seed\d+$", "", run.name)
        for formula, score in score_student(run / "model-best", split).items():
            scores[f"{name}, {split} {formula}"].append(score)
    return {name: _summary(values) for name, values in scores.items()}
