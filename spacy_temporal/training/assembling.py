"""Gather trained components into the one folder that `spacy_temporal.load` reads."""

from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from thinc.api import Config

from ..encoder.pipe import cache_states
from ..errors import TemporalError
from ..heads.pipe import Head
from ..pretrained.loading import OUR_FACTORIES
from .checkpoints import check_replaceable, replacing
from .evaluating import read_examples, read_time_links, read_whereabouts


def _gather(parts: list[Path]) -> Language:
    nlp = spacy.blank("en")
    for part in parts:
        if not (part / "config.cfg").is_file():
            raise TemporalError(f"{part} is no trained pipeline. Name a run's model-best folder.")
        config = spacy.util.load_config(part / "config.cfg", interpolate=True)
        for name in config["nlp"]["pipeline"]:
            settings = dict(config["components"][name])
            if name not in nlp.pipe_names and settings["factory"] in OUR_FACTORIES - {"timeline"}:
                component = nlp.add_pipe(settings.pop("factory"), name, config=settings)
                component.from_disk(part / name)  # type: ignore[attr-defined]
    if "event_detector" in nlp.pipe_names:
        nlp.add_pipe("timeline")
    return nlp


def _calibrate(nlp: Language, corpus: Path) -> None:
    """Fit the temperatures of the heads that have none, which are those newly trained."""
    own_dev = corpus / "dev.spacy"  # As `convert-own` lays a corpus out.
    dev_sets = {
        "temprel": lambda: read_examples(nlp, corpus / "temporal/dev"),
        "time_linker": lambda: read_time_links(nlp, corpus / "time_links/dev.spacy"),
        "spatial_inference": lambda: read_whereabouts(nlp, corpus / "whereabouts/dev.spacy"),
    }
    if own_dev.exists():  # It has labels for relations alone.
        dev_sets = {"temprel": lambda: read_examples(nlp, own_dev)}
    encoder: Any = nlp.get_pipe("temporal_encoder")
    for name, head in nlp.pipeline:
        if isinstance(head, Head):
            head.check_encoder(encoder.digest)
            read = dev_sets.get(nlp.get_pipe_meta(name).factory)
            if read and not head.cfg.get("temperatures"):
                examples = read()
                for example in examples:
                    encoder(example.predicted)
                head.calibrate(examples)


def assemble_model(parts: list[Path], output: Path, corpus: Path, cache: Path | None) -> None:
    """Take each component from the first part that has it."""
    check_replaceable(output)
    nlp = cache_states(_gather(parts), cache)
    _calibrate(nlp, corpus)
    settings = {"nlp": {"pipeline": nlp.pipe_names}, "components": nlp.config["components"]}
    with replacing(output) as folder:
        Config(settings).to_disk(folder / "config.cfg")
        for name, component in nlp.pipeline:
            if hasattr(component, "to_disk"):
                component.to_disk(folder / name)
