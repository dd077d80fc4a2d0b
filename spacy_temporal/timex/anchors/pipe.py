"""The `time_anchors` component: which date each relative time counts from, and which way."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model
from torch import Tensor

from ...annotations.given import given_spans
from ...annotations.storage import TIMES, get_times, in_text_order
from ...annotations.tasks import Task, declare
from ...annotations.whens import Doubt, set_doubts
from ...errors import TemporalError
from ...expressions.values import UNKNOWN_YEAR, Days, days_of
from ...heads.pipe import Head, Scorer
from ..valuing import Reading, read_day_first, set_values, with_rule_values
from .candidates import Question, Questioner
from .context import fit_weekday_ahead
from .doubts import Doubts
from .limits import allowed_values, clocks_before_days
from .model import Bags, as_bags

_WEEK_DAYS = 7
_WEEKDAY_WEIGHT = 1.8  # A wrong year fits a weekday one time in seven.


def _readings(doc: Doc) -> list[Reading]:
    """Read the times again, keeping only the values that a user gave."""
    if TIMES not in doc.spans:
        raise TemporalError("'time_anchors' needs times. Put 'timex' before it, or disable it too.")
    spans = given_spans(doc, TIMES)
    if spans is None:
        spans = [Span(doc, time.start, time.end, time.label) for time in get_times(doc)]
    return with_rule_values(doc, in_text_order(spans), read_day_first(doc))


def _meets(days: Days | None, wanted: Days) -> bool:
    """A day is a mere guess where a reader can give only the month."""
    if not days or (days[0] == days[1] and (wanted[1] - wanted[0]).days > _WEEK_DAYS):
        return False
    return days[0] <= wanted[1] and wanted[0] <= days[1]


def _right_options(question: Question, gold: str | None) -> list[bool]:
    """Mark the gold value, or else what meets it: corpora write one date in many ways."""
    if gold in question.options:
        return [value == gold for value in question.options]
    none = [value is None for value in question.options]
    if not (wanted := days_of(gold)):
        return none if (gold or "").startswith(UNKNOWN_YEAR) else [False] * len(none)
    meets = [_meets(days_of(value), wanted) for value in question.options]
    return meets if any(meets) else none


def _asked(
    doc: Doc, readings: list[Reading], gold: list[str | None], is_misled: bool
) -> Iterator[tuple[Question, Tensor]]:
    """Yield each question with its right options. Earlier values are gold, or else the rules'."""
    questioner = Questioner(doc, readings)
    for number, (reading, value) in enumerate(zip(readings, gold, strict=True)):
        is_ruled = is_misled and not reading.is_settled and days_of(value)
        if not reading.is_settled:
            question = questioner.ask(number)
            right = _right_options(question, value)
            is_out_of_reach = is_ruled and right[0]
            if len(right) > 1 and any(right) and not is_out_of_reach:
                yield question, torch.tensor(right)
        questioner.settle(number, (reading.value or value) if is_ruled else value)


def _lesson(example: Example) -> tuple[Bags, Tensor] | None:
    """Ask each question twice, so that the network also learns to recover from a wrong value."""
    values = {time.start_char: time.kb_id_ or None for time in get_times(example.reference)}
    doc, readings = example.predicted, _readings(example.predicted)
    gold = [values.get(reading.span.start_char) for reading in readings]
    asked = [each for is_misled in (False, True) for each in _asked(doc, readings, gold, is_misled)]
    if not asked:
        return None
    questions, rights = map(list, zip(*asked, strict=True))
    return as_bags(questions), torch.nn.utils.rnn.pad_sequence(rights, batch_first=True)


class TimeAnchors(Head):
    """Replaces the values that `timex`'s rules gave to relative times."""

    decides_in_turn = True

    def __init__(
        self, nlp: Language, model: Model, name: str, scorer: Scorer | None, min_score: float
    ) -> None:
        super().__init__(nlp, model, name, scorer)
        self.min_score = min_score

    def check_encoder(self, digest: str) -> None:
        """Any will do: it reads no states."""

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return ["value"]

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        losses = []
        for example in examples:
            if lesson := self.lesson(example, _lesson):
                beliefs = self.network(lesson[0]).log_softmax(dim=1)
                losses.append(
                    -beliefs.masked_fill(~lesson[1].to(beliefs.device), -1e4).logsumexp(1)
                )
        return torch.cat(losses).mean() if losses else None

    def predict_doc(self, doc: Doc, states: Tensor) -> tuple[list[Reading], list[Doubt]]:
        readings = _readings(doc)
        doubts = Doubts(doc)
        if all(reading.is_settled for reading in readings):
            for number, reading in enumerate(readings):
                doubts.note_settled(number, reading)
            return readings, doubts.found()
        questioner = Questioner(doc, readings)
        for number, reading in enumerate(readings):
            if reading.is_settled:
                doubts.note_settled(number, reading)
            else:
                question = questioner.ask(number)
                options = self._beliefs(question, readings, number)
                value = max(options, key=options.__getitem__, default=None)
                is_likely = value and options[value] >= self.min_score
                readings[number] = reading._replace(value=value if is_likely else None)
                doubts.note_chosen(number, readings[number], question, options)
            questioner.settle(number, readings[number].value)
        for number, day, value in clocks_before_days(readings):
            readings[number] = readings[number]._replace(value=value)
            doubts.copy(day, number, readings[number].span)
        return readings, doubts.found()

    def _beliefs(
        self, question: Question, readings: list[Reading], number: int
    ) -> dict[str, float]:
        values = list(filter(None, question.options))
        kept = allowed_values(
            values, readings[number], readings[number - 1] if number else None, question
        )
        if not kept:
            return {}
        is_barred = [value not in kept and kept != values for value in question.options]
        fitting = fit_weekday_ahead(readings, number, kept)
        logits = self.network(as_bags([question]))[0].cpu()
        logits += _WEEKDAY_WEIGHT * torch.tensor([value in fitting for value in question.options])
        beliefs = logits.masked_fill(torch.tensor(is_barred), -1e4).softmax(dim=0).tolist()
        return {v: p for v, p in zip(question.options, beliefs, strict=True) if v}

    def annotate(self, doc: Doc, prediction: tuple[list[Reading], list[Doubt]]) -> None:
        set_values(doc, prediction[0])
        set_doubts(doc, prediction[1])


def score_values(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """Return the share of gold values that the same, given spans get."""
    rights: list[bool] = []
    for example in examples:
        found = {time.start_char: time.kb_id_ for time in get_times(example.predicted)}
        gold = (time for time in get_times(example.reference) if time.kb_id)
        rights += (found.get(time.start_char) == time.kb_id_ for time in gold)
    return {"time_values_accuracy": sum(rights) / len(rights) if rights else None}


@registry.scorers("spacy_temporal.time_value_scorer.v1")
def make_time_value_scorer() -> Scorer:
    return score_values


@Language.factory(
    "time_anchors",
    requires=["doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_temporal.TimeAnchors.v1"},
        "scorer": {"@scorers": "spacy_temporal.time_value_scorer.v1"},
        "min_score": 0.2,
    },
    default_score_weights={"time_values_accuracy": 1.0},
)
def make_time_anchors(
    nlp: Language, name: str, model: Model, scorer: Callable | None, min_score: float
) -> TimeAnchors:
    return TimeAnchors(nlp, model, name, scorer, min_score)


declare(Task("time_anchors", fills=("times",), uses=("timex",)))
