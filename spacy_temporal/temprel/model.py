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

    def read_events(self, events: Tensor) -> Tensor:
        """Return what each event adds to the hidden layer, as a pair's first and as its second."""
        as_first, as_second = self.hidden.weight.chunk(2, dim=1)
        return torch.stack([events @ as_first.T + self.hidden.bias, events @ as_second.T], dim=1)

    def read_pairs(self, events: Tensor, pairs: Tensor) -> Tensor:
        """As `forward`, for pairs of rows of `read_events`. An event is in many pairs."""
        firsts, seconds = (events[:, side].index_select(0, pairs[:, side]) for side in (0, 1))
        return self.output(firsts.add_(seconds).tanh_())


@registry.architectures("spacy_temporal.PairClassifier.v1")
def build_pair_classifier(
    tok2vec: Tok2Vec, hidden_width: int = 128, dropout: float = 0.1
) -> Tok2Vec:
    build = partial(PairClassifier, hidden_width=hidden_width, dropout=dropout)
    return head_model("pair-classifier", tok2vec, build)


def event_states(
    states: Tensor, pairs: Sequence[tuple[Span, Span]]
) -> tuple[Tensor, list[tuple[int, int]]]:
    """Return each event's state, the mean of its words', and the two rows of each pair."""
    rows: dict[tuple[int, int], int] = {}
    words: list[int] = []
    offsets: list[int] = []

    def row(span: Span) -> int:
        number = rows.setdefault((span.start, span.end), len(rows))
        if number == len(offsets):
            offsets.append(len(words))
            words.extend([token.i for token in span if not token.is_space] or [span.start])
        return number

    numbers = [(row(source), row(target)) for source, target in pairs]
    tensor = partial(torch.tensor, device=states.device)
    read = states[tensor(words)].float()  # The states may be a whole book's, in half precision.
    if len(words) > len(offsets):
        read = nn.functional.embedding_bag(tensor(range(len(words))), read, tensor(offsets))
    return read, numbers


def pair_states(states: Tensor, pairs: Sequence[tuple[Span, Span]]) -> Tensor:
    """Return (n_pairs, 2, width)."""
    events, numbers = event_states(states, pairs)
    return events[torch.tensor(numbers, device=states.device)]
