"""Scores for time values and time links."""

from pathlib import Path
from typing import Any

from spacy.language import Language

from ..annotations.storage import (
    EVENTS,
    TIMES,
)
from ..corpora.examples import read_examples
from ..timex.scorer import score_times
from .running import named, reread, run_heads

_TIMES = {
    "times_overlap_f": "overlapping span F1",
    "times_value_f": "overlapping span and value F1",
}

_TIME_LINKS = {
    "time_links_accuracy": "reference time accuracy",
    "time_links_labelled_accuracy": "reference time and relation accuracy",
    "time_links_nearest_baseline": "baseline: the nearest time",
    "time_links_date_baseline": "baseline: always the document date",
}


def time_figures(nlp: Language, corpus: Path, split: str) -> dict[str, Any]:
    histories = reread(nlp, corpus / f"wikiwars/{split}.spacy", [], ["timex", "time_anchors"])
    figures: dict[str, Any] = named(score_times(histories), _TIMES, "WikiWars, ")
    examples = read_examples(
        nlp, corpus / f"time_links/{split}.spacy", [EVENTS, TIMES], parsed=True
    )
    return figures | named(run_heads(nlp, ["time_linker"], examples), _TIME_LINKS, "tdg, ")
