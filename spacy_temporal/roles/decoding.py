"""From tag scores to roles that cannot overlap each other or their predicate.

It takes many predicates' words end to end, and keeps to what TorchScript can run.
"""

import torch
from torch import Tensor


def _viterbi(rows: list[Tensor]) -> Tensor:
    scores = torch.nn.utils.rnn.pad_sequence(rows, batch_first=False)
    # Past its end a row scores 0 everywhere. Ties go to the first tag, which may follow any.
    best = scores[0].clone()
    best[:, 2::2] = -torch.inf
    begins = torch.arange(1, best.shape[1], 2)
    origins: list[Tensor] = []
    for own in scores[1:].unbind():
        origin = best.argmax(dim=1, keepdim=True).repeat(1, best.shape[1])
        origin[:, 2::2] = begins + (best[:, 2::2] > best[:, 1::2])
        best = best.gather(1, origin).add_(own)
        origins.append(origin)
    tags = [best.argmax(dim=1, keepdim=True)]
    while len(origins) > 0:
        tags.append(origins.pop().gather(1, tags[-1]))
    found = torch.cat(tags, dim=1).flip(1)
    return torch.cat([found[n, : len(row)] for n, row in enumerate(rows)])


def best_tags(scores: Tensor, lengths: Tensor) -> Tensor:
    """Find each row's best tags in which an inside tag only follows its own label's tags."""
    tags = scores.max(dim=1)[1]
    lasts = tags.roll(1).index_fill_(0, lengths.cumsum(0) - lengths, 0)
    is_stray = (tags % 2 == 0) & (tags != 0) & (tags != lasts) & (tags != lasts + 1)
    if bool(is_stray.any()):  # Each word's own best nearly always keeps the rule.
        owners = torch.repeat_interleave(lengths)
        faulty = torch.zeros_like(lengths).index_add_(0, owners, is_stray.long()) > 0
        sizes: list[int] = lengths[faulty].tolist()
        tags[faulty[owners]] = _viterbi(list(scores[faulty[owners]].split(sizes)))
    return tags


def decode_roles(scores: Tensor, lengths: Tensor, positions: Tensor, threshold: float) -> Tensor:
    """Return a row for each role: its predicate, its first word, its last word and its label.

    `scores` are log probabilities in the layout of `bio_tags`, and are changed. No tag of a role
    is less likely than `threshold`.
    """
    predicates = lengths.cumsum(0) - lengths + positions
    scores[:, 1:].index_fill_(0, predicates, -torch.inf)
    tags = best_tags(scores, lengths)
    is_inside, is_begin = (tags % 2 == 0) & (tags != 0), tags % 2 == 1
    firsts = is_begin.nonzero()[:, 0]
    lasts = ((tags != 0) & ~is_inside.roll(-1)).nonzero()[:, 0]
    is_weak = scores.gather(1, tags[:, None])[:, 0] < torch.tensor(threshold).log()
    n_weak = is_weak.cumsum(0)
    is_sure = (n_weak[lasts] == n_weak[firsts]) & ~is_weak[firsts]
    owners = predicates.repeat_interleave(lengths)[firsts]
    return torch.stack([owners, firsts, lasts, tags[firsts] // 2], dim=1)[is_sure]
