"""The `temprel` component."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch, registry
from thinc.api import Model, Optimizer
from torch import Tensor, nn

from ..annotations.storage import EVENTS, SCHEMES, Link, get_links, set_links
from ..annotations.tasks import DevSet, Task, declare
from ..errors import TemporalError
from ..heads.model import LISTENER_CONFIG
from ..heads.parts import map_blocks
from ..heads.pipe import Head, Scorer, align
from .candidates import PairFinder
from .imitation import Imitation
from .model import event_states, pair_states
from .scorer import score_relations

_PAIRS_AT_ONCE = 2048

Pairs = Sequence[tuple[Span, Span]]


class RelationClassifier(Head):
    """Labels pairs of events in one scheme: `start` (MATRES's) or `interval` (TB-Dense's)."""

    widens_states = shares_batches = True

    def __init__(
        self,
        nlp: Language,
        model: Model[Any, Any],
        name: str,
        scorer: Scorer | None,
        loss_weight: float,
        scheme: str,
        candidates: PairFinder,
    ) -> None:
        if scheme not in SCHEMES:
            raise TemporalError(f"'{scheme}' is no scheme. Set scheme to 'start' or 'interval'.")
        super().__init__(nlp, model, name, scorer, loss_weight)
        self.scheme, self.candidates = scheme, candidates
        self.imitation: Imitation | None = None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        imitation: Any = None,
    ) -> None:
        """`imitation`, from `spacy_temporal.Imitation.v1`, makes this TEMPLATE's student."""
        if imitation and not self._listens:
            raise TemporalError(
                f"To imitate a teacher, '{self.name}' needs every layer's states. Have it listen "
                "to a 'temporal_encoder', as configs/template/student.cfg does."
            )
        super().initialize(get_examples, nlp=nlp)
        if imitation:
            imitation.open(link for eg in get_examples() for link in self.gold_links(eg))
        self.imitation = imitation

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        losses = super().update(examples, drop=drop, sgd=sgd, losses=losses)
        if self.imitation:
            loss = self.imitation.update(list(map(self.gold_links, examples)), self.loss_weight)
            losses[f"{self.name}_imitation"] = losses.get(f"{self.name}_imitation", 0.0) + loss
        return losses

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return list(SCHEMES[self.scheme])

    def gold_links(self, example: Example) -> list[Link]:
        """Return the labelled pairs, on the predicted Doc. A pair left out is not a VAGUE one."""
        links = []
        for link in get_links(example.reference, self.scheme):
            if link.label not in self.labels:
                raise TemporalError(
                    f"'{link.label}' is no label of the {self.scheme} scheme. "
                    f"Use one of: {', '.join(self.labels)}."
                )
            source, target = (align(span, example.predicted) for span in link[:2])
            if source and target:
                links.append(Link(source, target, link.label))
        return links

    def _read(self, examples: list[Example], states: list[Tensor]) -> tuple[Tensor, Tensor] | None:
        """Return the logits and the targets of the labelled pairs."""
        inputs, targets = [], []
        for example, doc_states in zip(examples, states, strict=True):
            if links := self.gold_links(example):
                inputs.append(pair_states(doc_states, [link[:2] for link in links]))
                targets += [self.labels.index(link.label) for link in links]
        if not targets:
            return None
        logits = self.network(self.widen(torch.cat(inputs)))
        return logits, torch.tensor(targets, device=logits.device)

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        read = self._read(examples, states)
        alpha = self.imitation.alpha if self.imitation else 1.0
        return alpha * nn.functional.cross_entropy(*read) if read else None

    def gold_logits(self, example: Example, states: Tensor) -> list[tuple[Tensor, Tensor]]:
        read = self._read([example], [states])
        return [read] if read else []

    def classify(self, asked: Sequence[tuple[Tensor, Pairs]]) -> list[list[Link]]:
        """Label pairs of spans, each in text order, from their Docs' token states."""
        answers: list[tuple[float, int]] = []
        events: list[Tensor] = []
        numbers: list[tuple[int, int]] = []
        parts = [(states, part) for states, own in asked for part in minibatch(own, _PAIRS_AT_ONCE)]
        for n_done, part in enumerate(parts, start=1):
            (own, rows), shift = event_states(*part), sum(map(len, events))
            events.append(own)
            numbers += ((first + shift, second + shift) for first, second in rows)
            if len(numbers) >= _PAIRS_AT_ONCE or n_done == len(parts):
                answers += self._answers(events, numbers)
                events, numbers = [], []
        labels, left = self.labels, iter(answers)
        return [
            [Link(a, b, labels[best], score) for (a, b), (score, best) in zip(own, left)]  # noqa: B905
            for _, own in asked
        ]

    def _answers(
        self, events: list[Tensor], pairs: list[tuple[int, int]]
    ) -> Iterable[tuple[float, int]]:
        network = self.network
        read = map_blocks(lambda rows: network.read_events(self.widen(rows)), *events)
        numbers = torch.from_numpy(numpy.array(pairs, "int64")).to(read.device)
        logits = map_blocks(partial(network.read_pairs, read), numbers) / self.temperature()
        scores, best = logits.softmax(dim=1).max(dim=1)
        return zip(scores.tolist(), best.tolist(), strict=True)

    def predict_batch(self, docs: list[Doc], states: list[Tensor]) -> list[list[Link]]:
        if not all(EVENTS in doc.spans for doc in docs):
            raise TemporalError(
                f"'{self.name}' needs events. Put 'event_detector' before it, or set "
                f"doc.spans['{EVENTS}'] yourself."
            )
        return self.classify(list(zip(states, map(self.candidates, docs), strict=True)))

    def annotate(self, doc: Doc, prediction: list[Link]) -> None:
        set_links(doc, self.scheme, prediction)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, scheme=self.scheme) if self.scorer else {}


@registry.scorers("spacy_temporal.relation_scorer.v1")
def make_relation_scorer() -> Scorer:
    return score_relations


@Language.factory(
    "temprel",
    requires=["token.is_sent_start", "doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "scheme": "start",
        "model": {"@architectures": "spacy_temporal.PairClassifier.v1", "tok2vec": LISTENER_CONFIG},
        "candidates": {"@misc": "spacy_temporal.nearby_pairs.v1"},
        "scorer": {"@scorers": "spacy_temporal.relation_scorer.v1"},
        "loss_weight": 1.0,
    },
    default_score_weights={"start_f": 0.5, "interval_accuracy": 0.5},
)
def make_temprel(
    nlp: Language,
    name: str,
    scheme: str,
    model: Model,
    candidates: Callable,
    scorer: Callable | None,
    loss_weight: float,
) -> RelationClassifier:
    return RelationClassifier(nlp, model, name, scorer, loss_weight, scheme, candidates)


declare(
    Task(
        "temprel",
        fills=("relations",),
        uses=("event_detector",),
        reads_tags=False,
        dev=DevSet("temporal/dev"),
    )
)
