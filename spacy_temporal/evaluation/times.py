"""Scores for time values and time links."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..annotations.storage import (
    EVENTS,
    TIMES,
    get_time_links,
)
from ..annotations.tasks import factories_for
from ..corpora.examples import read_examples
from ..expressions.values import days_of
from ..heads.scoring import meet
from ..pretrained.loading import pipes_of
from ..timex.scorer import score_times
from .running import named, reread, run_heads

_TIMES = {
    "times_overlap_f": "overlapping span F1",
    "times_value_f": "overlapping span and value F1",
}

_TIME_LINKS = {
    "time_links_accuracy": "reference time accuracy",
    "time_links_labelled_accuracy": "reference time and relation accuracy",
    "time_links_elsewhen_accuracy": "reference time accuracy, where it is not the document date",
    "time_links_nearest_baseline": "baseline: the nearest time",
    "time_links_date_baseline": "baseline: always the document date",
}


def score_linked_dates(examples: list[Example]) -> float | None:
    """Return the share of events dated within their gold time, where that is a date in the text."""
    rights = []
    for example in examples:
        events, times = example.predicted._.temporal.events, example.predicted._.temporal.times
        for event, time, label, _ in get_time_links(example.reference):
            value = time and next((t.value for t in times if meet(t.span, time)), None)
            if label == "IS_INCLUDED" and (days := days_of(value or None)):
                when = next((e.when for e in events if meet(e.span, event)), None)
                first, last = (when.earliest, when.latest) if when else (None, None)
                rights.append(bool(first and last and days[0] <= first and last <= days[1]))
    return sum(rights) / len(rights) if rights else None


def time_figures(nlp: Language, corpus: Path, split: str) -> dict[str, Any]:
    histories = reread(nlp, corpus / f"wikiwars/{split}.spacy", [], ["timex", "time_anchors"])
    figures: dict[str, Any] = named(score_times(histories), _TIMES, "WikiWars, ")
    path = corpus / f"time_links/{split}.spacy"
    if pipes_of(nlp, ["timeline"]):
        dated = reread(nlp, path, [EVENTS, TIMES], factories_for(["timeline"]))
        name = {"share": "events dated within their reference time, where it is in the text"}
        figures |= named({"share": score_linked_dates(dated)}, name, "tdg, ")
    examples = read_examples(nlp, path, [EVENTS, TIMES], parsed=True)
    return figures | named(run_heads(nlp, ["time_linker"], examples), _TIME_LINKS, "tdg, ")
