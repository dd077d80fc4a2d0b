"""How far each kind of head is from its teacher: in its answers, and in its hidden layer."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from spacy.training import Example
from torch import Tensor
from torch.nn import functional

from ...annotations.sentences import sentence_words
from ...annotations.storage import PREDICATES
from ...errors import TemporalError
from ...heads.pipe import Head
from ...heads.tagger import SpanTagger
from ...roles.model import Query
from ...roles.pipe import RoleLabeller
from ...temprel.pipe import RelationClassifier

_TEMPERATURE = 2.0
# The frames are the dearest part of a step, so each step takes a sample.
_SHARE_OF_PREDICATES = 0.4
MAX_FRAME_WORDS = 80


class Lesson(NamedTuple):
    """A batch, read as one long Doc, and which of its tokens the teacher takes for events."""

    examples: list[Example]
    is_event: Tensor

    def sentences(self) -> Iterator[tuple[Example, list[list[int]]]]:
        shift = 0
        for example in self.examples:
            own = sentence_words(example.predicted)
            yield example, [[word + shift for word in words] for words in own]
            shift += len(example.predicted)


def divergence(logits: Tensor, target: Tensor) -> Tensor:
    own, theirs = ((each / _TEMPERATURE).log_softmax(dim=1) for each in (logits, target))
    return _TEMPERATURE * functional.kl_div(own, theirs, reduction="batchmean", log_target=True)


def _distance(hidden: Tensor, target: Tensor) -> Tensor:
    """Return the share of the target's variance that is missed."""
    return functional.mse_loss(hidden, target) / (target.var(dim=0, correction=0).mean() + 1e-3)


def _tagger_loss(own: Any, teacher: Any, states: Tensor, theirs: Tensor) -> Tensor:
    with torch.no_grad():
        target = teacher[:-1](theirs)
        answers = teacher[-1](target)
    hidden = own[:-1](states)
    return divergence(own[-1](hidden), answers) + 0.2 * _distance(hidden, target)


def _relation_loss(
    own: Any, teacher: Any, states: Tensor, theirs: Tensor, lesson: Lesson
) -> Tensor | None:
    is_event, pairs = lesson.is_event.tolist(), []
    for _, sentences in lesson.sentences():
        events = [[word for word in words if is_event[word]] for words in sentences]
        for here, following in zip(events, [*events[1:], []], strict=False):
            pairs += [(a, b) for a in here for b in (*here, *following) if a < b]
    if not pairs:
        return None
    index = torch.tensor(pairs, device=states.device)
    with torch.no_grad():
        target = teacher.hidden(theirs[index].flatten(start_dim=1)).tanh()
        answers = teacher.output(target)
    hidden = own.hidden(functional.embedding(index, states).flatten(start_dim=1)).tanh()
    return divergence(own.output(hidden), answers) + 0.5 * _distance(hidden, target)


def _role_loss(
    own: Any, teacher: Any, states: Tensor, theirs: Tensor, lesson: Lesson
) -> Tensor | None:
    by_example = list(lesson.sentences())
    sentences = [words for _, each in by_example for words in each]
    if not sentences:
        return None
    with torch.no_grad():
        target = teacher.read(theirs, sentences)
        verbs = teacher.is_predicate(target).sigmoid()
    context = own.read(states, sentences)
    loss = 0.5 * _distance(context, target)
    loss = loss + functional.binary_cross_entropy_with_logits(own.is_predicate(context), verbs)
    is_chosen = ((verbs > 0.5) & (torch.rand_like(verbs) < _SHARE_OF_PREDICATES))[:, 0].tolist()
    queries = [
        Query(words, position)
        for example, each in by_example
        if PREDICATES not in example.reference.spans  # Gold frames need no teacher.
        for words in each
        for position, word in enumerate(words)
        if is_chosen[word] and len(words) <= MAX_FRAME_WORDS
    ]
    if not queries:
        return loss
    with torch.no_grad():
        answers = teacher.tag(target, queries)
    return loss + divergence(own.tag(context, queries), answers)


def imitation_loss(
    head: Head, teacher: Head, states: Tensor, theirs: Tensor, lesson: Lesson
) -> Tensor | None:
    if isinstance(head, SpanTagger):
        return _tagger_loss(head.network, teacher.network, states, theirs)
    if isinstance(head, RelationClassifier):
        return _relation_loss(head.network, teacher.network, states, theirs, lesson)
    if isinstance(head, RoleLabeller):
        return _role_loss(head.network, teacher.network, states, theirs, lesson)
    raise TemporalError(
        f"'{head.name}' cannot be distilled. Train it afterwards, on the student's frozen encoder."
    )
