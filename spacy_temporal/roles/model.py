"""A role tagger on frozen states: each sentence is read once, then briefly for each predicate."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy
import torch
from spacy.util import registry
from torch import Tensor, nn

from ..heads.model import Tok2Vec, head_model
from ..heads.recurrent import BiLSTM

_MAX_DISTANCE = 16


class Query(NamedTuple):
    """The words to tag, as rows of the states, and which of them is the predicate."""

    words: list[int]
    predicate: int


def join_rows(rows: Sequence[list[int]]) -> tuple[Tensor, Tensor]:
    """Return the rows end to end, and their lengths."""
    joined = numpy.fromiter(chain.from_iterable(rows), dtype="int64")
    return torch.from_numpy(joined), torch.from_numpy(numpy.fromiter(map(len, rows), "int64"))


def join_queries(queries: Sequence[Query]) -> tuple[Tensor, Tensor, Tensor]:
    """Return the queries' words end to end, their lengths, and each predicate's position."""
    positions = numpy.fromiter((query.predicate for query in queries), "int64")
    return *join_rows([query.words for query in queries]), torch.from_numpy(positions)


class RoleNetwork(nn.Module):
    """`survey` and `rate`, with all that they call, keep to what TorchScript can run."""

    def __init__(
        self,
        width: int,
        n_labels: int,
        sentence_width: int,
        frame_width: int,
        frame_depth: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.project = nn.Sequential(
            nn.Linear(width, sentence_width), nn.LayerNorm(sentence_width), nn.Dropout(dropout)
        )
        self.sentence_reader = BiLSTM(sentence_width, dropout)
        self.is_predicate = nn.Linear(sentence_width, 1)
        # Each word's part as a word, as a predicate, and in the product of the two.
        self.parts = nn.Sequential(nn.Dropout(dropout), nn.Linear(sentence_width, 4 * frame_width))
        self.distance = nn.Embedding(2 * _MAX_DISTANCE + 1, frame_width)
        nn.init.normal_(self.distance.weight, std=0.5)
        self.frame_readers = nn.ModuleList(BiLSTM(frame_width, dropout) for _ in range(frame_depth))
        self.tags = nn.Linear(frame_width, 1 + 2 * n_labels)

    def read(self, states: Tensor, sentences: Sequence[list[int]]) -> Tensor:
        """Return the states in the context of their sentences."""
        return self._in_context(self.project(states), *join_rows(sentences))

    def tag(self, context: Tensor, queries: Sequence[Query]) -> Tensor:
        """Return the logits of each query's words, end to end."""
        return self._logits(self.parts(context), *join_queries(queries))

    @torch.jit.export
    def survey(self, states: list[Tensor], words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Return each token's parts, and the predicates, for stretches laid end to end."""
        projected = torch.cat([self.project(each.to(self.distance.weight)) for each in states])
        context = self._in_context(projected, words, lengths)
        return self.parts(context), self.is_predicate(context).gt(0).nonzero()[:, 0]

    @torch.jit.export
    def rate(self, parts: Tensor, words: Tensor, lengths: Tensor, positions: Tensor) -> Tensor:
        """Return the log probabilities of the tags, on the CPU."""
        return self._logits(parts, words, lengths, positions).log_softmax(dim=1).cpu()

    def _in_context(self, projected: Tensor, words: Tensor, lengths: Tensor) -> Tensor:
        words = words.to(projected.device)
        context = self.sentence_reader.read_joined(projected.index_select(0, words), lengths)
        return torch.zeros_like(projected).index_copy(0, words, context)

    def _logits(self, parts: Tensor, words: Tensor, lengths: Tensor, positions: Tensor) -> Tensor:
        centres = (lengths.cumsum(0) - lengths + positions).repeat_interleave(lengths)
        reach = self.distance.num_embeddings // 2
        distances = (torch.arange(len(words)) - centres).clamp(-reach, reach)
        indexes = torch.stack([words, words[centres], distances + reach])
        words, predicates, distances = indexes.to(parts.device).unbind()
        as_word, as_predicate = parts.chunk(2, dim=1)
        word, word_factor = as_word.index_select(0, words).chunk(2, dim=1)
        predicate, predicate_factor = as_predicate.index_select(0, predicates).chunk(2, dim=1)
        hidden = word + predicate + word_factor * predicate_factor + self.distance(distances)
        for reader in self.frame_readers:
            hidden = reader.read_joined(hidden, lengths)  # type: ignore[operator]
        return self.tags(hidden)


@registry.architectures("spacy_temporal.RoleTagger.v1")
def build_role_tagger(
    tok2vec: Tok2Vec,
    sentence_width: int = 320,
    frame_width: int = 224,
    frame_depth: int = 2,
    dropout: float = 0.2,
) -> Tok2Vec:
    build = partial(
        RoleNetwork,
        sentence_width=sentence_width,
        frame_width=frame_width,
        frame_depth=frame_depth,
        dropout=dropout,
    )
    return head_model("role-tagger", tok2vec, build)
