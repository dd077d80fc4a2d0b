"""A role tagger on frozen states: each sentence is read once, then briefly for each predicate."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch
from spacy.util import registry
from torch import Tensor, nn

from ..heads.model import Tok2Vec, head_model
from ..heads.recurrent import BiLSTM, gather_rows, similar_lengths

_MAX_DISTANCE = 16


class Query(NamedTuple):
    """The words to tag, as rows of the states, and which of them is the predicate."""

    words: list[int]
    predicate: int


class RoleNetwork(nn.Module):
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
        projected = self.project(states)
        words: list[int] = []
        outputs = []
        for group in similar_lengths([len(sentence) for sentence in sentences]):
            rows, lengths = gather_rows(projected, [sentences[index] for index in group])
            is_word = torch.arange(rows.shape[1], device=rows.device) < lengths[:, None]
            outputs.append(self.sentence_reader(rows, lengths)[is_word])
            words += (word for index in group for word in sentences[index])
        where = torch.tensor(words, device=states.device)
        return torch.zeros_like(projected).index_copy(0, where, torch.cat(outputs))

    def tag(self, context: Tensor, queries: Sequence[Query]) -> list[Tensor]:
        """Return (n_words, n_tags) logits for each query."""
        as_word, as_predicate = self.parts(context).chunk(2, dim=-1)
        as_word = as_word.contiguous()
        logits: dict[int, Tensor] = {}
        for group in similar_lengths([len(query.words) for query in queries]):
            chosen = [queries[index] for index in group]
            rows, lengths = gather_rows(as_word, [query.words for query in chosen])
            word, word_factor = rows.chunk(2, dim=-1)
            predicates = as_predicate[[query.words[query.predicate] for query in chosen]]
            predicate, predicate_factor = predicates[:, None].chunk(2, dim=-1)
            centres = torch.tensor([query.predicate for query in chosen], device=rows.device)
            offsets = torch.arange(rows.shape[1], device=rows.device) - centres[:, None]
            distance = self.distance(offsets.clamp(-_MAX_DISTANCE, _MAX_DISTANCE) + _MAX_DISTANCE)
            hidden = word + predicate + word_factor * predicate_factor + distance
            for reader in self.frame_readers:
                hidden = reader(hidden, lengths)
            for index, row in zip(group, self.tags(hidden).unbind(), strict=True):
                logits[index] = row[: len(queries[index].words)]
        return [logits[index] for index in range(len(queries))]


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
