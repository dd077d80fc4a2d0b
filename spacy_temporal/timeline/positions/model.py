"""Give each event a position, such that two events' difference is the logit of their order."""

from collections.abc import Sequence
from functools import partial

import torch
from spacy.util import registry
from torch import Tensor, nn

from ...heads.model import Tok2Vec, head_model
from ...heads.parts import map_rows
from ...heads.recurrent import read_runs
from .cues import N_BUCKETS, N_NUMBERS, Question

_N_ROUNDS = 3


def _mean_by(groups: Tensor, values: Tensor) -> Tensor:
    """Give each value the mean of its group."""
    sums = torch.zeros_like(values).index_add(0, groups, values)
    sizes = torch.zeros_like(values).index_add(0, groups, torch.ones_like(values))
    return sums[groups] / sizes[groups]


class PositionNetwork(nn.Module):
    """A position is the story's clock, which each event moves on, and the event's own offset."""

    def __init__(self, width: int, n_labels: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width, elementwise_affine=False)
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(width, hidden_width)
        self.scale = min(1.0, 16 / width**0.5)
        self.cues = nn.EmbeddingBag(N_BUCKETS, hidden_width, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.03)
        self.numbers = nn.Linear(N_NUMBERS, hidden_width)
        self.context = nn.GRU(hidden_width, hidden_width // 2, bidirectional=True)
        self.output = nn.Linear(hidden_width, 4)

    def forward(self, states: Tensor, question: Question, n_events: Sequence[int] = ()) -> Tensor:
        """`n_events` parts joined Docs."""
        like = self.project.weight
        words, cues, numbers, namesakes, links, scores = (q.to(like.device) for q in question)

        def read(own: Tensor) -> Tensor:
            return self.project(self.dropout(self.norm(states[own].to(like))) * self.scale)

        hidden = map_rows(read, words.to(states.device))
        hidden = (hidden + self.cues(cues) + self.numbers(numbers.to(like))).tanh()
        # A flashback runs over several events.
        hidden = hidden + read_runs(self.context, hidden, n_events)
        offset, step, pooling, yielding = self.output(hidden).T
        # Mentions of one word are often one event.
        offset = torch.lerp(offset, _mean_by(namesakes, offset), pooling.sigmoid())
        steps = (step - 3).sigmoid().split_with_sizes(n_events or [len(step)])
        positions = offset + torch.cat([each.cumsum(0) for each in steps])
        earlier, later = links.T
        n_links = torch.bincount(links.flatten(), minlength=len(words)) + 1
        for _ in range(_N_ROUNDS):
            # Each near relation pushes its two events apart, the harder the less they agree.
            push = scores.to(like) * (positions[earlier] - positions[later]).sigmoid()
            force = torch.zeros_like(offset).index_add(0, later, push).index_add(0, earlier, -push)
            positions = positions + 4 * yielding.sigmoid() * force / n_links
        return positions


@registry.architectures("spacy_temporal.EventPositions.v1")
def build_positions(tok2vec: Tok2Vec, hidden_width: int = 64, dropout: float = 0.4) -> Tok2Vec:
    build = partial(PositionNetwork, hidden_width=hidden_width, dropout=dropout)
    return head_model("event-positions", tok2vec, build)
