"""A bidirectional LSTM over padded rows, and batches of rows of similar length."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Adds context to each position. Padding never reaches a real position.

    Two one-way LSTMs do what packed sequences would, on torch's far quicker path for plain ones.
    """

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, width // 2, batch_first=True)
        self.leftward = nn.LSTM(width, width // 2, batch_first=True)
        self.dropout = nn.Dropout(dropout)
        self.norm = nn.LayerNorm(width)

    def forward(self, rows: Tensor, lengths: Tensor) -> Tensor:
        """Map (n_rows, max_length, width) to the same shape."""
        steps = torch.arange(rows.shape[1], device=rows.device)
        mirror = (lengths[:, None] - 1 - steps) % rows.shape[1]
        owners = torch.arange(len(rows), device=rows.device)[:, None]
        leftward = self.leftward(rows[owners, mirror])[0][owners, mirror]
        context = torch.cat([self.rightward(rows)[0], leftward], dim=-1)
        return self.norm(rows + self.dropout(context))


def similar_lengths(lengths: Sequence[int], max_cells: int = 768) -> Iterator[list[int]]:
    """Group row indexes so that each group, padded to its longest row, has few cells."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[index] > max_cells:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def gather_rows(states: Tensor, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """Return the states that each row of indexes names, padded, and the rows' lengths."""
    longest = max(map(len, rows))
    padded = [[*row, *[0] * (longest - len(row))] for row in rows]
    lengths = torch.tensor([len(row) for row in rows], device=states.device)
    return nn.functional.embedding(torch.tensor(padded, device=states.device), states), lengths
