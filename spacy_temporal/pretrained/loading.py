"""`spacy_temporal.load`."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from .. import components as _components  # noqa: F401  # It fills TASKS.
from ..annotations.tasks import ENCODER, TASKS, factories_for, output_parts
from ..errors import TemporalError
from .english import load_english
from .finding import find_model

_SENTENCE_FACTORIES = {"parser", "senter", "sentencizer"}
# The English pipeline's components that take time, and that sentences do not need.
_TAGGING = ["tagger", "attribute_ruler", "lemmatizer", "ner"]
OUR_FACTORIES = TASKS.keys()


def pipes_of(nlp: Language, factories: Collection[str]) -> list[str]:
    """Return the names of the enabled components that these factories made, in order."""
    return [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory in factories]


def encoder_of(nlp: Language) -> Any:
    if not (names := pipes_of(nlp, [ENCODER])):
        raise TemporalError(f"The model has no '{ENCODER}'. Name the run that tuned it too.")
    return nlp.get_pipe(names[0])


def unneeded_pipes(nlp: Language, needed: Collection[str]) -> list[str]:
    """Return the names of our enabled components, but for the encoder and these factories'."""
    return pipes_of(nlp, OUR_FACTORIES - {ENCODER, *needed})


def _unwanted(only: Collection[str] | None) -> set[str]:
    if only is None:
        return set()
    parts = {only} if isinstance(only, str) else set(only)
    if not parts or parts - set(output_parts()):
        known = ", ".join(output_parts())
        raise TemporalError(f"`only` must list some of {known}, not {sorted(parts)}.")
    return OUR_FACTORIES - factories_for(parts)


def load(
    name: str | Path = "base",
    *,
    pipeline: Language | str | None = None,
    only: Collection[str] | None = None,
    config: Mapping[str, Mapping[str, Any]] | None = None,
    gazetteer: str | Path | None = None,
) -> Language:
    """Return a trained pipeline. The first call fetches its encoder and `en_core_web_sm`.

    `name` is `base`, `fast`, a model package, or the folder of a trained or saved model. Its
    components go after those of `pipeline`, a spaCy pipeline or its name, which is changed in
    place. `only` names the parts of the output to load components for. `config` changes
    components' settings, as in `{"timex": {"day_first": True}}`. `gazetteer` is a CSV of your own
    places, or a dump from GeoNames.
    """
    if gazetteer is not None:
        own = {**(config or {}).get("places", {}), "gazetteer": str(gazetteer)}
        config = {**(config or {}), "places": own}
    folder, unwanted = find_model(name), _unwanted(only)
    saved = spacy.util.load_config(folder / "config.cfg", interpolate=True)
    components = {each: dict(saved["components"][each]) for each in saved["nlp"]["pipeline"]}
    if unknown := sorted(set(config or ()) - set(components)):
        raise TemporalError(f"The model has no {unknown} to set. It has {', '.join(components)}.")
    left_out = [each for each in components if components[each]["factory"] in unwanted]
    if any(settings["factory"] in _SENTENCE_FACTORIES for settings in components.values()):
        if pipeline is None:
            return spacy.load(folder, exclude=left_out, config={"components": dict(config or {})})
        has_encoder = any(settings["factory"] == ENCODER for settings in components.values())
        kept = {*OUR_FACTORIES, *(() if has_encoder else ["transformer"])}
        left_out += (each for each in components if components[each]["factory"] not in kept)
    components = {
        each: {**settings, **(config or {}).get(each, {})}
        for each, settings in components.items()
        if each not in left_out
    }

    nlp = spacy.load(pipeline) if isinstance(pipeline, str) else pipeline or load_english()
    if pipeline is None and only and not any(TASKS[f].reads_tags for f in OUR_FACTORIES - unwanted):
        nlp.select_pipes(disable=_TAGGING)
    if taken := [each for each in components if each in nlp.component_names]:
        raise TemporalError(
            f"The pipeline already has components named {taken}. Load the model into it once, "
            "or rename those with nlp.rename_pipe."
        )
    try:
        for each, settings in components.items():
            component = nlp.add_pipe(settings.pop("factory"), each, config=settings)
            if hasattr(component, "from_disk"):
                component.from_disk(folder / each, exclude=["vocab"])
    except Exception:
        for each in components.keys() & set(nlp.component_names):
            nlp.remove_pipe(each)  # Give the user's pipeline back as it was.
        raise
    return nlp
