"""The `spatial_inference` component."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch, registry
from thinc.api import Model
from torch import Tensor

from ..annotations.storage import Whereabout, set_whereabouts
from ..annotations.tasks import DevSet, Task, declare
from ..encoder.states import get_states
from ..heads.joining import JoiningHead, Steps, end_to_end, run_in_step, share_out, sizes
from ..heads.model import LISTENER_CONFIG
from ..heads.pipe import Scorer
from .candidates.pairs import Candidate
from .models.items import Item, make_item
from .models.markers import MarkerNetwork
from .models.pruned import PrunedNetwork
from .models.recurrent import SpatialNetwork
from .models.scenes import Scene, SceneReader
from .paper.classifier import SvmInference
from .paper.svm import SpatialSvms
from .questions import N_OPTIONS, QUESTIONS, spread_targets
from .scorer import score_whereabouts
from .task import WHEREABOUTS_GIVEN, SpatialTask, labelled_candidates

# The key in a training Doc's user data of `spread_beliefs` for its given pairs.
TEACHER_BELIEFS = "whereabouts_beliefs"

_PAIRS_AT_ONCE = 256
# Durations are half guesswork, and should not crowd out whether the entity is there at all.
_QUESTION_WEIGHTS = [0.5 if question.endswith("_for") else 1.0 for question in QUESTIONS]


def _joined(states: Sequence[Tensor], items: Sequence[list[Item | Scene]]) -> list[Item | Scene]:
    shifts = accumulate(sizes(states), initial=0)
    return [
        item._replace(words=[word + shift for word in item.words]) if shift else item
        for own, shift in zip(items, shifts, strict=False)
        for item in own
    ]


def _answer(
    network: Any, states: Sequence[Tensor], items: Sequence[list[Item | Scene]]
) -> Sequence[Tensor]:
    return share_out(network(end_to_end(states), _joined(states, items)).mean(dim=0), sizes(items))


class SpatialInference(JoiningHead):
    """Answers from the encoder's states."""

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

    def _reader(self, doc: Doc) -> SpatialNetwork | MarkerNetwork | PrunedNetwork:
        if isinstance(self.network, MarkerNetwork):
            self.network.borrow(get_states(doc).encoder)
        return self.network

    def describer(self, doc: Doc) -> Callable[[Candidate], Item | Scene]:
        return SceneReader(doc).scene if isinstance(self.network, PrunedNetwork) else make_item

    def _lesson(self, example: Example) -> tuple[list[Item | Scene], numpy.ndarray]:
        """Return the pairs to learn from, with their labels or else a teacher's beliefs."""
        if (wanted := example.reference.user_data.get(TEACHER_BELIEFS)) is not None:
            candidates = self.task.candidates(example.predicted)
        else:
            candidates, targets = labelled_candidates(example)
            wanted = spread_targets(targets)
        return list(map(self.describer(example.predicted), candidates)), wanted

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        lessons = [self.lesson(example, self._lesson) for example in examples]
        if not (items := _joined(states, [own for own, _ in lessons])):
            return None
        logits = self._reader(examples[0].predicted)(torch.cat(states), items)
        wanted = logits.new_tensor(numpy.vstack([own for _, own in lessons]))
        parts = (each.split(N_OPTIONS, dim=-1) for each in (logits, wanted))
        losses = [
            -weight * (part.log_softmax(dim=-1) * truth).sum(dim=-1).mean()
            for weight, part, truth in zip(_QUESTION_WEIGHTS, *parts, strict=True)
        ]
        return torch.stack(losses).sum()

    def _logits(self, doc: Doc, states: Tensor, pairs: list[Candidate]) -> Steps[Tensor]:
        self._reader(doc)
        batches = []
        for items in minibatch(map(self.describer(doc), pairs), _PAIRS_AT_ONCE):
            batches.append((yield _answer, states, items))
        return end_to_end(batches)

    def _calibrated(self, logits: Tensor) -> list[numpy.ndarray]:
        parts = enumerate(logits.split_with_sizes(N_OPTIONS, dim=1))
        return [part.numpy() / self.temperature(n) for n, part in parts]

    def gold_logits(self, example: Example, states: Tensor) -> list[tuple[Tensor, Tensor]]:
        candidates, targets = labelled_candidates(example)
        if not candidates:
            return []
        (logits,) = run_in_step(self.network, [self._logits(example.predicted, states, candidates)])
        return list(zip(logits.split(N_OPTIONS, dim=1), torch.tensor(targets).T, strict=True))

    @torch.no_grad()
    def ask(self, doc: Doc, states: Tensor, pairs: list[Candidate]) -> list[numpy.ndarray]:
        """Return each question's calibrated logits."""
        return self._calibrated(*run_in_step(self.network, [self._logits(doc, states, pairs)]))

    def steps(self, doc: Doc, states: Tensor) -> Steps[list[Whereabout]]:
        if not (pairs := self.task.candidates(doc)):
            return []
        logits = yield from self._logits(doc, states, pairs)
        return self.task.whereabouts(pairs, self._calibrated(logits))

    def predict_batch(self, docs: list[Doc], states: list[Tensor]) -> list[Any]:
        if isinstance(self.network, PrunedNetwork):
            return super().predict_batch(docs, states)
        return [run_in_step(self.network, [work])[0] for work in map(self.steps, docs, states)]

    def annotate(self, doc: Doc, prediction: list[Whereabout]) -> None:
        set_whereabouts(doc, prediction)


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


declare(
    Task(
        "spatial_inference",
        fills=("whereabouts", "itineraries"),
        uses=("semantic_roles", "people", "places"),
        dev=DevSet("whereabouts/dev.spacy", WHEREABOUTS_GIVEN, parsed=True),
    )
)
