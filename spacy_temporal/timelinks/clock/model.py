"""Score every window that a word's options can make: one's first day to another's last."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy
import torch
from spacy.util import registry
from torch import Tensor, nn

from ...heads.model import Tok2Vec, head_model
from ...heads.parts import Dropout, map_rows
from ...heads.recurrent import read_runs
from ...timex.cues import GAP_EDGES
from .features import N_BUCKETS, N_PAIR_CUES, PAIR_CUE_SIZE, Choices, Sheet
from .options import NEVER

IMPOSSIBLE = -1e4
_RANK, _N_TICKS = 8, 8
_CHANNEL_DROPOUT, _TOKEN_DROPOUT = 0.3, 0.15


class Scores(NamedTuple):
    windows: Tensor  # (n_words, N_SLOTS * N_SLOTS), by the first slot and then the last.
    own: Tensor  # (n_words, N_SLOTS): the time that dates the word directly. Slot 0 is none.


class Read(NamedTuple):
    """A vector for each word and each mark, and the ticks counted up to each."""

    words: Tensor
    marks: Tensor
    word_ticks: Tensor
    mark_ticks: Tensor


class ClockNetwork(nn.Module):
    def __init__(self, width: int, n_labels: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        size = hidden_width
        self.dropout = Dropout(dropout)
        self.channel_dropout = Dropout(_CHANNEL_DROPOUT)
        self.token = nn.Linear(width, size)
        # Words such as "thence" and "slept" tick: they put distance between a date and an event.
        self.ticks, self.elapsed = nn.Linear(size, _N_TICKS), nn.Linear(2 * _N_TICKS, size, False)
        nn.init.constant_(self.ticks.bias, -3.0)
        self.story = nn.GRU(size, size // 2, bidirectional=True)
        self.cues = nn.EmbeddingBag(N_BUCKETS, size // 2, mode="sum", padding_idx=0)
        self.pair_cues = nn.EmbeddingBag(N_PAIR_CUES * PAIR_CUE_SIZE, size, mode="sum")
        for table in (self.cues, self.pair_cues):
            nn.init.normal_(table.weight, std=0.05)
        self.word = nn.Linear(2 * size + size // 2, 2 * size)
        self.mark = nn.Linear(3 * size + size // 2, 2 * size)
        self.mix, self.rivals = nn.Linear(size, size), nn.Linear(size, size)
        self.output = nn.Linear(size, 4 + 2 * _RANK)
        self.widths = nn.Linear(size, len(GAP_EDGES) + 2)

    def _tensor(self, array: numpy.ndarray) -> Tensor:
        return torch.as_tensor(array, dtype=torch.long, device=self.token.weight.device)

    def _tokens(self, states: Tensor) -> Tensor:
        """Whole channels and whole tokens drop out, or the network learns its books by heart."""
        weight = self.token.weight
        kept = self.channel_dropout(torch.ones_like(weight[0])) if self.training else None
        norm = partial(nn.functional.layer_norm, normalized_shape=weight.shape[1:], weight=kept)
        narrow = map_rows(lambda part: self.token(norm(part.to(weight))), states)
        tokens: Tensor = self.dropout(narrow.tanh())
        if self.training:
            return tokens * (torch.rand_like(tokens[:, :1]) > _TOKEN_DROPOUT)
        return tokens

    def read(self, states: Tensor, sheet: Sheet, n_sentences: Sequence[int] = ()) -> Read:
        """A GRU carries the story over sentences. `n_sentences` parts joined Docs."""
        tokens = self._tokens(states)
        sentence = self._tensor(sheet.sentences)
        sums = tokens.new_zeros(int(sentence[-1]) + 1, tokens.shape[1]).index_add(
            0, sentence, tokens
        )
        means = sums / sentence.bincount().clamp(min=1)[:, None]
        story = self.dropout(read_runs(self.story, means, n_sentences))
        words, (heads, verbs) = self._tensor(sheet.words), self._tensor(sheet.mark_words).T
        word_cues, mark_cues = (
            self.cues(self._tensor(c)) for c in (sheet.word_cues, sheet.mark_cues)
        )
        word = torch.cat([tokens[words], story[sentence[words]], self.dropout(word_cues)], dim=1)
        mark = torch.cat([tokens[heads], tokens[verbs], story[sentence[heads]]], dim=1)
        mark = mark * mark.new_tensor([[each.time is not None] for each in sheet.marks])
        mark = torch.cat([mark, self.dropout(mark_cues)], dim=1)
        ticks = self.ticks(tokens).sigmoid().cumsum(dim=0)
        return Read(self.word(word), self.mark(mark), ticks[words], ticks[heads])

    def forward(self, read: Read, choices: Choices) -> Scores:
        slots, days = self._tensor(choices.marks), self._tensor(choices.days)
        is_there = torch.as_tensor(choices.is_filled, device=slots.device)
        word, key = read.words[:, None].chunk(2, dim=2)
        mark, lock = nn.functional.embedding(slots, read.marks).chunk(2, dim=2)
        cues = self._tensor(choices.cues + PAIR_CUE_SIZE * numpy.arange(N_PAIR_CUES))
        pair = torch.zeros_like(mark).index_put_((is_there,), self.pair_cues(cues[is_there]))
        ticks = read.word_ticks[:, None] - nn.functional.embedding(slots, read.mark_ticks)
        pair = pair + self.elapsed(torch.cat([ticks, -ticks], dim=2).relu().log1p())
        hidden = (word + mark + pair + key * lock).relu() * is_there[..., None]
        rivals = hidden.amax(dim=1)
        hidden = hidden + (self.mix(hidden) + self.rivals(rivals)[:, None]).relu()
        first, last, same, own, opens, closes = self.output(hidden).split(
            [1, 1, 1, 1, _RANK, _RANK], 2
        )
        width = days[:, None, :, 1] - days[:, :, None, 0]
        sizes = torch.bucketize(width, width.new_tensor([*GAP_EDGES, NEVER // 2]), right=True)
        scores = first + last.mT + opens @ closes.mT + same[..., 0].diag_embed()
        scores = scores.flatten(1) + self.widths(rivals).gather(1, sizes.flatten(1))
        is_window = is_there[:, :, None] & is_there[:, None] & (width >= 0)
        return Scores(
            scores.masked_fill(~is_window.flatten(1), IMPOSSIBLE),
            own[..., 0].masked_fill(~is_there, IMPOSSIBLE),
        )


@registry.architectures("spacy_temporal.StoryClock.v1")
def build_story_clock(tok2vec: Tok2Vec, hidden_width: int = 64, dropout: float = 0.3) -> Tok2Vec:
    build = partial(ClockNetwork, hidden_width=hidden_width, dropout=dropout)
    return head_model("story-clock", tok2vec, build)
