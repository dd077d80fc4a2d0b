"""A small classifier on any encoder's token states, with the entity, place and verb marked."""

from collections.abc import Sequence
from functools import partial

import torch
from spacy.util import registry
from torch import Tensor, nn

from ...heads.model import Tok2Vec, head_model
from ...heads.recurrent import BiLSTM, gather_rows, similar_lengths
from .items import N_CUE_BUCKETS, Item


class _Reader(nn.Module):
    def __init__(self, width: int, n_outputs: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Sequential(
            nn.Linear(width, hidden_width), nn.LayerNorm(hidden_width), nn.Dropout(dropout)
        )
        self.marks = nn.Embedding(5, hidden_width)
        self.context = BiLSTM(hidden_width, dropout)
        self.cues = nn.EmbeddingBag(N_CUE_BUCKETS, 32, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.2)
        self.output = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(5 * hidden_width + 32, hidden_width),
            nn.GELU(),
            nn.Dropout(dropout),
            nn.Linear(hidden_width, n_outputs),
        )

    def forward(self, states: Tensor, items: Sequence[Item]) -> Tensor:
        tensor = partial(torch.tensor, device=states.device)
        projected = self.project(states)
        order: list[int] = []
        summaries = []
        for group in similar_lengths([len(item.words) for item in items]):
            chosen = [items[index] for index in group]
            rows, lengths = gather_rows(projected, [item.words for item in chosen])
            marks = nn.utils.rnn.pad_sequence([tensor(i.marks) for i in chosen], batch_first=True)
            rows = self.context(rows + self.marks(marks), lengths)
            owners = tensor(range(len(chosen)))[:, None]
            focus = rows[owners, tensor([item.focus for item in chosen])].flatten(start_dim=1)
            is_padding = tensor(range(rows.shape[1])) >= lengths[:, None]
            pooled = rows.masked_fill(is_padding[..., None], -torch.inf).amax(dim=1)
            cues = self.cues(tensor([item.cues for item in chosen]))
            summaries.append(torch.cat([focus, pooled, cues], dim=1))
            order += group
        return self.output(torch.cat(summaries)[tensor(order).argsort()])


class SpatialNetwork(nn.Module):
    """A few small readers, trained side by side. With so few labels, their mean beats any one."""

    def __init__(
        self, width: int, n_outputs: int, hidden_width: int, n_readers: int, dropout: float
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.readers = nn.ModuleList(
            _Reader(width, n_outputs, hidden_width, dropout) for _ in range(n_readers)
        )

    def forward(self, states: Tensor, items: Sequence[Item]) -> Tensor:
        """Return (n_readers, n_items, n_outputs)."""
        used = sorted({word for item in items for word in item.words})
        row_of = {word: row for row, word in enumerate(used)}
        items = [item._replace(words=[row_of[word] for word in item.words]) for item in items]
        inputs = self.dropout(states[used].to(next(self.parameters())))
        return torch.stack([reader(inputs, items) for reader in self.readers])


@registry.architectures("spacy_temporal.SpatialClassifier.v1")
def build_spatial_classifier(
    tok2vec: Tok2Vec, hidden_width: int = 96, n_readers: int = 4, dropout: float = 0.25
) -> Tok2Vec:
    build = partial(SpatialNetwork, hidden_width=hidden_width, n_readers=n_readers, dropout=dropout)
    return head_model("spatial-classifier", tok2vec, build)
