"""The `time_anchors` component: which date each relative time counts from, and which way."""

from collections.abc import Callable, Iterable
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
from ...sections.index import SectionIndex
from ..valuing import Reading, read_day_first, set_values, with_rule_values
from .candidates import Question, Questioner
from .context import fit_weekday_ahead
from .limits import allowed_values, clocks_before_days
from .model import Bags, as_bags

_MIN_RIVAL_SCORE = 0.3
_WEEK_DAYS = 7
_WEEKDAY_WEIGHT = 1.8  # A wrong year fits a weekday one time in seven.
_GUESS_SCORE = 0.7  # At most, for a year that the text gives only later, or a section's guess.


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


def _lesson(example: Example) -> tuple[Bags, Tensor] | None:
    """Return the questions, each asked with the gold values before it, and their right options."""
    gold = {time.start_char: time.kb_id_ or None for time in get_times(example.reference)}
    readings = _readings(example.predicted)
    questioner, questions, rights = Questioner(example.predicted, readings), [], []
    for number, reading in enumerate(readings):
        value = gold.get(reading.span.start_char)
        if not reading.is_settled:
            question = questioner.ask(number)
            if len(right := _right_options(question, value)) > 1 and any(right):
                questions.append(question)
                rights.append(torch.tensor(right))
        questioner.settle(number, value)
    if not questions:
        return None
    return as_bags(questions), torch.nn.utils.rnn.pad_sequence(rights, batch_first=True)


def _in_guessed_sections(doc: Doc, readings: list[Reading]) -> set[int]:
    sections = SectionIndex(doc)
    found = ((each.span.start, sections.at(each.span.start)) for each in readings)
    return {start for start, section in found if section and section.when.basis == "inferred"}


def _doubt(time: Span, value: str, options: dict[str, float], inherited: Doubt | None) -> Doubt:
    """A time is no surer than the one that it counts from."""
    before, after, score = inherited[1:] if inherited else (0, 0, 1.0)
    own, belief = days_of(value), 0.0
    for other, share in options.items():
        days = days_of(other)
        if not (own and days):
            continue
        if days[0] <= own[1] and own[0] <= days[1]:
            belief += share
        elif share >= _MIN_RIVAL_SCORE:
            before, after = (
                max(before, (own[0] - days[0]).days),
                max(after, (days[1] - own[1]).days),
            )
    return Doubt(time, before, after, score * belief)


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
        questioner, doubts = Questioner(doc, readings), dict[int, Doubt]()
        guessed = _in_guessed_sections(doc, readings)
        for number, reading in enumerate(readings):
            if not reading.is_settled:
                question = questioner.ask(number)
                options = self._beliefs(question, readings, number)
                value = max(options, key=options.__getitem__, default=None)
                if value and options[value] >= self.min_score:
                    inherited = doubts.get(question.sources.get(value, -1))
                    is_led = question.today or question.reached or value in question.sources
                    if not is_led or (reading.span.start in guessed and not inherited):
                        inherited = Doubt(reading.span, 0, 0, _GUESS_SCORE)
                    doubts[number] = _doubt(reading.span, value, options, inherited)
                else:
                    value = None
                readings[number] = reading._replace(value=value)
            elif reading.span.start in guessed and not reading.expression.year:
                doubts[number] = Doubt(reading.span, 0, 0, _GUESS_SCORE)
            questioner.settle(number, readings[number].value)
        for number, day, value in clocks_before_days(readings):
            readings[number] = readings[number]._replace(value=value)
            doubts.pop(number, None)
            if inherited := doubts.get(day):
                doubts[number] = inherited._replace(time=readings[number].span)
        return readings, list(doubts.values())

    def _beliefs(
        self, question: Question, readings: list[Reading], number: int
    ) -> dict[str, float]:
        values = list(filter(None, question.options))
        kept = allowed_values(
            values, readings[number], readings[number - 1] if number else None, question
        )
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
