"""How a student learns from a teacher: TEMPLATE's equation 4."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import torch
from spacy.util import registry
from thinc.api import torch2xp, xp2torch
from torch import Tensor

from ..annotations.storage import Link
from ..encoder.listener import build_listener
from ..errors import TemporalError
from .knowledge import Knowledge, describe_origin
from .losses import LOSSES
from .model import pair_states
from .templates import Templates, find_templates


def layer_pairs(states: Tensor, links: Sequence[Link], n_layers: int) -> Tensor:
    """Map one Doc's (n_tokens, n_layers * width) to (n_links, n_layers, 2 * width)."""
    pairs = pair_states(states, [link[:2] for link in links])
    return pairs.unflatten(2, (n_layers, -1)).transpose(1, 2).flatten(start_dim=2)


class Imitation:
    # No dataclass: spaCy's check of `[initialize]` would turn one into a dict.
    def __init__(
        self, find: Callable[[], Knowledge], loss: str, alpha: float, beta: float, some_pairs: bool
    ) -> None:
        self._find, self.loss, self.alpha, self.beta = find, loss, alpha, beta
        self.some_pairs = some_pairs

    def open(self, sample: Iterable[Link]) -> None:
        """Read the knowledge. This waits for training, so that a config can be checked first."""
        self.knowledge = self._find()
        if self.some_pairs and not any(link in self.knowledge for link in sample):
            raise TemporalError(
                f"The knowledge in {self.knowledge.folder} has none of the first training pairs. "
                "Give the teacher and the student the same corpus and scheme."
            )

    def update(self, batch: Sequence[Sequence[Link]], weight: float) -> float:
        """Send beta times the loss's gradient to the encoder. `batch` holds each Doc's links."""
        if self.some_pairs:
            batch = [[link for link in links if link in self.knowledge] for links in batch]
        batch = [links for links in batch if links]
        if not batch:
            return 0.0
        layers = self.knowledge.layers
        docs = [links[0].source.doc for links in batch]
        arrays, backprop = build_listener(layers).begin_update(docs)
        states = [xp2torch(array).requires_grad_() for array in arrays]
        student = torch.cat(
            [layer_pairs(own, links, len(layers)) for own, links in zip(states, batch, strict=True)]
        )
        known = self.knowledge.states([link for links in batch for link in links])
        teacher = torch.from_numpy(known).to(student)
        loss = self.beta * LOSSES[self.loss](student, teacher)
        gradients = torch.autograd.grad(weight * loss, states)
        backprop([torch2xp(gradient.contiguous()) for gradient in gradients])
        return loss.item()


def _find_knowledge(folder: str | None, teacher: str | None, templates: Templates) -> Knowledge:
    if not (folder and teacher):
        raise TemporalError("Imitation needs paths.teacher and paths.knowledge. Set both.")
    return Knowledge(Path(folder), describe_origin(Path(teacher), templates))


@registry.misc("spacy_temporal.Imitation.v1")
def make_imitation(
    knowledge: str | None,
    teacher: str | None,
    scheme: str,
    templates: str = "fine",
    loss: str = "c-mse",
    alpha: float = 1.0,
    beta: float = 1000.0,
    some_pairs: bool = False,
) -> Imitation | None:
    """For a `temprel`'s block in `[initialize]`, so that a trained student needs no teacher.

    `loss = "none"` trains the plain classifier. With `some_pairs`, a pair that the teacher has not
    read learns from its label alone, where it would be refused.
    """
    if loss == "none":
        return None
    if loss not in LOSSES:
        raise TemporalError(f"'{loss}' is no loss. Set loss to 'c-mse', 'mse' or 'none'.")
    find = partial(_find_knowledge, knowledge, teacher, find_templates(templates, scheme))
    return Imitation(find, loss, alpha, beta, some_pairs)
