"""The `spatial_inference` component."""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry
from thinc.api import Model
from torch import Tensor, nn

from ..annotations.storage import Placement, set_placements
from ..encoder.states import get_states
from ..heads.model import LISTENER_CONFIG
from ..heads.pipe import Head, Scorer
from .items import Item, make_item
from .markers import MarkerNetwork
from .network import SpatialNetwork
from .questions import QUESTIONS
from .scorer import score_whereabouts
from .svm import SpatialSvms
from .svm_pipe import SvmInference
from .task import SpatialTask, labelled_candidates

_PAIRS_AT_ONCE = 256
_N_OPTIONS = [len(options) for options in QUESTIONS.values()]
# Durations are half guesswork, and should not crowd out whether the entity is there at all.
_QUESTION_WEIGHTS = [0.5 if question.endswith("_for") else 1.0 for question in QUESTIONS]


class SpatialInference(Head):
    """Answers from the encoder's states."""

    widens_states = True

    def __init__(
        self,
        nlp: Language,
        model: Model[Any, Any],
        name: str,
        scorer: Scorer | None,
        task: SpatialTask,
    ) -> None:
        super().__init__(nlp, model, name, scorer)
        self.task = task

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return [f"{name}={option}" for name, options in QUESTIONS.items() for option in options]

    def _reader(self, doc: Doc) -> SpatialNetwork | MarkerNetwork:
        if isinstance(self.network, MarkerNetwork):
            self.network.borrow(get_states(doc).encoder)
        return self.network

    def _read(self, examples: list[Example], states: list[Tensor]) -> tuple[Tensor, Tensor] | None:
        """Return each reader's logits for the labelled pairs, and the pairs' targets."""
        items: list[Item] = []
        targets: list[list[int]] = []
        shift = 0
        for example in examples:
            candidates, own_targets = labelled_candidates(example)
            items += (make_item(candidate, shift) for candidate in candidates)
            targets += own_targets
            shift += len(example.predicted)
        if not items:
            return None
        logits = self._reader(examples[0].predicted)(torch.cat(states), items)
        return logits, torch.tensor(targets, device=logits.device)

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        if (read := self._read(examples, states)) is None:
            return None
        logits, targets = read[0].flatten(end_dim=1), read[1].repeat(len(read[0]), 1)
        losses = [
            weight * nn.functional.cross_entropy(part, truth, reduction="sum")
            for weight, part, truth in zip(
                _QUESTION_WEIGHTS, logits.split(_N_OPTIONS, dim=1), targets.T, strict=True
            )
        ]
        return torch.stack(losses).sum() / len(targets)

    def gold_logits(self, example: Example, states: Tensor) -> list[tuple[Tensor, Tensor]]:
        if (read := self._read([example], [states])) is None:
            return []
        return list(zip(read[0].mean(dim=0).split(_N_OPTIONS, dim=1), read[1].T, strict=True))

    def predict_doc(self, doc: Doc, states: Tensor) -> list[Placement]:
        placements = []
        for batch in minibatch(self.task.candidates(doc), _PAIRS_AT_ONCE):
            logits = self._reader(doc)(states, [make_item(candidate) for candidate in batch])
            parts = logits.mean(dim=0).cpu().split(_N_OPTIONS, dim=1)
            scaled = [part.numpy() / self.temperature(n) for n, part in enumerate(parts)]
            placements += self.task.placements(batch, scaled)
        return placements

    def annotate(self, doc: Doc, prediction: list[Placement]) -> None:
        set_placements(doc, prediction)


@registry.scorers("spacy_temporal.whereabouts_scorer.v1")
def make_whereabouts_scorer() -> Scorer:
    return score_whereabouts


@Language.factory(
    "spatial_inference",
    requires=["token.tag", "token.pos", "token.dep", "token.ent_type", "doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "model": {
            "@architectures": "spacy_temporal.SpatialClassifier.v1",
            "tok2vec": LISTENER_CONFIG,
        },
        "candidates": "wide",
        "yes_threshold": 0.0,
        "scorer": {"@scorers": "spacy_temporal.whereabouts_scorer.v1"},
    },
    default_score_weights={
        "whereabouts_coarse_f": 1.0,
        "whereabouts_fine_f": 0.0,
        "whereabouts_yes_p": 0.0,
        "whereabouts_yes_r": 0.0,
        "whereabouts_invalid_r": 0.0,
    },
)
def make_spatial_inference(
    nlp: Language,
    name: str,
    model: Any,
    candidates: str,
    yes_threshold: float,
    scorer: Callable | None,
) -> SpatialInference | SvmInference:
    task = SpatialTask(candidates, yes_threshold)
    if isinstance(model, SpatialSvms):
        return SvmInference(nlp, model, name, scorer, task)
    return SpatialInference(nlp, model, name, scorer, task)
