"""Several readers, each from its own random start, whose opinions are averaged."""

from functools import partial

import torch
from spacy.util import registry
from torch import Tensor, nn

from ...heads.model import Tok2Vec, head_model
from ...heads.parts import Dropout
from .reading import Reader, Wording
from .sites import ABSENCE, LABELS, NONE

ARCHITECTURE = "spacy_temporal.SightingClassifier.v1"

_NOT_THERE = [LABELS.index(NONE), LABELS.index(ABSENCE)]
_THERE = [n for n in range(len(LABELS)) if n not in _NOT_THERE]


def _weigh(logits: Tensor, questions: Tensor) -> Tensor:
    """A question's log odds lie half way between its best pair's and its average pair's."""
    odds = logits[..., _THERE].logsumexp(dim=-1) - logits[..., _NOT_THERE].logsumexp(dim=-1)
    empty, index = odds.new_zeros(len(odds), int(questions.max()) + 1), questions.expand_as(odds)
    best, mean = (
        empty.scatter_reduce(1, index, odds, how, include_self=False) for how in ("amax", "mean")
    )
    return (best + mean) / 2


class StayNetwork(nn.Module):
    def __init__(
        self,
        width: int,
        n_labels: int,
        n_readers: int,
        word_width: int,
        hidden_width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.drop = Dropout(2 * dropout)
        self.readers = nn.ModuleList(
            Reader(width, n_labels, word_width, hidden_width, dropout) for _ in range(n_readers)
        )

    def forward(self, states: Tensor, wording: Wording) -> tuple[Tensor, Tensor]:
        """Return (n_readers, n_pairs, n_labels) logits, and (n_readers, n_questions) log odds."""
        weight = next(self.parameters())
        # A few of an encoder's dimensions are many times larger than the rest.
        read = self.drop(states[wording.words].to(weight).clamp(-2, 2))
        wording = Wording(*(each.to(weight.device) for each in wording))
        logits = torch.stack([reader(read, wording) for reader in self.readers])
        return logits, _weigh(logits, wording.questions)


@registry.architectures(ARCHITECTURE)
def build_sighting_classifier(
    tok2vec: Tok2Vec,
    n_readers: int = 3,
    word_width: int = 48,
    hidden_width: int = 80,
    dropout: float = 0.2,
) -> Tok2Vec:
    sizes = {"n_readers": n_readers, "word_width": word_width, "hidden_width": hidden_width}
    return head_model("stays", tok2vec, partial(StayNetwork, **sizes, dropout=dropout))
