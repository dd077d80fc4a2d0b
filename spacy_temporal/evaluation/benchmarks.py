"""Score a model on every benchmark."""

from pathlib import Path
from typing import Any

from ..annotations.storage import (
    EVENTS,
    SCHEMES,
)
from ..encoder.pipe import cache_states
from ..heads.scoring import score_spans
from ..pretrained.loading import load
from ..timex.scorer import score_times
from .biographical_stays import biographical_stay_figures
from .people import people_figures
from .places import place_figures
from .relations import RAW_PLATINUM, TEMPORAL, biography_figures, relation_figures, temporal_figures
from .roles import role_figures
from .running import named, reread
from .timeline import (
    biography_order_figures,
    distant_figures,
    ranked_order_figures,
    timeline_figures,
)
from .times import time_figures
from .whereabouts import whereabouts_figures


def evaluate_model(
    model: str, raw: Path, assets: Path, corpus: Path, split: str, cache: Path | None
) -> dict[str, Any]:
    """Return the figures of the components that the model has."""
    nlp = cache_states(load(model), cache)
    factories = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    figures: dict[str, Any] = {}
    if factories.issuperset(TEMPORAL):
        figures |= temporal_figures(nlp, corpus, split)
        if (ranked := corpus / f"ranks/{split}.spacy").exists():
            figures |= relation_figures(nlp, ranked, "start", "Passages, events given, ")
        if split == "test" and (labels := assets / "biographies/relations.jsonl").exists():
            figures |= biography_figures(nlp, raw, labels)
            if "timeline" in factories:
                figures |= biography_order_figures(nlp, raw, labels)
    if "semantic_roles" in factories:
        figures |= role_figures(nlp, corpus, split)
    if "places" in factories:
        figures |= place_figures(nlp, raw, assets, split)
    if "spatial_inference" in factories:
        figures |= whereabouts_figures(nlp, raw, assets, split)
    if "time_linker" in factories:
        figures |= time_figures(nlp, corpus, split)
    if "timeline" in factories:
        figures |= timeline_figures(nlp, corpus, split) | distant_figures(nlp, raw, corpus, split)
        figures |= ranked_order_figures(nlp, raw, assets, split)
    if "stays" in factories and split == "test":
        figures |= biographical_stay_figures(nlp, raw)
    if "people" in factories:
        figures |= people_figures(nlp, corpus, split)
    return figures


def evaluate_own(model: str, path: Path) -> dict[str, Any]:
    nlp = load(model)
    examples = reread(nlp, path, [], ["event_detector", "timex", "time_anchors"])
    figures: dict[str, Any] = named(
        score_spans(examples, key=EVENTS) | score_times(examples), RAW_PLATINUM
    )
    for scheme in SCHEMES:
        figures |= relation_figures(nlp, path, scheme, f"Scheme {scheme} with gold events, ")
    return figures
