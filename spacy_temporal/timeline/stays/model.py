"""Judge each pair of a person and a mention of a place, in the light of the pairs around it."""

import zlib
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import torch
from spacy.tokens import Token
from spacy.util import registry
from torch import Tensor, nn

from ...heads.model import Tok2Vec, head_model
from .candidates import Candidate
from .sites import Site

_N_BUCKETS, _CUE_WIDTH = 8192, 32
_N_SITE_WORDS, _N_PERSON_WORDS = 6, 3
_NONE = -1


class Pairs(NamedTuple):
    """Some sites and their candidates, as numbers. In an index, -1 means that there is none."""

    words: Tensor  # The tokens whose states are read. `site_words` and `person_words` index it.
    site_words: Tensor
    site_cues: Tensor
    sites: Tensor  # This and the rest have a row for each pair.
    person_words: Tensor
    cues: Tensor
    neighbours: Tensor  # The person's pairs at the sites before and after, and at the same place.


def _hashed(cues: Sequence[object], salt: str) -> list[int]:
    return [zlib.crc32(f"{salt}{n}{cue}".encode()) % _N_BUCKETS for n, cue in enumerate(cues)]


def _site_words(site: Site) -> list[Token | None]:
    above = site.verb and site.verb.head
    return [site.span.root, site.head.head, site.governor, site.verb, above, site.subject]


def _person_words(candidate: Candidate) -> list[Token | None]:
    own, through = (span and span.root for span in (candidate.own, candidate.through))
    return [own, through, through and through.head]


def make_pairs(sites: Sequence[Site], candidates: Sequence[list[Candidate]]) -> Pairs:
    rows: dict[int, int] = {}

    def numbered(words: list[Token | None]) -> list[int]:
        return [_NONE if word is None else rows.setdefault(word.i, len(rows)) for word in words]

    flat = [(n, each) for n, own in enumerate(candidates) for each in own]
    pair_at = {(n, each.person): row for row, (n, each) in enumerate(flat)}
    last_seen: dict[object, int] = {}
    neighbours = []
    for row, (n, each) in enumerate(flat):
        around = (pair_at.get((n + step, each.person), _NONE) for step in (-1, 1))
        neighbours.append([*around, last_seen.get((each.person, sites[n].place), _NONE)])
        last_seen[each.person, sites[n].place] = row
    columns = (
        [numbered(_site_words(site)) for site in sites],
        [_hashed(site.cues, "site") for site in sites],
        [n for n, _ in flat],
        [numbered(_person_words(each)) for _, each in flat],
        [_hashed(each.cues, "pair") for _, each in flat],
        neighbours,
    )
    return Pairs(*map(torch.tensor, (list(rows), *columns)))


def _gather(rows: Tensor, index: Tensor) -> Tensor:
    padded = nn.functional.pad(rows, (0, 0, 1, 0))
    return nn.functional.embedding(index + 1, padded).flatten(start_dim=1)


class SightingNetwork(nn.Module):
    def __init__(
        self, width: int, n_labels: int, word_width: int, hidden_width: int, dropout: float
    ) -> None:
        super().__init__()

        def layer(n_inputs: int, n_outputs: int = hidden_width) -> nn.Module:
            return nn.Sequential(nn.Dropout(dropout), nn.Linear(n_inputs, n_outputs), nn.GELU())

        self.word = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, word_width), nn.Tanh())
        self.cues = nn.EmbeddingBag(_N_BUCKETS, _CUE_WIDTH, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.05)
        self.site = layer(_N_SITE_WORDS * word_width + _CUE_WIDTH)
        self.person = layer(_N_PERSON_WORDS * word_width, hidden_width // 2)
        self.match = nn.Linear(hidden_width, hidden_width // 2)
        self.pair = layer(2 * hidden_width + _CUE_WIDTH)
        self.context = layer(5 * hidden_width)
        self.output = nn.Linear(hidden_width, n_labels)

    def forward(self, states: Tensor, pairs: Pairs) -> Tensor:
        """Return (n_pairs, n_labels)."""
        weight = self.output.weight
        read = states[pairs.words].to(weight)
        pairs = Pairs(*(each.to(weight.device) for each in pairs))
        # A few of an encoder's dimensions are many times larger than the rest.
        words = self.word(read.clamp(-2, 2))
        sites = self.site(
            torch.cat([_gather(words, pairs.site_words), self.cues(pairs.site_cues)], dim=1)
        )
        site, person = sites[pairs.sites], self.person(_gather(words, pairs.person_words))
        own = self.pair(
            torch.cat([site, person, self.match(site) * person, self.cues(pairs.cues)], dim=1)
        )
        owners = pairs.sites[:, None].expand_as(own)
        rivals = torch.zeros_like(sites).scatter_reduce(0, owners, own, "amax")[pairs.sites]
        around = torch.cat([own, rivals, _gather(own, pairs.neighbours)], dim=1)
        return self.output(own + self.context(around))


@registry.architectures("spacy_temporal.SightingClassifier.v1")
def build_sighting_classifier(
    tok2vec: Tok2Vec, word_width: int = 64, hidden_width: int = 128, dropout: float = 0.25
) -> Tok2Vec:
    sizes = {"word_width": word_width, "hidden_width": hidden_width}
    return head_model("stays", tok2vec, partial(SightingNetwork, **sizes, dropout=dropout))
