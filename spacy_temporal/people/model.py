"""The network that says what a mention is, and which entity it means."""

from functools import partial
from typing import NamedTuple

import torch
from spacy.util import registry
from torch import Tensor, nn

from ..heads.model import Tok2Vec, head_model
from .features import MENTION_SIZES, PAIR_SIZES, offsets

N_KINDS = 4  # No one, and the three kinds of entity.
_LIMIT = 2.0  # A few of RoBERTa's dimensions are huge, and would drown the rest.
_N_SLICES = 12  # The states are compared in this many slices.


class Encoded(NamedTuple):
    """A row for each mention, and a last row of zeros for the mention that an entity lacks."""

    query: Tensor
    key: Tensor
    own: Tensor  # What it adds to a pair's hidden layer: as the mention, the last and the anchor.
    unit: Tensor


def _one_hot(values: Tensor, sizes: tuple[int, ...], like: Tensor) -> Tensor:
    columns = values + values.new_tensor(offsets(sizes))
    return like.new_zeros(len(values), sum(sizes)).scatter_(1, columns, 1.0)


class _Dropout(nn.Dropout):
    """Draws eight units' lots from each random number. Torch's own took most of a step's time."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training:
            return inputs
        lots = inputs.new_empty(inputs.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        is_kept = lots.view(torch.uint8)[: inputs.numel()].view(inputs.shape) >= int(256 * self.p)
        return inputs * is_kept / (1 - self.p)


class EntityRanker(nn.Module):
    def __init__(
        self, width: int, n_labels: int, hidden_width: int, pair_width: int, dropout: float
    ) -> None:
        super().__init__()
        self.dropout, self.n_slices = (
            _Dropout(dropout),
            _N_SLICES if width % _N_SLICES == 0 else 1,
        )
        n_own = sum(MENTION_SIZES)
        self.read = nn.Linear(width + n_own, hidden_width)
        self.classify = nn.Linear(hidden_width, N_KINDS + 1)  # The last is the gender.
        self.project = nn.Linear(width, 2 * pair_width)
        self.from_hidden = nn.Linear(hidden_width, 2 * pair_width)
        self.describe = nn.Linear(n_own + N_KINDS + 1 + pair_width // 4, 3 * hidden_width)
        self.narrow = nn.Linear(hidden_width, pair_width // 4)
        self.compare = nn.Linear(2 * (pair_width + self.n_slices) + sum(PAIR_SIZES), hidden_width)
        self.score = nn.Sequential(
            nn.GELU(),
            nn.Linear(hidden_width, hidden_width // 2),
            nn.GELU(),
            nn.Linear(hidden_width // 2, 1),
        )

    def gather(self, states: Tensor, tokens: Tensor) -> Tensor:
        """Average the states of the two tokens that stand for each mention."""
        first, last = (states[column].to(self.read.weight) for column in tokens.T)
        return ((first + last) / 2).clamp_(-_LIMIT, _LIMIT)

    def _hidden(self, vectors: Tensor, features: Tensor) -> Tensor:
        inputs = [self.dropout(vectors), _one_hot(features, MENTION_SIZES, vectors)]
        return nn.functional.gelu(self.read(torch.cat(inputs, dim=1)))

    def kinds(self, vectors: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Return each mention's hidden layer, and its logits for the kinds and for "she"."""
        hidden = self._hidden(vectors, features)
        return hidden, self.classify(hidden)

    def encode(self, vectors: Tensor, features: Tensor, hidden: Tensor) -> Encoded:
        logits = self.classify(hidden).detach()
        beliefs = [logits[:, :N_KINDS].softmax(dim=1), logits[:, N_KINDS:].tanh()]
        own = [
            _one_hot(features, MENTION_SIZES, vectors),
            *beliefs,
            self.narrow(self.dropout(hidden)),
        ]
        query, key = (self.project(self.dropout(vectors)) + self.from_hidden(hidden)).chunk(
            2, dim=1
        )
        unit = nn.functional.normalize(vectors.detach().unflatten(1, (self.n_slices, -1)), dim=2)
        parts = query, key, self.describe(torch.cat(own, dim=1)), unit
        return Encoded(*(torch.cat([part, part.new_zeros(1, *part.shape[1:])]) for part in parts))

    def forward(self, encoded: Encoded, rows: Tensor, features: Tensor) -> Tensor:
        """Score pairs. `rows` has each one's mention, and its entity's last mention and anchor."""
        rows = rows % len(encoded.key)
        asking, ask_at = rows[:, 0].unique(return_inverse=True)
        known, known_at = rows[:, 1:].unique(return_inverse=True)
        cosines = torch.einsum("asw,ksw->aks", encoded.unit[asking], encoded.unit[known])
        query = encoded.query.index_select(0, rows[:, 0])
        keys = encoded.key.index_select(0, rows[:, 1:].flatten()).unflatten(0, (-1, 2))
        inputs = [
            self.dropout((query[:, None] * keys).flatten(1)),
            4 * (cosines[ask_at[:, None], known_at].flatten(1) - 0.5),
            _one_hot(features, PAIR_SIZES, query),
        ]
        hidden = self.compare(torch.cat(inputs, dim=1))
        for own, column in zip(encoded.own.chunk(3, dim=1), rows.T, strict=True):
            hidden = hidden + own.index_select(0, column)
        return self.score(hidden)[:, 0]


@registry.architectures("spacy_temporal.EntityRanker.v1")
def build_entity_ranker(
    tok2vec: Tok2Vec, hidden_width: int = 96, pair_width: int = 48, dropout: float = 0.25
) -> Tok2Vec:
    build = partial(EntityRanker, hidden_width=hidden_width, pair_width=pair_width, dropout=dropout)
    return head_model("entity-ranker", tok2vec, build)
