"""A light classifier that reads, for each pair, only the words that bear on it.

Pruning a sentence to the paths between the heads follows Zhang, Qi and Manning 2018.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy
import torch
from spacy.util import registry
from torch import Tensor, nn
from torch.nn.functional import embedding, pad

from ...heads.cues import index_tensor
from ...heads.model import Tok2Vec, head_model
from ...heads.parts import Dropout, Standardiser
from .scenes import N_SCENE_BUCKETS, N_TRAIT_BUCKETS, Scene

_CUE_WIDTH = 24
_N_FOCUS = 4


class _Batch(NamedTuple):
    """The scenes' words, laid end to end."""

    words: Tensor  # Rows of the states.
    traits: Tensor
    neighbours: Tensor  # The word before, the word after and the head. One past the end is none.
    owners: Tensor
    focus: Tensor
    cues: Tensor


def _join(scenes: Sequence[Scene], device: torch.device) -> _Batch:
    lengths = numpy.array([len(scene.words) for scene in scenes])
    owners = numpy.arange(len(scenes)).repeat(lengths)
    starts = lengths.cumsum() - lengths
    at = numpy.arange(len(owners)) - starts[owners]
    near = numpy.stack([at - 1, at + 1, [head for scene in scenes for head in scene.heads]], axis=1)
    is_there = (near >= 0) & (near < lengths[owners, None])
    parts = (
        [word for scene in scenes for word in scene.words],
        index_tensor([traits for scene in scenes for traits in scene.traits]),
        numpy.where(is_there, near + starts[owners, None], len(owners)),
        owners,
        numpy.array([scene.focus for scene in scenes]) + starts[:, None],
        index_tensor([scene.cues for scene in scenes]),
    )
    return _Batch(*(torch.from_numpy(numpy.asarray(part, "int64")).to(device) for part in parts))


class _Reader(nn.Module):
    """Each word looks at its neighbours, and then at the pair. The strongest findings are kept."""

    def __init__(self, width: int, n_outputs: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Linear(width, hidden_width), nn.LayerNorm(hidden_width))
        self.traits = nn.EmbeddingBag(N_TRAIT_BUCKETS, hidden_width, mode="sum")
        nn.init.normal_(self.traits.weight, std=0.3)
        self.cues = nn.EmbeddingBag(N_SCENE_BUCKETS, _CUE_WIDTH, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.05)
        self.context = nn.Sequential(nn.Linear(4 * hidden_width, hidden_width), nn.GELU())
        self.norm = nn.LayerNorm(hidden_width)
        self.pair = nn.Linear(_N_FOCUS * hidden_width + _CUE_WIDTH, 2 * hidden_width)
        self.findings = nn.Linear(hidden_width, hidden_width)
        self.pooled = nn.Linear(hidden_width, hidden_width)
        self.dropout = Dropout(dropout)
        self.output = nn.Sequential(nn.GELU(), self.dropout, nn.Linear(hidden_width, n_outputs))

    def forward(self, states: Tensor, batch: _Batch) -> Tensor:
        rows = embedding(batch.words, self.dropout(self.project(states)))
        rows = rows + self.traits(batch.traits)
        around = embedding(batch.neighbours, pad(rows, (0, 0, 0, 1))).flatten(1)
        rows = self.norm(rows + self.context(torch.cat([rows, around], dim=1)))
        kept = self.dropout(states.new_ones(batch.cues.shape))
        focus = self.dropout(embedding(batch.focus, rows).flatten(1))
        pair = torch.cat([focus, self.cues(batch.cues, per_sample_weights=kept)], dim=1)
        own, question = self.pair(pair).chunk(2, dim=1)
        found = self.findings(rows) + embedding(batch.owners, question)
        owners = batch.owners[:, None].expand_as(found)
        strongest = torch.zeros_like(own).scatter_reduce(0, owners, found, "amax")
        return self.output(own + self.pooled(self.dropout(strongest)))


class PrunedNetwork(nn.Module):
    """A few small readers, trained side by side. With so few labels, their mean beats any one."""

    def __init__(
        self, width: int, n_outputs: int, hidden_width: int, n_readers: int, dropout: float
    ) -> None:
        super().__init__()
        self.standardise = Standardiser(width)
        self.dropout = Dropout(dropout)
        self.readers = nn.ModuleList(
            _Reader(width, n_outputs, hidden_width, dropout) for _ in range(n_readers)
        )

    def forward(self, states: Tensor, scenes: Sequence[Scene]) -> Tensor:
        """Return (n_readers, n_scenes, n_outputs)."""
        batch = _join(scenes, states.device)
        used, words = batch.words.unique(return_inverse=True)
        inputs = self.dropout(self.standardise(states[used].to(self.standardise.mean)))
        return torch.stack([reader(inputs, batch._replace(words=words)) for reader in self.readers])


@registry.architectures("spacy_temporal.SpatialScenes.v1")
def build_spatial_scenes(
    tok2vec: Tok2Vec, hidden_width: int = 96, n_readers: int = 3, dropout: float = 0.3
) -> Tok2Vec:
    build = partial(PrunedNetwork, hidden_width=hidden_width, n_readers=n_readers, dropout=dropout)
    return head_model("spatial-scenes", tok2vec, build)
