"""Tune the encoder and every head together. A text is encoded once, for all that is labelled in it.

Each head keeps the corpus on which it was first trained, with the predictions that it starts from.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import torch
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.language import Language
from spacy.training import Example
from spacy.util import registry
from thinc.api import xp2torch
from torch import Tensor

from ..annotations.memo import at_work
from ..encoder.states import get_states, put_states, release_states
from ..errors import TemporalError
from ..heads.pipe import Head
from ..pretrained.loading import encoder_of
from .distil.teacher import Teacher
from .readers import Reader


class Part(NamedTuple):
    """A corpus, the weight of each head's loss on it, and the share of it that an epoch takes.

    With a teacher, the corpus holds that model's analyses, and the heads imitate it.
    """

    reader: Reader
    heads: dict[str, float]
    share: float = 1.0
    teacher: Teacher | None = None


class Task(NamedTuple):
    head: str
    weight: float
    example: Example
    teacher: Teacher | None

    @property
    def name(self) -> str:
        return f"{self.head}_distilled" if self.teacher else self.head

    def loss(self, head: Head, states: list[Tensor]) -> Tensor | None:
        if self.teacher:
            return self.teacher.loss(head, self.example.reference, states[0])
        return head.compute_loss([self.example], states)


class SharedText(Example):
    """A text that one or more corpora hold, and what each head has to learn from it."""

    def __init__(self, first: Example) -> None:
        super().__init__(first.predicted, first.reference)
        self.tasks: list[Task] = []


@dataclass
class _Heads:
    nlp: Language

    def visits(self, text: SharedText) -> Iterator[tuple[Head, Task]]:
        """Lend the text's states to each of its tasks in turn, and then free them."""
        states = get_states(text.predicted)
        states.waiting.clear()
        for task in text.tasks:
            head = dict(self.nlp.pipeline).get(task.head)
            if not isinstance(head, Head):
                raise TemporalError(
                    f"A corpus is for '{task.head}', which is no trained head of this pipeline. "
                    "Take it out of that part's `heads`, or add it to the pipeline."
                )
            put_states(task.example.predicted, states)
            with at_work(task.example.predicted):
                yield head, task
            release_states(task.example.predicted, task.head)


class JointCorpus:
    def __init__(self, parts: Sequence[Part], seed: int) -> None:
        self.parts, self.seed, self._epochs = parts, seed, count()
        self._begun: list[SharedText] = []

    def __call__(self, nlp: Language) -> Iterator[SharedText]:
        """An epoch is kept until it is read to its end, since each head samples its start."""
        self._begun = self._begun or self.texts(nlp, next(self._epochs))
        yield from self._begun
        self._begun = []

    def texts(self, nlp: Language, epoch: int) -> list[SharedText]:
        rng, texts = random.Random(f"{self.seed} {epoch}"), dict[bytes, SharedText]()
        for reader, heads, share, teacher in self.parts:
            for example in (each for each in reader(nlp) if rng.random() < share):
                key = example.predicted.to_array([ORTH, SPACY, SENT_START]).tobytes()
                if key not in texts:
                    texts[key] = SharedText(example)
                texts[key].tasks += (Task(*head, example, teacher) for head in heads.items())
        return rng.sample(list(texts.values()), len(texts))


def update_jointly(
    nlp: Language, batch: Sequence[Any], drop: float, losses: dict[str, float]
) -> None:
    """Gather the batch's gradients. Each text counts by its length."""
    heads, n_tokens = _Heads(nlp), sum(map(len, batch))
    encoder_of(nlp).update(batch)
    for text in batch:
        for head, task in heads.visits(text):
            own_weight, head.loss_weight = head.loss_weight, task.weight * len(text) / n_tokens
            if task.teacher:
                loss = head.learn([task.example.predicted], partial(task.loss, head))
                losses[task.name] = losses.get(task.name, 0.0) + loss
            else:
                head.update([task.example], drop=drop, losses=losses)
            head.loss_weight = own_weight


def evaluate_jointly(nlp: Language, corpus: JointCorpus) -> tuple[float, dict[str, float]]:
    """Return the run's score, which rises as the weighted losses fall, and each head's loss."""
    heads, score = _Heads(nlp), 0.0
    totals, n_tokens = defaultdict[str, float](float), Counter[str]()
    for text in corpus.texts(nlp, 0):
        encoder_of(nlp)(text.predicted)
        for head, task in heads.visits(text):
            head.network.eval()
            states = xp2torch(head.model.predict([task.example.predicted])[0])
            with torch.no_grad():
                loss = task.loss(head, [states])
            if loss is not None:
                totals[task.name] += len(text) * loss.item()
                n_tokens[task.name] += len(text)
                score -= task.weight * len(text) * loss.item()
    losses = {f"{name}_loss": totals[name] / n_tokens[name] for name in sorted(totals)}
    return score / max(n_tokens.total(), 1), losses


@registry.readers("spacy_temporal.Joint.v1")
def create_joint_reader(parts: dict[str, dict[str, Any]], seed: int = 0) -> Reader:
    """Each part has a `reader`, its `heads` with their weights, and perhaps a `share`.

    A part with a `teacher`, a `model` and its `cache`, reads what `teach-excerpts` wrote.
    It needs `training.max_epochs = -1`, and `spacy-temporal train` in place of `spacy train`.
    """
    taught = (
        part | {"teacher": Teacher(**part["teacher"])} if "teacher" in part else part
        for part in parts.values()
    )
    return JointCorpus([Part(**part) for part in taught], seed)
