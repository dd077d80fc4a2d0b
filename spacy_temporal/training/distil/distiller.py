"""The `distiller` component, with which a small pipeline learns from a large one in training."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import torch2xp, xp2torch
from torch import Tensor

from ...encoder.pipe import cache_states
from ...errors import TemporalError
from ...heads.pipe import Head
from ...pretrained.loading import load
from .losses import Lesson, imitation_loss

_DOCS_TO_FIT = 100


def _fit_linear(inputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """Return the matrix and the offset of a ridge regression."""
    centred = inputs - inputs.mean(dim=0)
    gram = centred.T @ centred
    gram.diagonal().add_(0.1 * gram.diagonal().mean() + 1e-6)
    matrix = torch.linalg.solve(gram, centred.T @ targets)
    return matrix, targets.mean(dim=0) - inputs.mean(dim=0) @ matrix


def _inherit(head: Head, teacher: Head, matrix: Tensor, offset: Tensor) -> None:
    """Copy the teacher's head. Its first layer takes in the map from our states to theirs."""
    head.set_labels(teacher.labels)
    weights = {name: value.clone() for name, value in teacher.network.state_dict().items()}
    first = next(name for name in weights if name.endswith("weight"))
    parts = weights[first].unflatten(1, (-1, len(offset)))  # A pair's layer reads two states.
    weights[first] = (parts @ matrix.T).flatten(start_dim=1)
    weights[first.removesuffix("weight") + "bias"] += (parts @ offset).sum(dim=1)
    try:
        head.network.load_state_dict(weights)
    except RuntimeError as error:
        raise TemporalError(
            f"'{head.name}' starts from the teacher's weights, which do not fit it. Give it the "
            "architecture and the widths that it has in the teacher's config."
        ) from error


class Distiller:
    """Has each head imitate the teacher's head of the same name, on labelled and bare texts alike.

    It stands last in the pipeline, and does nothing outside training.
    """

    def __init__(self, nlp: Language, name: str, teacher: str, cache: str | None) -> None:
        self.name, self._nlp, self._teacher_name, self._cache = name, nlp, teacher, cache

    def __call__(self, doc: Doc) -> Doc:
        return doc

    @cached_property
    def _teacher(self) -> Language:
        teacher = load(self._teacher_name)
        return cache_states(teacher, Path(self._cache) if self._cache else None)

    def _pairs(self) -> list[tuple[Head, Any]]:
        heads = [head for _, head in self._nlp.pipeline if isinstance(head, Head)]
        if missing := {"event_detector", *(h.name for h in heads)} - set(self._teacher.pipe_names):
            raise TemporalError(
                f"The teacher {self._teacher_name} has no {sorted(missing)}. Name a teacher that "
                "has, or take those components out of the student's pipeline."
            )
        return [(head, self._teacher.get_pipe(head.name)) for head in heads]

    def _show_teacher(self, docs: list[Doc]) -> list[Doc]:
        """Return copies of the Docs that the teacher has encoded, since a Doc has one encoder."""
        copies = [doc.copy() for doc in docs]
        encoder: Any = self._teacher.get_pipe("temporal_encoder")
        encoder.set_annotations(copies, encoder.predict(copies))
        return copies

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        docs = [example.predicted for example in get_examples() if len(example.predicted)]
        docs = list(islice(docs, 0, None, max(1, len(docs) // _DOCS_TO_FIT)))
        pairs, copies = self._pairs(), self._show_teacher(docs)
        encoder: Any = self._nlp.get_pipe("temporal_encoder")
        encoder.set_annotations(docs, encoder.predict(docs))
        for head, teacher in pairs:
            own = torch.cat([xp2torch(states) for states in head.model.predict(docs)])
            theirs = torch.cat([teacher.read_states(copy).to(own) for copy in copies])
            _inherit(head, teacher, *_fit_linear(own, theirs))

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **_: Any
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        examples = [example for example in examples if len(example.predicted)]
        if not examples:
            return losses
        docs = [example.predicted for example in examples]
        copies = self._show_teacher(docs)
        finder: Any = self._teacher.get_pipe("event_detector")
        with torch.no_grad():
            is_event = finder.network(
                finder.widen(torch.cat(list(map(finder.read_states, copies))))
            )
        lesson = Lesson(examples, is_event.softmax(dim=1)[:, 0] < 0.6)
        for head, teacher in self._pairs():
            arrays, backprop = head.model.begin_update(docs)
            states = [xp2torch(array).requires_grad_() for array in arrays]
            theirs = torch.cat([teacher.read_states(copy).to(states[0]) for copy in copies])
            loss = imitation_loss(head, teacher, torch.cat(states), theirs, lesson)
            if loss is not None:
                (loss * head.loss_weight).backward()
                backprop([torch2xp(each.grad.contiguous()) for each in states])  # type: ignore[union-attr]
                key = f"{head.name}_imitation"
                losses[key] = losses.get(key, 0.0) + loss.item()
        return losses


@Language.factory("distiller", default_config={"teacher": "base", "cache": None})
def make_distiller(nlp: Language, name: str, teacher: str, cache: str | None) -> Distiller:
    return Distiller(nlp, name, teacher, cache)
