"""The `entries` component: the rows of a chronology."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...annotations.entries import ENTRIES, set_entries
from ...annotations.storage import EVENTS, get_events
from ...annotations.tasks import Task, declare
from ...errors import TemporalError
from ...heads.joining import JoiningHead, Steps, end_to_end, join, share_out, sizes
from ...heads.model import LISTENER_CONFIG
from ...heads.pipe import Scorer
from .model import EntryNetwork, Question, ask
from .plain import Judgement, judge_by_rule
from .rows import make_entries
from .scorer import labelled_entries, score_entries


def _events(doc: Doc, name: str) -> list[Span]:
    if EVENTS not in doc.spans or not (doc.has_annotation("DEP") or not doc.text.strip()):
        raise TemporalError(
            f"'{name}' needs events and a parse. Put 'event_detector' and a pipeline such as "
            "en_core_web_sm before it, or disable it too."
        )
    return get_events(doc)


def _lesson(example: Example) -> tuple[Question, Tensor]:
    events = get_events(example.predicted)
    return ask(example.predicted, events), torch.tensor(labelled_entries(example.reference, events))


def _judge(
    network: EntryNetwork, states: Sequence[Tensor], questions: Sequence[Question]
) -> Iterable[tuple[Tensor, Tensor]]:
    n_events, n_pairs = sizes(q.words for q in questions), sizes(q.pairs for q in questions)
    joined = join(questions, words=sizes(states), pairs=n_events)
    matters, joins = (each.sigmoid() for each in network(end_to_end(states), joined, n_events))
    return zip(share_out(matters, n_events), share_out(joins, n_pairs), strict=True)


@dataclass
class PlainEntries:
    """The form that has no weights."""

    name: str
    min_score: float

    def __call__(self, doc: Doc) -> Doc:
        judgement = judge_by_rule(doc, _events(doc, self.name))
        set_entries(doc, make_entries(doc, judgement, self.min_score))
        return doc


class EntryFinder(JoiningHead):
    """Entries that score under `min_score` are minor."""

    def __init__(
        self, nlp: Language, model: Model, name: str, scorer: Scorer | None, min_score: float
    ) -> None:
        super().__init__(nlp, model, name, scorer)
        self.min_score = min_score

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return ["ENTRY"]

    def _loss(self, example: Example, states: Tensor) -> Tensor:
        question, answers = self.lesson(example, _lesson)
        matters, joins = self.network(states, question)
        first, second = answers[question.pairs.T]
        # Nothing says whether two events that are both in no entry are one happening.
        is_known = (first >= 0) | (second >= 0)
        logits = torch.cat([matters, joins[is_known]])
        targets = torch.cat([answers >= 0, (first == second)[is_known]]).to(logits)
        return binary_cross_entropy_with_logits(logits, targets, reduction="sum")

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        losses, n_events = [], 0
        for example, own in zip(examples, states, strict=True):
            if ENTRIES.is_set(example.reference) and (
                events := _events(example.predicted, self.name)
            ):
                losses.append(self._loss(example, own))
                n_events += len(events)
        return torch.stack(losses).sum() / n_events if losses else None

    def steps(self, doc: Doc, states: Tensor) -> Steps[Judgement]:
        if not (events := _events(doc, self.name)):
            return Judgement([], [])
        scores, joins = yield _judge, states, (question := ask(doc, events))
        pairs = zip(joins.tolist(), question.pairs.tolist(), strict=True)
        return Judgement(scores.tolist(), [(chance, *pair) for chance, pair in pairs])

    def annotate(self, doc: Doc, prediction: Judgement) -> None:
        set_entries(doc, make_entries(doc, prediction, self.min_score))


@registry.scorers("spacy_temporal.entry_scorer.v1")
def make_entry_scorer() -> Scorer:
    return score_entries


@Language.factory(
    "entries",
    requires=["token.dep", "doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_temporal.EntryScorer.v1", "tok2vec": LISTENER_CONFIG},
        "scorer": {"@scorers": "spacy_temporal.entry_scorer.v1"},
        "min_score": 0.06,
    },
    default_score_weights={"entries_ap": 0.8, "entries_joined_f": 0.2},
)
def make_entry_finder(
    nlp: Language, name: str, model: Model | None, scorer: Callable | None, min_score: float
) -> Any:
    if model is None:
        return PlainEntries(name, min_score)
    return EntryFinder(nlp, model, name, scorer, min_score)


declare(
    Task(
        "entries",
        fills=("entries",),
        uses=("timeline", "event_order", "people", "places"),
        plain={"model": None},
        plain_needs=("event_detector",),
    )
)
