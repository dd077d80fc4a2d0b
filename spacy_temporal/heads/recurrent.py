"""A bidirectional LSTM over padded rows, and batches of rows of similar length."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn

_CPU_CELLS, _GPU_CELLS = 768, 2**15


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

    def read_joined(self, words: Tensor, lengths: Tensor) -> Tensor:
        """Map (n_words, width) to the same shape, for rows of these lengths laid end to end."""
        rows = words.split(lengths.tolist())
        done: dict[int, Tensor] = {}
        for group in similar_lengths(lengths.tolist(), _GPU_CELLS if words.is_cuda else _CPU_CELLS):
            padded = nn.utils.rnn.pad_sequence([rows[index] for index in group], batch_first=True)
            for index, row in zip(
                group, self(padded, lengths[group].to(words.device)), strict=True
            ):
                done[index] = row[: len(rows[index])]
        return torch.cat([done[index] for index in range(len(rows))])


def similar_lengths(lengths: Sequence[int], max_cells: int = _CPU_CELLS) -> Iterator[list[int]]:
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


def read_runs(reader: nn.GRU, rows: Tensor, lengths: Sequence[int] = ()) -> Tensor:
    """Read rows as one run, or as runs of these lengths that lie end to end."""
    if len(lengths) < 2:
        return reader(rows)[0]
    packed = nn.utils.rnn.pack_sequence([*rows.split_with_sizes(lengths)], enforce_sorted=False)
    padded, counts = nn.utils.rnn.pad_packed_sequence(reader(packed)[0], batch_first=True)
    return padded[torch.arange(padded.shape[1]) < counts[:, None]]
