"""Gather trained components into the one folder that `spacy_temporal.load` reads."""

import sys
from pathlib import Path
from typing import Any, cast

import spacy
from spacy.language import Language
from thinc.api import Config

from ..annotations.tasks import TASKS, running_order
from ..corpora.examples import read_examples
from ..encoder.pipe import cache_states
from ..errors import TemporalError
from ..heads.pipe import Head
from ..pretrained.finding import find_model
from ..pretrained.loading import encoder_of
from ..pretrained.pipe import RECOGNIZER, RULER
from .folders import check_replaceable, replacing

# What `load` puts before a model's components, from en_core_web_sm or the user's pipeline.
_ENGLISH = "sentencizer senter tok2vec tagger parser attribute_ruler lemmatizer ner".split()
_NOT_STORED = {"paragraph_breaks", *_ENGLISH, RECOGNIZER, RULER, "distiller"}  # It only teaches.

Found = dict[str, tuple[dict[str, Any], Path | None]]  # Each component's settings and folder.


def _find_components(parts: list[Path]) -> Found:
    found: Found = {}
    for part in parts:
        if not (part / "config.cfg").is_file():
            raise TemporalError(f"{part} is no trained pipeline. Name a run's model-best folder.")
        config = spacy.util.load_config(part / "config.cfg", interpolate=True)
        for name in config["nlp"]["pipeline"]:
            found.setdefault(name, (dict(config["components"][name]), part / name))
    supplied = [name for name, (each, _) in found.items() if each["factory"] in _NOT_STORED]
    if supplied:
        print(f"Leaving out {', '.join(supplied)}: a model does not store them.", file=sys.stderr)
    found = {name: each for name, each in found.items() if name not in supplied}
    if foreign := [name for name, (each, _) in found.items() if each["factory"] not in TASKS]:
        raise TemporalError(
            f"The components {', '.join(foreign)} are not spacy-temporal's, and would be lost. Use "
            "that pipeline's folder as it is, or save it without them."
        )
    return found


def _shipped_order() -> list[str]:
    """A component reads what earlier ones have found, so another order may change its results."""
    config = spacy.util.load_config(find_model("base") / "config.cfg")
    return [config["components"][name]["factory"] for name in config["nlp"]["pipeline"]]


def _gather(parts: list[Path]) -> Language:
    found, order = _find_components(parts), running_order(_shipped_order())
    factories = {settings["factory"] for settings, _ in found.values()}
    for task in map(TASKS.__getitem__, order):
        is_missing = task.factory not in factories and factories.issuperset(task.plain_needs)
        if is_missing and task.plain is not None:
            found[task.factory] = {"factory": task.factory, **task.plain}, None
            factories.add(task.factory)
    nlp = spacy.blank("en")
    for name in sorted(found, key=lambda name: order.index(found[name][0]["factory"])):
        settings, folder = found[name]
        component = nlp.add_pipe(settings.pop("factory"), name, config=settings)
        if folder and hasattr(component, "from_disk"):
            component.from_disk(folder)
    return nlp


def _blend(nlp: Language, start: Language, share: float) -> None:
    """Average a joint run's weights with those that it started from, so that less is forgotten."""
    encoder = encoder_of(nlp)
    heads = {name: head for name, head in nlp.pipeline if isinstance(head, Head)}
    if missing := [name for name in heads if name not in start.pipe_names]:
        raise TemporalError(
            f"The model to blend with has no {', '.join(missing)}. Name the model from which "
            "this run started."
        )
    for head in heads.values():
        head.check_encoder(encoder.digest)
    encoder.blend(encoder_of(start), share)
    for name, head in heads.items():
        head.blend(cast(Head, start.get_pipe(name)), share, encoder.digest)


def _calibrate(nlp: Language, corpus: Path) -> None:
    """Fit the temperatures of the heads that have none, which are those newly trained."""
    own_dev = corpus / "dev.spacy"  # As `convert-own` lays a corpus out, with relations alone.
    encoder = encoder_of(nlp)
    for name, head in nlp.pipeline:
        if isinstance(head, Head):
            head.check_encoder(encoder.digest)
            task = TASKS[nlp.get_pipe_meta(name).factory]
            is_labelled = task.factory == "temprel" or not own_dev.exists()
            if task.dev and is_labelled and not head.cfg.get("temperatures"):
                path = own_dev if own_dev.exists() else corpus / task.dev.path
                examples = read_examples(nlp, path, task.dev.given, task.dev.parsed)
                for example in examples:
                    encoder(example.predicted)
                head.calibrate(examples)


def assemble_model(
    parts: list[Path],
    output: Path,
    corpus: Path,
    cache: Path | None,
    blend: tuple[Path, float] | None = None,
) -> None:
    """Take each component from the first part that has it, or else its form with no weights."""
    check_replaceable(output)
    nlp = _gather(parts)
    if blend:
        _blend(nlp, _gather([blend[0]]), blend[1])
    _calibrate(cache_states(nlp, cache), corpus)
    settings = {"nlp": {"pipeline": nlp.pipe_names}, "components": nlp.config["components"]}
    with replacing(output) as folder:
        Config(settings).to_disk(folder / "config.cfg")
        for name, component in nlp.pipeline:
            if isinstance(component, Head):
                component.saves_half = True
            if hasattr(component, "to_disk"):
                component.to_disk(folder / name)
