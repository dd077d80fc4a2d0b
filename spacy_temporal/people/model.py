"""The network that says what a mention is, and which entity it means."""

from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple

import torch
from spacy.util import registry
from torch import Tensor, nn

from ..heads.model import Tok2Vec, head_model
from ..heads.parts import Dropout, Standardiser
from .features import ENTITY_SIZES, MENTION_SIZES
from .questions import LINK_SIZES, Batch

N_KINDS = 4  # No one, and the three kinds of entity.
_N_SLICES = 24  # The states are compared in this many slices.
MAX_LOGIT, COSINE_WEIGHT = 20.0, 3


class Encoded(NamedTuple):
    """A row for each mention."""

    asking: Tensor  # Its query, and what it adds to a link's and to an entity's hidden layer.
    known: Tensor  # Its key, and what it adds to a link's hidden layer.
    unit: Tensor


@cache
def _offsets(sizes: tuple[int, ...], device: torch.device) -> Tensor:
    return torch.tensor([0, *accumulate(sizes[:-1])], device=device)


def _one_hot(values: Tensor, sizes: tuple[int, ...], like: Tensor) -> Tensor:
    columns = values + _offsets(sizes, values.device)
    return like.new_zeros(values.shape[0], sum(sizes)).scatter_(1, columns, 1.0)


class EntityRanker(nn.Module):
    def __init__(
        self, width: int, n_labels: int, hidden_width: int, pair_width: int, dropout: float
    ) -> None:
        super().__init__()
        self.dropout, self.standardise = Dropout(dropout), Standardiser(width)
        self.n_slices = _N_SLICES if width % _N_SLICES == 0 else 1
        self.widths = [pair_width, hidden_width, hidden_width]
        n_own = sum(MENTION_SIZES)
        self.read = nn.Linear(width, hidden_width)
        self.read_own = nn.Linear(n_own, hidden_width)
        self.deepen = nn.Linear(hidden_width, hidden_width)
        self.classify = nn.Linear(hidden_width, N_KINDS + 1)  # The last is the gender.
        self.project = nn.Linear(width, 2 * pair_width)
        self.from_hidden = nn.Linear(hidden_width, 2 * pair_width)
        self.narrow = nn.Linear(hidden_width, pair_width // 2)
        self.describe = nn.Linear(n_own + N_KINDS + 1 + pair_width // 2, 3 * hidden_width)
        self.compare = nn.Linear(pair_width + self.n_slices + sum(LINK_SIZES), hidden_width)
        self.weigh = nn.Linear(hidden_width, 1)
        self.judge = nn.Linear(hidden_width + 1 + sum(ENTITY_SIZES), hidden_width)
        self.score = nn.Linear(hidden_width, 1)

    def gather(self, states: Tensor, tokens: Tensor) -> Tensor:
        """Average the states of the two tokens that stand for each mention."""
        first, last = (states.index_select(0, column).to(self.read.weight) for column in tokens.T)
        return self.standardise(first.lerp_(last, 0.5))

    def kinds(self, vectors: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Return each mention's hidden layer, and its logits for the kinds and for "she"."""
        own = self.read_own(_one_hot(features, MENTION_SIZES, vectors))
        hidden = nn.functional.silu(self.read(self.dropout(vectors)) / 4 + own)
        hidden = hidden + nn.functional.silu(self.deepen(self.dropout(hidden)))
        return hidden, self.classify(hidden)

    def encode(self, vectors: Tensor, features: Tensor, hidden: Tensor) -> Encoded:
        logits = self.classify(hidden).detach()
        own = [
            _one_hot(features, MENTION_SIZES, vectors),
            logits[:, :N_KINDS].softmax(dim=1),
            logits[:, N_KINDS:].tanh(),
            self.narrow(self.dropout(hidden)),
        ]
        projected = self.project(self.dropout(vectors)) / 4 + self.from_hidden(hidden)
        query, key = projected.chunk(2, dim=1)
        *as_asking, as_known = self.describe(torch.cat(own, dim=1)).chunk(3, dim=1)
        unit = nn.functional.normalize(vectors.detach().unflatten(1, (self.n_slices, -1)), dim=2)
        return Encoded(torch.cat([query, *as_asking], 1), torch.cat([key, as_known], 1), unit)

    def _cosines(self, unit: Tensor, asking: Tensor, known: Tensor) -> Tensor:
        if not self.training:
            return unit.index_select(0, known).mul_(unit.index_select(0, asking)).sum(dim=2)
        return torch.einsum("asw,ksw->sak", unit, unit)[:, asking, known].T

    def forward(self, encoded: Encoded, batch: Batch) -> Tensor:
        """Score each question, from its own features and from the links that it has."""
        own = encoded.asking.index_select(0, batch.mentions)
        query, as_asking, for_entity = own.split(self.widths, dim=1)
        owners = batch.owners
        key, as_known = encoded.known.index_select(0, batch.known).split(self.widths[:2], dim=1)
        pooled = query.new_zeros(len(query), self.widths[1] + 1)
        if len(owners):
            inputs = [
                self.dropout(query.index_select(0, owners) * key),
                COSINE_WEIGHT
                * self._cosines(encoded.unit, batch.mentions.index_select(0, owners), batch.known),
                _one_hot(batch.link_features, LINK_SIZES, query),
            ]
            hidden = self.compare(torch.cat(inputs, dim=1)) + as_asking.index_select(0, owners)
            hidden = nn.functional.silu(hidden + as_known)
            weights = self.weigh(hidden).clamp(max=MAX_LOGIT).exp()
            pooled = pooled.index_add(0, owners, torch.cat([weights * hidden, weights], dim=1))
        total = 1 + pooled[:, -1:]
        inputs = [pooled[:, :-1] / total, total.log(), _one_hot(batch.features, ENTITY_SIZES, own)]
        hidden = nn.functional.silu(self.judge(torch.cat(inputs, dim=1)) + for_entity)
        return (self.score(hidden) + inputs[1])[:, 0]


@registry.architectures("spacy_temporal.EntityRanker.v1")
def build_entity_ranker(
    tok2vec: Tok2Vec, hidden_width: int = 96, pair_width: int = 64, dropout: float = 0.25
) -> Tok2Vec:
    build = partial(EntityRanker, hidden_width=hidden_width, pair_width=pair_width, dropout=dropout)
    return head_model("entity-ranker", tok2vec, build)
