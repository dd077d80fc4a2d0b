"""A tagger of mentions, and a scorer of which mention each one repeats or lies in."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain

import numpy
import torch
from spacy.util import registry
from torch import Tensor, nn

from ..heads.cues import index_tensor
from ..heads.model import Tok2Vec, head_model
from .features import N_BUCKETS, N_OPTIONS, Option

_CUE_WIDTH, _MENTION_WIDTH = 24, 32
IMPOSSIBLE = -1e4


def _cue_table() -> nn.EmbeddingBag:
    table = nn.EmbeddingBag(N_BUCKETS, _CUE_WIDTH, mode="sum")
    nn.init.normal_(table.weight, std=0.05)
    return table


_WORDS_AT_ONCE = 4096


class PlaceNetwork(nn.Module):
    def __init__(self, width: int, n_labels: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Linear(width, hidden_width)
        self.word_cues, self.pair_cues = _cue_table(), _cue_table()
        self.dropout = nn.Dropout(dropout)
        self.window = nn.Conv1d(hidden_width + _CUE_WIDTH, hidden_width, 3, padding=1)
        self.tags = nn.Linear(hidden_width, 1 + 2 * n_labels)
        self.mention, self.option = (
            nn.Sequential(
                nn.Dropout(dropout), nn.Linear(2 * hidden_width, _MENTION_WIDTH), nn.Tanh()
            )
            for _ in range(2)
        )
        self.no_option = nn.Parameter(torch.zeros(1, _MENTION_WIDTH))
        self.links = nn.Sequential(
            nn.Linear(3 * _MENTION_WIDTH + _CUE_WIDTH, 2 * _MENTION_WIDTH),
            nn.GELU(),
            nn.Dropout(dropout),
            nn.Linear(2 * _MENTION_WIDTH, 2),
        )

    def read(self, states: Tensor) -> Tensor:
        """Narrow the states. One dropout mask serves all words, since drawing them is slow."""
        if self.training:
            states = states * self.dropout(states.new_ones(1, states.shape[1]))
        return nn.functional.gelu(self.project(states))

    def tag(self, words: Tensor, cues: numpy.ndarray, n_words: Sequence[int] = ()) -> Tensor:
        """Return (n_words, n_tags), from `read` and `word_cues`. `n_words` parts joined Docs."""
        is_joined = len(n_words) > 1
        # A book's window would take hundreds of megabytes.
        if len(words) > _WORDS_AT_ONCE + 2 and not is_joined:
            tags = words.new_empty(len(words), self.tags.out_features)
            for start in range(0, len(words), _WORDS_AT_ONCE):
                around = slice(max(0, start - 1), start + _WORDS_AT_ONCE + 1)
                own = self.tag(words[around], cues[around])[start - around.start :]
                tags[start : start + _WORDS_AT_ONCE] = own[:_WORDS_AT_ONCE]
            return tags
        cued = self.word_cues(torch.tensor(cues, device=words.device))
        both = self.dropout(torch.cat([words, cued], dim=1))
        if is_joined:  # A row of zeros stands between two Docs.
            rows = numpy.arange(len(both)) + numpy.arange(len(n_words)).repeat(n_words)
            spaced = both.new_zeros(rows[-1] + 1, both.shape[1])
            spaced[rows] = both
            seen = self.window(spaced.T).T[rows]
        else:
            seen = self.window(both.T).T
        return self.tags(words + nn.functional.gelu(seen))

    def read_mentions(self, words: Tensor, bounds: list[tuple[int, int]]) -> tuple[Tensor, Tensor]:
        """Return each mention's vector as a chooser, and as an option. Option 0 is none."""
        edges = torch.cat([words[[a for a, _ in bounds]], words[[b - 1 for _, b in bounds]]], 1)
        return self.mention(edges), torch.cat([self.no_option, self.option(edges)])

    def link(self, choosers: Tensor, chosen: Tensor, options: list[list[Option]]) -> Tensor:
        """Return (n_choosers, N_OPTIONS, 2): the logits for "is the same", and for "lies in"."""

        def tensor(numbers: list[int]) -> Tensor:
            return index_tensor(numbers).to(choosers.device)

        flat = [option for own in options for option in own]
        owners = tensor([row for row, own in enumerate(options) for _ in own])
        mention = choosers[owners]
        option = chosen[tensor([0 if each.mention is None else each.mention + 1 for each in flat])]
        offsets = tensor([0, *accumulate(len(each.cues) for each in flat[:-1])])
        cues = self.pair_cues(tensor([*chain.from_iterable(each.cues for each in flat)]), offsets)
        scores = self.links(torch.cat([mention, option, mention * option, cues], dim=1))
        logits = scores.new_full((len(options), N_OPTIONS, 2), IMPOSSIBLE)
        logits[owners, tensor([n for own in options for n in range(len(own))])] = scores
        return logits


@registry.architectures("spacy_temporal.PlaceTagger.v1")
def build_place_tagger(tok2vec: Tok2Vec, hidden_width: int = 96, dropout: float = 0.25) -> Tok2Vec:
    build = partial(PlaceNetwork, hidden_width=hidden_width, dropout=dropout)
    return head_model("place-tagger", tok2vec, build)
