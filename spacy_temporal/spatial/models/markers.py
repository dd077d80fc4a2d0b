"""A classifier that runs the encoder's upper layers again, with small adapters of its own.

Each pair adds three marker tokens to its sentence. They see the sentence and each other, and
nothing sees them, so one pass serves all of a sentence's pairs (as in Zhong and Chen 2021).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import torch
from spacy.util import registry
from torch import Tensor, nn

from ...encoder.adapters import base_linear, set_merged
from ...encoder.int8 import Int8Transformer
from ...encoder.layer import run_layer
from ...errors import TemporalError
from ...heads.model import Tok2Vec, head_model
from .items import N_CUE_BUCKETS, Item

_N_MARKERS = 3  # The entity, the place and the verb.
_ROW_TOKENS = 256
_PAIRS_IN_A_ROW = 32


class _Update(nn.Module):
    """A low-rank update to a linear layer that belongs to the encoder."""

    def __init__(self, n_inputs: int, n_outputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.empty(rank, n_inputs).uniform_(-1, 1) * n_inputs**-0.5)
        self.up = nn.Parameter(torch.zeros(n_outputs, rank))

    def forward(self, layer: Any, inputs: Tensor, int8: Int8Transformer | None) -> Tensor:
        base: Any = base_linear(layer)
        if int8:
            outputs = int8.copy_of(layer)(inputs)
        else:
            outputs = nn.functional.linear(inputs, base.weight.detach(), base.bias.detach())
        return outputs.addmm_(inputs @ self.down.T, self.up.T, alpha=2)


class _Layer(nn.Module):
    """Our own updates to a BERT layer whose weights are borrowed."""

    def __init__(self, width: int, inner_width: int, rank: int, dropout: float) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (_Update(width, width, rank) for _ in range(4))
        self.widen, self.narrow = (
            _Update(width, inner_width, rank),
            _Update(inner_width, width, rank),
        )
        self.dropout = nn.Dropout(dropout)

    def forward(
        self, layer: Any, context: Tensor, mask: Tensor, int8: Int8Transformer | None
    ) -> Tensor:
        """Return new states for the last rows of `context`, one for each row of `mask`."""
        return run_layer(
            layer,
            context,
            lambda name, linear, inputs: getattr(self, name)(linear, inputs, int8),
            partial(nn.functional.scaled_dot_product_attention, attn_mask=mask),
            len(mask),
            self.dropout,
        )


def _rows(items: Sequence[Item]) -> Iterator[list[list[int]]]:
    """Group the items' indexes by sentence, and the sentences into rows."""
    by_sentence = defaultdict(list)
    for index, item in enumerate(items):
        by_sentence[item.words[0], item.words[-1]].append(index)
    row: list[list[int]] = []
    n_tokens = 0
    for indexes in by_sentence.values():
        for start in range(0, len(indexes), _PAIRS_IN_A_ROW):
            row.append(indexes[start : start + _PAIRS_IN_A_ROW])
            n_tokens += len(items[indexes[0]].words) + _N_MARKERS * len(row[-1])
            if n_tokens >= _ROW_TOKENS:
                yield row
                row, n_tokens = [], 0
    if row:
        yield row


class MarkerNetwork(nn.Module):
    def __init__(
        self, width: int, n_outputs: int, n_layers: int, inner_width: int, rank: int, dropout: float
    ) -> None:
        super().__init__()
        self.markers = nn.Parameter(torch.randn(_N_MARKERS, width) * 0.1)
        self.cues = nn.EmbeddingBag(N_CUE_BUCKETS, 32, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.2)
        self.cue_input = nn.Linear(32, width, bias=False)
        nn.init.normal_(self.cue_input.weight, std=0.01)
        self.layers = nn.ModuleList(
            _Layer(width, inner_width or 4 * width, rank, dropout) for _ in range(n_layers)
        )
        self.output = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(_N_MARKERS * width + 32, 128),
            nn.GELU(),
            nn.Linear(128, n_outputs),
        )
        self._borrowed: tuple[str, Any, Tensor] | None = None

    def borrow(self, encoder: Any) -> None:
        """Take the encoder's upper layers, and the states that its `<s>` and `</s>` have there."""
        if self._borrowed and self._borrowed[0] == encoder.digest:
            return
        network, n_layers = encoder.network, len(self.layers)
        if network.training:
            raise TemporalError(
                "SpatialMarkers needs a frozen encoder, in `frozen_components`. To tune the "
                "encoder too, use spacy_temporal.SpatialClassifier.v1."
            )
        set_merged(network, True)
        with torch.no_grad():
            ids = network.bracketed(" It was so.")[None]
            hidden = network.hidden_states(input_ids=ids)
        if network.int8:
            network.shelve_weights()
        # Attention heads rest on these two when they have nothing to look at.
        self._borrowed = encoder.digest, network, hidden[-n_layers - 1][0, [0, -1]]

    def _read_row(self, states: Tensor, groups: list[list[Item]], cues: Tensor) -> Tensor:
        assert self._borrowed
        _, network, brackets = self._borrowed
        layers = network.transformer.encoder.layer[-len(self.layers) :]
        int8 = None if self.training else network.int8  # Rounding passes no gradient.
        if int8 is None:
            set_merged(layers, True)
        items = [(number, item) for number, group in enumerate(groups) for item in group]
        words = [word for group in groups for word in group[0].words]
        heads = [item.words[at] for _, item in items for at in item.focus[:_N_MARKERS]]
        markers = states[heads].to(cues).unflatten(0, (-1, _N_MARKERS)) + self.markers
        markers = markers + self.cue_input(cues)[:, None]
        hidden = torch.cat(
            [brackets.repeat(len(groups), 1), states[words].to(cues), markers.flatten(0, 1)]
        )
        owners = [(number, -1) for number in range(len(groups)) for _ in brackets]
        owners += ((number, -1) for number, group in enumerate(groups) for _ in group[0].words)
        owners += ((number, n) for n, (number, _) in enumerate(items) for _ in range(_N_MARKERS))
        sentence, pair = torch.tensor(owners, device=self.markers.device).T
        mask = (sentence[:, None] == sentence) & ((pair < 0) | (pair[:, None] == pair))
        masks = [mask] * (len(layers) - 1) + [mask[-len(heads) :]]  # Only the markers are read.
        for own, layer, rows in zip(self.layers, layers, masks, strict=True):
            hidden = own(layer, hidden, rows, int8)
        return hidden.reshape(len(items), -1)

    def forward(self, states: Tensor, items: Sequence[Item]) -> Tensor:
        """Return (1, n_items, n_outputs)."""
        cues = self.cues(torch.tensor([item.cues for item in items], device=self.markers.device))
        order: list[int] = []
        summaries = []
        for row in _rows(items):
            indexes = [index for group in row for index in group]
            groups = [[items[index] for index in group] for group in row]
            summaries.append(self._read_row(states, groups, cues[indexes]))
            order += indexes
        summary = torch.cat(summaries)[torch.tensor(order, device=self.markers.device).argsort()]
        return self.output(torch.cat([summary, cues], dim=1))[None]


@registry.architectures("spacy_temporal.SpatialMarkers.v1")
def build_spatial_markers(
    tok2vec: Tok2Vec, n_layers: int, inner_width: int = 0, rank: int = 8, dropout: float = 0.1
) -> Tok2Vec:
    """`tok2vec` must listen to layer `-n_layers - 1`. `inner_width` is by default 4 widths."""
    build = partial(
        MarkerNetwork, n_layers=n_layers, inner_width=inner_width, rank=rank, dropout=dropout
    )
    return head_model("spatial-markers", tok2vec, build)
