"""The `timex` component."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import registry
from thinc.api import Model

from ..annotations.given import given_spans, put_spans
from ..annotations.sentences import sentence_numbers
from ..annotations.storage import TIMES, in_text_order
from ..annotations.tasks import ENCODER, Task, declare
from ..expressions.anchoring import Anchor, resolve
from ..expressions.expression import Expression
from ..expressions.parsing import parse
from ..heads.pipe import Scorer
from ..heads.tagger import TAGGER_CONFIG, SpanTagger
from .finding import find_times
from .scorer import score_times
from .story import Story, is_bare_clock, share_parts


def with_values(doc: Doc, spans: Iterable[Span], day_first: bool) -> list[Span]:
    """Give each span its TIMEX3 type as a label, and its value as `kb_id`, where it has none."""
    spans = list(spans)
    expressions = share_parts(spans, [parse(s.text, day_first) or Expression() for s in spans])
    sentence = sentence_numbers(doc)
    story = Story(doc, expressions, [sentence[span.start] for span in spans])
    read = list(zip(spans, expressions, strict=True))
    values = [story.resolve(span, expression, sentence[span.start]) for span, expression in read]
    days = defaultdict(set)
    for (span, expression), value in zip(read, values, strict=True):
        if (day := Anchor.from_value(value)) and day.day and not is_bare_clock(expression):
            days[sentence[span.start]].add(day)
    times = []
    for (span, expression), value in zip(read, values, strict=True):
        if is_bare_clock(expression) and len(own := days[sentence[span.start]]) == 1:
            value = resolve(
                expression, next(iter(own)), 0
            )  # "At 15:30 local time (...) on Tuesday"
        label = span.label_ or expression.type
        times.append(Span(doc, span.start, span.end, label, kb_id=span.kb_id_ or value or ""))
    return times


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
        if prediction is None:
            spans = in_text_order(given_spans(doc, TIMES) or ())
        else:
            spans = find_times(doc, prediction)
        put_spans(doc, TIMES, with_values(doc, spans, self.day_first))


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


declare(Task("timex", fills=("times",), uses=(ENCODER,)))
