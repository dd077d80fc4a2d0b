"""`spacy_temporal.load`."""

from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import TemporalError
from .english import load_english

_SHIPPED = {"base": Path(__file__).with_name("base")}
_SENTENCE_FACTORIES = {"parser", "senter", "sentencizer"}
OUR_FACTORIES = {
    "temporal_encoder",
    "event_detector",
    "timex",
    "temprel",
    "semantic_roles",
    "spatial_inference",
    "time_linker",
    "timeline",
}


def load(name: str | Path = "base", *, pipeline: Language | str | None = None) -> Language:
    """Return a trained pipeline. The first call fetches RoBERTa and `en_core_web_sm`.

    `name` is a shipped model, or the folder of a trained or saved one. Its components go after
    those of `pipeline`, a spaCy pipeline or its name, which is changed in place.
    """
    folder = _SHIPPED.get(name, Path(name)) if isinstance(name, str) else name
    if not (folder / "config.cfg").is_file():
        raise TemporalError(
            f"There is no model '{name}'. Use one of {list(_SHIPPED)}, or a folder with a "
            "config.cfg, such as a training run's model-best."
        )
    config = spacy.util.load_config(folder / "config.cfg", interpolate=True)
    components = {each: dict(config["components"][each]) for each in config["nlp"]["pipeline"]}
    if any(settings["factory"] in _SENTENCE_FACTORIES for settings in components.values()):
        if pipeline is None:
            return spacy.load(folder)
        components = {n: c for n, c in components.items() if c["factory"] in OUR_FACTORIES}

    nlp = spacy.load(pipeline) if isinstance(pipeline, str) else pipeline or load_english()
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
