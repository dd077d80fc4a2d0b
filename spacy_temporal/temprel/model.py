"""The classifier of TEMPLATE's section 3."""

from collections.abc import Sequence
from functools import partial

import torch
from spacy.tokens import Span
from spacy.util import registry
from torch import Tensor, nn

from ..heads.model import Tok2Vec, head_model


class PairClassifier(nn.Module):
    """Two linear layers with a tanh between them, over two events' states side by side."""

    def __init__(self, width: int, n_labels: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.hidden = nn.Linear(2 * width, hidden_width)
        self.output = nn.Linear(hidden_width, n_labels)

    def forward(self, pairs: Tensor) -> Tensor:
        """Map (n_pairs, 2, width) to (n_pairs, n_labels)."""
        return self.output(torch.tanh(self.hidden(self.dropout(pairs.flatten(start_dim=1)))))


@registry.architectures("spacy_temporal.PairClassifier.v1")
def build_pair_classifier(
    tok2vec: Tok2Vec, hidden_width: int = 128, dropout: float = 0.1
) -> Tok2Vec:
    build = partial(PairClassifier, hidden_width=hidden_width, dropout=dropout)
    return head_model("pair-classifier", tok2vec, build)


def pair_states(states: Tensor, pairs: Sequence[tuple[Span, Span]]) -> Tensor:
    """Return (n_pairs, 2, width). An event's state is the mean of its words' states."""
    rows: dict[tuple[int, int], int] = {}
    words: list[int] = []
    offsets: list[int] = []
    for span in (span for pair in pairs for span in pair):
        if rows.setdefault((span.start, span.end), len(rows)) == len(offsets):
            offsets.append(len(words))
            words += [token.i for token in span if not token.is_space] or [span.start]
    tensor = partial(torch.tensor, device=states.device)
    read = states[tensor(words)].float()  # The states may be a whole book's, in half precision.
    events = nn.functional.embedding_bag(tensor(range(len(words))), read, tensor(offsets))
    return events[tensor([[rows[span.start, span.end] for span in pair] for pair in pairs])]
