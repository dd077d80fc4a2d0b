"""Score how much each event matters, and whether two events are one happening."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch
from spacy.tokens import Doc, Span
from spacy.util import registry
from torch import Tensor, nn

from ...heads.cues import bucket_cues, index_tensor
from ...heads.model import Tok2Vec, head_model
from ...heads.parts import map_rows
from .cues import Cues, Pair, describe_events, find_pairs

_N_BUCKETS = 8192
_CUE_WIDTH = 16
_AT_ONCE = 256


class Question(NamedTuple):
    """A Doc's events as the network takes them. It depends on no weight."""

    words: Tensor
    cues: Tensor
    pairs: Tensor  # (n_pairs, 2), indexes of events.
    pair_cues: Tensor


def _event_cues(cues: Cues) -> tuple[int, ...]:
    crossed = (cues.dep, cues.tag), (cues.status, cues.time), (cues.has_place, cues.follower)
    return bucket_cues((*cues[:-1], *crossed), _N_BUCKETS)


def _pair_cues(pair: Pair) -> tuple[int, ...]:
    crossed = (
        (pair.same_stem, pair.n_shared, pair.n_unshared),
        (pair.same_stem, pair.tags[0][:1], pair.tags[1][:1]),
        (pair.link, pair.governor),
    )
    return bucket_cues((*pair[2:], *crossed), _N_BUCKETS, 100)


def ask(doc: Doc, events: list[Span]) -> Question:
    cues = describe_events(doc, events)
    pairs = find_pairs(doc, events, cues)
    return Question(
        index_tensor([event.root.i for event in events]),
        index_tensor(list(map(_event_cues, cues))),
        index_tensor([pair[:2] for pair in pairs]).reshape(-1, 2),
        index_tensor(list(map(_pair_cues, pairs))),
    )


def _layers(width: int, hidden_width: int, dropout: float) -> nn.Module:
    return nn.Sequential(
        nn.Dropout(dropout), nn.Linear(width, hidden_width), nn.GELU(), nn.Linear(hidden_width, 1)
    )


class EntryNetwork(nn.Module):
    def __init__(self, width: int, n_labels: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width, elementwise_affine=False)
        self.dropout = nn.Dropout(dropout)
        self.project = nn.Linear(width, 2 * hidden_width)
        self.scale = min(1.0, 16 / width**0.5)  # Wide states would else learn too fast.
        self.cues = nn.EmbeddingBag(_N_BUCKETS, _CUE_WIDTH, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.03)
        self.matters = _layers(hidden_width + _CUE_WIDTH, hidden_width, dropout / 2)
        self.joins = _layers(3 * hidden_width + _CUE_WIDTH + 1, hidden_width, dropout / 2)

    def forward(
        self, states: Tensor, question: Question, n_events: Sequence[int] = ()
    ) -> tuple[Tensor, Tensor]:
        """Return a logit for each event, and one for each pair. `n_events` parts joined Docs."""
        like = self.project.weight
        words, cues, pairs, pair_cues = (each.to(like.device) for each in question)
        read = map_rows(lambda own: self.norm(states[own].to(like)), words.to(states.device))
        projected = map_rows(lambda own: self.project(self.dropout(own) * self.scale), read).tanh()
        own, shared = projected.chunk(2, dim=1)
        matters = self.matters(torch.cat([own, self.cues(cues)], dim=1))[:, 0]
        # In place, since a book's is large. The projection has kept a copy of its own.
        unit = read.detach()
        for rows in unit.split_with_sizes(n_events or [len(unit)]):
            rows.sub_(rows.mean(dim=0))
        unit /= unit.norm(dim=1, keepdim=True).clamp_min(1e-12)
        joins = matters.new_empty(len(pairs))  # Kept apart, they would pin the heap's gaps.
        for start in range(0, len(pairs), _AT_ONCE):
            a, b = pairs[start : start + _AT_ONCE].T
            first, second = shared.index_select(0, a), shared.index_select(0, b)
            products = unit.index_select(0, a) * unit.index_select(0, b)
            likeness = 4 * products.sum(dim=1, keepdim=True)
            described = self.cues(pair_cues[start : start + _AT_ONCE])
            parts = [first, second, first * second, likeness, described]
            joins[start : start + _AT_ONCE] = self.joins(torch.cat(parts, dim=1))[:, 0]
        return matters, joins


@registry.architectures("spacy_temporal.EntryScorer.v1")
def build_entry_scorer(tok2vec: Tok2Vec, hidden_width: int = 48, dropout: float = 0.4) -> Tok2Vec:
    build = partial(EntryNetwork, hidden_width=hidden_width, dropout=dropout)
    return head_model("entry-scorer", tok2vec, build)
