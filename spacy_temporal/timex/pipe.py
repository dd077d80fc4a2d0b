"""The `timex` component."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import registry
from thinc.api import Model

from ..annotations.given import given_spans
from ..annotations.storage import TIMES, in_text_order
from ..annotations.structure import SECTIONS, set_sections
from ..annotations.tasks import ENCODER, Task, declare
from ..heads.pipe import Scorer
from ..heads.tagger import TAGGER_CONFIG, SpanTagger
from ..sections.finding import find_sections
from .finding import find_times
from .scorer import score_times
from .valuing import note_day_first, set_values, with_rule_values


class TimeFinder(SpanTagger):
    """Finds time expressions, unless `doc.spans["times"]` names them, and gives each its value."""

    key = TIMES
    known_labels = ("DATE", "TIME", "DURATION", "SET")

    def __init__(
        self,
        nlp: Language,
        model: Model[Any, Any],
        name: str,
        scorer: Scorer | None,
        loss_weight: float,
        day_first: bool,
    ) -> None:
        super().__init__(nlp, model, name, scorer, loss_weight)
        self.day_first = day_first

    def annotate(self, doc: Doc, prediction: list[Span] | None) -> None:
        if self.day_first or not SECTIONS.is_set(doc):  # Values rest on sections' dates.
            set_sections(doc, find_sections(doc, self.day_first))
        if prediction is None:
            spans = in_text_order(given_spans(doc, TIMES) or ())
        else:
            spans = find_times(doc, prediction)
        note_day_first(doc, self.day_first)
        set_values(doc, with_rule_values(doc, spans, self.day_first))


@registry.scorers("spacy_temporal.time_scorer.v1")
def make_time_scorer() -> Scorer:
    return score_times


@Language.factory(
    "timex",
    requires=["token.is_sent_start"],
    assigns=["doc.spans"],
    default_config={
        "model": TAGGER_CONFIG,
        "scorer": {"@scorers": "spacy_temporal.time_scorer.v1"},
        "loss_weight": 1.0,
        "day_first": False,
    },
    default_score_weights={"times_f": 1.0, "times_p": None, "times_r": None},
)
def make_timex(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Callable | None,
    loss_weight: float,
    day_first: bool,
) -> TimeFinder:
    return TimeFinder(nlp, model, name, scorer, loss_weight, day_first)


declare(Task("timex", fills=("times",), uses=(ENCODER, "sections")))
