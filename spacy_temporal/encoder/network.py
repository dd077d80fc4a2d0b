"""The transformer as a torch module: wordpieces in, one state for each token out."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from ..errors import TemporalError
from .adapters import add_adapters
from .base_model import find_base_model, load_base_model
from .windows import Pieces, plan_windows


class EncoderNetwork(nn.Module):
    def __init__(
        self,
        *,
        name: str,
        revision: str | None,
        layers: Sequence[int],
        window_pieces: int,
        adapter_rank: int,
        adapter_alpha: float,
    ) -> None:
        super().__init__()
        self.transformer: Any
        self.base_folder = find_base_model(name, revision)
        self.transformer, tokenizer = load_base_model(self.base_folder)
        self.tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.brackets = tokenizer.cls_token_id, tokenizer.sep_token_id
        config = self.transformer.config
        if not all(-config.num_hidden_layers <= n <= config.num_hidden_layers for n in layers):
            raise TemporalError(
                f"{name} has {config.num_hidden_layers} layers, so layers = {list(layers)} cannot "
                "be kept. Choose layers that it has, such as [-1] for the last."
            )
        self.layers = list(layers)
        self.width: int = config.hidden_size
        self.window_pieces = window_pieces
        # RoBERTa counts positions from its padding index, BERT from zero.
        self.first_position: int = getattr(self.transformer.embeddings, "padding_idx", -1) + 1
        self.row_pieces: int = config.max_position_embeddings - self.first_position
        self.base_digest = self._sample_digest() if adapter_rank else ""
        if adapter_rank:
            add_adapters(self.transformer, adapter_rank, adapter_alpha)

    def _sample_digest(self) -> str:
        """Tell base models apart by the first numbers of each weight, which is quick."""
        digest = hashlib.sha256()
        for _, weight in sorted(self.transformer.named_parameters()):
            digest.update(weight.detach().flatten()[:64].numpy().tobytes())
        return digest.hexdigest()

    def forward(self, docs: Sequence[tuple[Pieces, int]]) -> list[Tensor]:
        """Return (n_tokens, n_layers, width) for each Doc's pieces and token count.

        A token's state is the mean over its pieces and the windows that hold them.
        """
        device = self.transformer.device
        ids: list[int] = []
        windows: list[range] = []
        for pieces, _ in docs:
            planned = plan_windows(
                pieces.sentence_starts, len(pieces.ids), self.window_pieces, self.row_pieces - 2
            )
            windows += [range(len(ids) + start, len(ids) + end) for start, end in planned]
            ids += pieces.ids
        totals = torch.zeros(len(ids), len(self.layers), self.width, device=device)
        counts = torch.zeros(len(ids), 1, 1, device=device)
        for row in self._pack(windows):
            covered = torch.tensor([index for window in row for index in window], device=device)
            totals.index_add_(0, covered, self._encode([ids[w.start : w.stop] for w in row]))
            counts.index_add_(0, covered, torch.ones(len(covered), 1, 1, device=device))
        by_doc = (totals / counts).split([len(pieces.ids) for pieces, _ in docs])
        return [
            _pool_tokens(states, pieces, n_tokens)
            for states, (pieces, n_tokens) in zip(by_doc, docs, strict=True)
        ]

    @torch.no_grad()
    def encode_long(self, pieces: Pieces, n_tokens: int) -> Tensor:
        """Do what `forward` does for one Doc, holding only its result, in half precision."""
        planned = plan_windows(
            pieces.sentence_starts, len(pieces.ids), self.window_pieces, self.row_pieces - 2
        )
        windows = [range(*window) for window in planned]
        n_windows = torch.bincount(
            torch.tensor([index for w in windows for index in w], dtype=torch.long)
        )
        tokens, owned = torch.as_tensor(pieces.tokens), torch.as_tensor(pieces.pieces)
        shares = 1 / (n_windows[owned] * torch.bincount(tokens)[tokens])
        result = torch.zeros(n_tokens, len(self.layers), self.width, dtype=torch.half)
        for row in self._pack(windows):
            encoded = self._encode([pieces.ids[w.start : w.stop] for w in row]).cpu()
            for window, states in zip(row, encoded.split(list(map(len, row))), strict=True):
                own = slice(*pieces.pieces.searchsorted([window.start, window.stop]))
                weighted = states[owned[own] - window.start] * shares[own, None, None]
                result.index_add_(0, tokens[own], weighted.half())
        return result

    def _pack(self, windows: list[range]) -> Iterator[list[range]]:
        """Group windows into rows. Side by side in one row, they need no padding."""
        row: list[range] = []
        for window in windows:
            if sum(len(member) + 2 for member in (*row, window)) > self.row_pieces:
                yield row
                row = []
            row.append(window)
        if row:
            yield row

    def _encode(self, windows: list[list[int]]) -> Tensor:
        opening, closing = self.brackets
        columns = [
            (piece, position, owner, 0 < position <= len(window))
            for owner, window in enumerate(windows)
            for position, piece in enumerate([opening, *window, closing])
        ]
        ids, positions, owners, is_text = torch.tensor(columns, device=self.transformer.device).T
        hidden = self.transformer(
            input_ids=ids[None],
            position_ids=positions[None] + self.first_position,
            token_type_ids=torch.zeros_like(ids)[None],
            attention_mask=(owners[:, None] == owners[None, :])[None, None],
            output_hidden_states=True,
        ).hidden_states
        return torch.stack([hidden[layer][0] for layer in self.layers], dim=1)[is_text.bool()]


def _pool_tokens(piece_states: Tensor, pieces: Pieces, n_tokens: int) -> Tensor:
    tokens = torch.as_tensor(pieces.tokens, device=piece_states.device)
    totals = piece_states.new_zeros(n_tokens, *piece_states.shape[1:])
    totals.index_add_(0, tokens, piece_states[pieces.pieces])
    return totals / torch.bincount(tokens, minlength=n_tokens).clamp(min=1)[:, None, None]
