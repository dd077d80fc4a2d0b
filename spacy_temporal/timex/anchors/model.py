"""Score a time's possible values from cues alone, so that the model suits any encoder."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import torch
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn

from ...heads.model import Tok2Vec, head_model
from ..cues import hashed
from .candidates import Question

_N_BUCKETS = 4096


class Bags(NamedTuple):
    """Every option of some questions, as hashed cues."""

    cues: Tensor
    offsets: Tensor
    question: Tensor  # For each option.
    place: Tensor  # Among its question's options.


def as_bags(questions: list[Question]) -> Bags:
    rows = [
        (hashed([*question.cues, *cues], _N_BUCKETS), number, place)
        for number, question in enumerate(questions)
        for place, cues in enumerate(question.options.values())
    ]
    bags, numbers, places = zip(*rows, strict=True)
    offsets = [0, *accumulate(map(len, bags[:-1]))]
    return Bags(
        *map(torch.tensor, ([cue for bag in bags for cue in bag], offsets, numbers, places))
    )


class AnchorNetwork(nn.Module):
    def __init__(self, width: int, n_labels: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.cues = nn.EmbeddingBag(_N_BUCKETS, hidden_width, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.03)
        self.cue_dropout = nn.Dropout(dropout)
        self.output = nn.Sequential(nn.GELU(), nn.Dropout(dropout), nn.Linear(hidden_width, 1))

    def forward(self, bags: Bags) -> Tensor:
        """Return (n_questions, n_options). An option that a question lacks is impossible."""
        cues, offsets, question, place = (each.to(self.cues.weight.device) for each in bags)
        weights = self.cue_dropout(self.cues.weight.new_ones(len(cues))) if self.training else None
        scores = self.output(self.cues(cues, offsets, weights))[:, 0]
        logits = scores.new_full((int(question[-1]) + 1, int(place.max()) + 1), -1e4)
        logits[question, place] = scores
        return logits


def _no_states(model: Tok2Vec, docs: list[Doc], is_train: bool) -> tuple[Any, Callable[..., Any]]:
    return [model.ops.alloc2f(len(doc), 1) for doc in docs], lambda gradients: []


@registry.architectures("spacy_temporal.TimeAnchors.v1")
def build_time_anchors(hidden_width: int = 32, dropout: float = 0.3) -> Tok2Vec:
    build = partial(AnchorNetwork, hidden_width=hidden_width, dropout=dropout)
    return head_model("time-anchors", Model("no-states", _no_states), build)
