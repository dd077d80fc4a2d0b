"""The `event_detector` component."""

from collections.abc import Callable
from functools import partial

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from ..annotations.storage import EVENTS
from ..annotations.tasks import ENCODER, Task, declare
from ..heads.pipe import Scorer
from ..heads.scoring import score_spans
from ..heads.tagger import TAGGER_CONFIG, SpanTagger


class EventDetector(SpanTagger):
    """Finds events, and labels each with its TimeML class."""

    key = EVENTS
    known_labels = (
        "OCCURRENCE",
        "REPORTING",
        "PERCEPTION",
        "ASPECTUAL",
        "I_ACTION",
        "I_STATE",
        "STATE",
    )


@registry.scorers("spacy_temporal.event_scorer.v1")
def make_event_scorer() -> Scorer:
    return partial(score_spans, key=EVENTS)


@Language.factory(
    "event_detector",
    requires=["token.is_sent_start"],
    assigns=["doc.spans"],
    default_config={
        "model": TAGGER_CONFIG,
        "scorer": {"@scorers": "spacy_temporal.event_scorer.v1"},
        "loss_weight": 1.0,
    },
    default_score_weights={"events_f": 1.0, "events_p": None, "events_r": None},
)
def make_event_detector(
    nlp: Language, name: str, model: Model, scorer: Callable | None, loss_weight: float
) -> EventDetector:
    return EventDetector(nlp, model, name, scorer, loss_weight)


declare(Task("event_detector", fills=("events",), uses=(ENCODER,), reads_tags=False))
