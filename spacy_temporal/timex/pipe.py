"""The `timex` component."""

from collections.abc import Callable
from functools import partial

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from ..annotations.storage import TIMES
from ..heads.pipe import Scorer
from ..heads.scoring import score_spans
from ..heads.tagger import TAGGER_CONFIG, SpanTagger


class TimeFinder(SpanTagger):
    """Finds time expressions, and labels each with its TIMEX3 type. It gives them no value."""

    key = TIMES
    known_labels = ("DATE", "TIME", "DURATION", "SET")


@registry.scorers("spacy_temporal.time_scorer.v1")
def make_time_scorer() -> Scorer:
    return partial(score_spans, key=TIMES)


@Language.factory(
    "timex",
    requires=["token.is_sent_start"],
    assigns=["doc.spans"],
    default_config={
        "model": TAGGER_CONFIG,
        "scorer": {"@scorers": "spacy_temporal.time_scorer.v1"},
        "loss_weight": 1.0,
    },
    default_score_weights={"times_f": 1.0, "times_p": None, "times_r": None},
)
def make_timex(
    nlp: Language, name: str, model: Model, scorer: Callable | None, loss_weight: float
) -> TimeFinder:
    return TimeFinder(nlp, model, name, scorer, loss_weight)
