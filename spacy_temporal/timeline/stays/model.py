"""Judge each pair of a person and a mention of a place, in the light of the pairs around it."""

import zlib
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import torch
from spacy.tokens import Token
from spacy.util import registry
from torch import Tensor, nn

from ...heads.model import Tok2Vec, head_model
from .candidates import Candidate
from .sites import Site

_N_BUCKETS = 4096
_N_SITE_WORDS, _N_TIE_WORDS = 6, 2
_NONE = -1


class Pairs(NamedTuple):
    """Some sites and their candidates, as numbers. In an index, -1 means that there is none."""

    words: Tensor  # The tokens whose states are read. `site_words` and `tie_words` index it.
    site_words: Tensor
    site_cues: Tensor
    sites: Tensor  # This and `neighbours` have a row for each pair.
    neighbours: Tensor  # The person's pairs at the sites before and after, and at the same place.
    pairs: Tensor  # This and the rest have a row for each tie.
    tie_words: Tensor
    tie_cues: Tensor


def _hashed(cues: Sequence[object], salt: str) -> list[int]:
    return [zlib.crc32(f"{salt}{n}{cue}".encode()) % _N_BUCKETS for n, cue in enumerate(cues)]


def _site_words(site: Site) -> list[Token | None]:
    above = site.verb and site.verb.head
    return [site.line[0], site.head.head, site.governor, site.verb, above, site.subject]


def make_pairs(sites: Sequence[Site], candidates: Sequence[list[Candidate]]) -> Pairs:
    rows: dict[int, int] = {}

    def numbered(words: Iterable[Token | None]) -> list[int]:
        return [_NONE if word is None else rows.setdefault(word.i, len(rows)) for word in words]

    flat = [(n, each) for n, own in enumerate(candidates) for each in own]
    pair_at = {(n, each.person): row for row, (n, each) in enumerate(flat)}
    last_seen: dict[object, int] = {}
    neighbours = []
    for row, (n, each) in enumerate(flat):
        around = (pair_at.get((n + step, each.person), _NONE) for step in (-1, 1))
        neighbours.append([*around, last_seen.get((each.person, sites[n].place), _NONE)])
        last_seen[each.person, sites[n].place] = row
    ties = [(row, tie) for row, (_, each) in enumerate(flat) for tie in each.ties]
    shared = [_hashed(each.cues, "pair") for _, each in flat]
    columns = (
        [numbered(_site_words(site)) for site in sites],
        [_hashed(site.cues, "site") for site in sites],
        [n for n, _ in flat],
        neighbours,
        [row for row, _ in ties],
        [numbered(tie.words) for _, tie in ties],
        [shared[row] + _hashed(tie.cues, "tie") for row, tie in ties],
    )
    return Pairs(*map(torch.tensor, (list(rows), *columns)))


def _gather(rows: Tensor, index: Tensor) -> Tensor:
    padded = nn.functional.pad(rows, (0, 0, 1, 0))
    return nn.functional.embedding(index + 1, padded).flatten(start_dim=1)


def _strongest(rows: Tensor, owners: Tensor, n_owners: int) -> Tensor:
    empty = rows.new_zeros(n_owners, rows.shape[1])
    return empty.scatter_reduce(0, owners[:, None].expand_as(rows), rows, "amax")


class _Dropout(nn.Dropout):
    """The same, but it draws its mask several times quicker on a CPU."""

    def forward(self, values: Tensor) -> Tensor:
        return (
            values * (torch.rand_like(values) >= self.p) / (1 - self.p) if self.training else values
        )


class SightingNetwork(nn.Module):
    def __init__(
        self, width: int, n_labels: int, word_width: int, hidden_width: int, dropout: float
    ) -> None:
        super().__init__()
        self.drop, half = _Dropout(dropout), hidden_width // 2

        def layer(n_inputs: int, n_outputs: int = hidden_width) -> nn.Module:
            return nn.Sequential(nn.Linear(n_inputs, n_outputs), nn.ReLU())

        self.word = nn.Sequential(nn.Linear(width, word_width), nn.Tanh())
        self.cues = nn.EmbeddingBag(_N_BUCKETS, half, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.02)
        self.site = layer(_N_SITE_WORDS * word_width + half)
        self.person = layer(_N_TIE_WORDS * word_width, half)
        self.match = nn.Linear(hidden_width, hidden_width + half)
        self.tie = nn.Linear(3 * half, hidden_width)
        self.context = layer(5 * hidden_width)
        self.output = nn.Linear(hidden_width, n_labels)

    def _embed(self, cues: Tensor) -> Tensor:
        kept = self.drop(torch.ones_like(cues, dtype=self.cues.weight.dtype))
        return self.cues(cues, per_sample_weights=kept)

    def forward(self, states: Tensor, pairs: Pairs) -> Tensor:
        """Return (n_pairs, n_labels)."""
        weight = self.output.weight
        read = states[pairs.words].to(weight)
        pairs = Pairs(*(each.to(weight.device) for each in pairs))
        # A few of an encoder's dimensions are many times larger than the rest.
        words = self.drop(self.word(self.drop(read.clamp(-2, 2))))
        site_words = self.drop(_gather(words, pairs.site_words))
        sites = self.drop(self.site(torch.cat([site_words, self._embed(pairs.site_cues)], dim=1)))
        person = self.person(_gather(words, pairs.tie_words))
        site, wanted = self.match(sites)[pairs.sites[pairs.pairs]].split(weight.shape[1], dim=1)
        read = torch.cat([person, wanted * person, self._embed(pairs.tie_cues)], dim=1)
        own = self.drop(_strongest(site + self.tie(read), pairs.pairs, len(pairs.sites)))
        rivals = _strongest(own, pairs.sites, len(sites))[pairs.sites]
        around = torch.cat([own, rivals, _gather(own, pairs.neighbours)], dim=1)
        return self.output(own + self.context(around))


@registry.architectures("spacy_temporal.SightingClassifier.v1")
def build_sighting_classifier(
    tok2vec: Tok2Vec, word_width: int = 64, hidden_width: int = 96, dropout: float = 0.2
) -> Tok2Vec:
    sizes = {"word_width": word_width, "hidden_width": hidden_width}
    return head_model("stays", tok2vec, partial(SightingNetwork, **sizes, dropout=dropout))
