"""The `event_order` component."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model
from torch import Tensor
from torch.nn.functional import softplus

from ...annotations.storage import get_links
from ...annotations.tables import cell
from ...annotations.tasks import Task, declare
from ...annotations.whens import DATINGS, PRECEDENCES, TIMELINE, Dating, get_datings
from ...errors import TemporalError
from ...heads.joining import JoiningHead, Steps, end_to_end, join, share_out, sizes
from ...heads.model import LISTENER_CONFIG
from ...heads.pipe import Scorer
from .cues import Question, ask, windows_of
from .model import PositionNetwork
from .ranking import rank
from .scorer import ORDERS, score_orders


class _Placing(NamedTuple):
    datings: list[Dating]
    windows: list[tuple[float, float]]
    positions: list[float]


def _lesson(example: Example) -> tuple[Question, Tensor]:
    datings = get_datings(example.predicted)
    number = {each.event.start: index for index, each in enumerate(datings)}
    pairs = [
        [number[a.start], number[b.start]][:: 1 if label == "BEFORE" else -1]
        for a, b, label, _ in get_links(example.reference, ORDERS)
        if a.start in number and b.start in number
    ]
    return ask(example.predicted, datings, windows_of(datings)), torch.tensor(pairs)


def _place(
    network: PositionNetwork, states: Sequence[Tensor], questions: Sequence[Question]
) -> Sequence[Tensor]:
    n_events = sizes(each.words for each in questions)
    joined = join(questions, words=sizes(states), namesakes=n_events, links=n_events)
    return share_out(network(end_to_end(states), joined, n_events), n_events)


class EventOrder(JoiningHead):
    """Orders the events that the `timeline` component's dates and relations leave open.

    `order` says UNKNOWN of two such events whose positions are less than `min_gap` apart.
    """

    def __init__(
        self, nlp: Language, model: Model, name: str, scorer: Scorer | None, min_gap: float
    ) -> None:
        super().__init__(nlp, model, name, scorer)
        if min_gap <= 0:
            raise TemporalError(f"'{name}' needs a `min_gap` above 0, such as 0.1, not {min_gap}.")
        self.min_gap = min_gap

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return ["POSITION"]

    def _datings(self, doc: Doc) -> list[Dating]:
        if not DATINGS.is_set(doc):
            raise TemporalError(
                f"'{self.name}' needs the 'timeline' component before it. Add that, or disable "
                "this too."
            )
        return get_datings(doc)

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        losses = []
        for example, own in zip(examples, states, strict=True):
            if self._datings(example.predicted):
                question, pairs = self.lesson(example, _lesson)
                if len(pairs):
                    earlier, later = self.network(own, question)[pairs.T.to(own.device)]
                    # A document with many pairs counts more, but far from in proportion.
                    losses.append(softplus(earlier - later).sum() / len(pairs) ** 0.6)
        return torch.stack(losses).mean() if losses else None

    def steps(self, doc: Doc, states: Tensor) -> Steps[_Placing]:
        windows = windows_of(datings := self._datings(doc))
        if len(datings) < 2:
            return _Placing(datings, windows, [0.0] * len(datings))
        positions = yield _place, states, ask(doc, datings, windows)
        return _Placing(datings, windows, positions.tolist())

    def annotate(self, doc: Doc, prediction: _Placing) -> None:
        datings, windows, positions = prediction
        number = {each.event.start: index for index, each in enumerate(datings)}
        precedences = [(number[a.start], number[b.start]) for a, b in PRECEDENCES.read(doc)]
        order = rank(positions, windows, precedences)
        gaps = (abs(positions[b] - positions[a]) / self.min_gap for a, b in pairwise(order))
        scores = [None, *(min(gap, 1.0) for gap in gaps)]
        doc.spans[TIMELINE] = [
            cell(datings[event].event, score=score)
            for event, score in zip(order, scores, strict=False)
        ]


@registry.scorers("spacy_temporal.order_scorer.v1")
def make_order_scorer() -> Scorer:
    return score_orders


@Language.factory(
    "event_order",
    requires=["token.dep", "doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "model": {
            "@architectures": "spacy_temporal.EventPositions.v1",
            "tok2vec": LISTENER_CONFIG,
        },
        "scorer": {"@scorers": "spacy_temporal.order_scorer.v1"},
        "min_gap": 0.1,
    },
    default_score_weights={"order_accuracy": 1.0},
)
def make_event_order(
    nlp: Language, name: str, model: Model, scorer: Callable | None, min_gap: float
) -> EventOrder:
    return EventOrder(nlp, model, name, scorer, min_gap)


declare(Task("event_order", fills=("timeline",), uses=("timeline",)))
