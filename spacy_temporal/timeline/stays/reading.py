"""Read what each mention of a place shows of each person, from the words and the parse."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy
import torch
from spacy.tokens import Token
from torch import Tensor, nn

from ...heads.cues import Buckets
from ...heads.parts import Dropout
from .scenes import Pair, Scene
from .sites import Site

_N_BUCKETS = 4096
_N_SITE_WORDS, _N_TIE_WORDS = 6, 3
_NONE = -1


class Wording(NamedTuple):
    """A scene's sites and pairs, as numbers. In an index, -1 means that there is none."""

    words: Tensor  # The tokens whose states are read. `site_words` and `tie_words` index it.
    site_words: Tensor
    site_cues: Tensor
    sites: Tensor  # This and the next three have a row for each pair.
    neighbours: Tensor  # The person's pairs at the sites before and after, and at the same place.
    pair_cues: Tensor
    questions: Tensor  # They are numbered as the scene first asks them.
    pairs: Tensor  # This and the rest have a row for each tie.
    tie_words: Tensor
    tie_cues: Tensor


@cache
def _buckets(salt: str, n_cues: int) -> list[Buckets]:
    return [Buckets(f"{salt}{n}{{}}".format, _N_BUCKETS) for n in range(n_cues)]


def _hashed(rows: Sequence[Sequence[object]], salt: str) -> numpy.ndarray:
    columns = zip(_buckets(salt, len(rows[0])), zip(*rows, strict=True), strict=True)
    found = chain.from_iterable(map(buckets.__getitem__, cues) for buckets, cues in columns)
    return numpy.fromiter(found, "int64").reshape(-1, len(rows)).T


def _site_words(site: Site) -> list[Token | None]:
    above = site.verb and site.verb.head
    return [site.line[0], site.head.head, site.governor, site.verb, above, site.subject]


def _pair_cues(pair: Pair) -> tuple[object, ...]:
    signs, is_writer = pair.signs, pair.candidate.is_writer
    return (
        *pair.candidate.cues,
        (signs.takes_part, signs.is_at_hand, signs.is_by_group, is_writer),
        (signs.takes_part, signs.is_news, signs.is_a_source),
        (signs.takes_part, signs.is_unreal),
        (signs.is_with_the_writer, signs.is_at_hand, is_writer),
    )


def find_wording(scene: Scene) -> Wording:
    rows: dict[int, int] = {}

    def numbered(words: Iterable[Token | None]) -> list[int]:
        return [_NONE if word is None else rows.setdefault(word.i, len(rows)) for word in words]

    every = {id(pair.site): pair.site for pair in scene}
    numbers = {key: n for n, key in enumerate(every)}
    sites = [numbers[id(pair.site)] for pair in scene]
    pair_at = {(sites[row], pair.candidate.person): row for row, pair in enumerate(scene)}
    last_seen: dict[object, int] = {}
    neighbours = []
    for row, pair in enumerate(scene):
        around = (pair_at.get((sites[row] + n, pair.candidate.person), _NONE) for n in (-1, 1))
        neighbours.append([*around, last_seen.get(pair.question, _NONE)])
        last_seen[pair.question] = row
    ties = [(row, tie) for row, pair in enumerate(scene) for tie in pair.candidate.ties]
    questions = {question: n for n, question in enumerate(last_seen)}
    columns = (
        [numbered(_site_words(site)) for site in every.values()],
        _hashed([site.cues for site in every.values()], "site"),
        sites,
        neighbours,
        _hashed(list(map(_pair_cues, scene)), "pair"),
        [questions[pair.question] for pair in scene],
        [row for row, _ in ties],
        [numbered(tie.words) for _, tie in ties],
        _hashed([tie.cues for _, tie in ties], "tie"),
    )
    return Wording(
        *(torch.from_numpy(numpy.array(each, "int64", order="C")) for each in ([*rows], *columns))
    )


def _gather(rows: Tensor, index: Tensor) -> Tensor:
    padded = nn.functional.pad(rows, (0, 0, 1, 0))
    return padded.index_select(0, index.flatten() + 1).view(len(index), -1)


def _strongest(rows: Tensor, owners: Tensor, n_owners: int) -> Tensor:
    """Return each owner's maximum, of rows that are nowhere negative."""
    empty = rows.new_zeros(n_owners, rows.shape[1])
    index = owners[:, None].expand_as(rows)
    return empty.scatter_reduce(0, index, rows, "amax")


class Reader(nn.Module):
    def __init__(
        self, width: int, n_labels: int, word_width: int, hidden_width: int, dropout: float
    ) -> None:
        super().__init__()
        self.drop, half = Dropout(dropout), hidden_width // 2

        def layer(n_inputs: int, n_outputs: int = hidden_width) -> nn.Module:
            return nn.Sequential(nn.Linear(n_inputs, n_outputs), nn.ReLU())

        self.word = nn.Sequential(nn.Linear(width, word_width), nn.Tanh())
        self.cues = nn.EmbeddingBag(_N_BUCKETS, cue_width := hidden_width * 3 // 8, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.02)
        self.site = layer(_N_SITE_WORDS * word_width + cue_width)
        self.person = layer(_N_TIE_WORDS * word_width, half)
        self.match = nn.Linear(hidden_width, hidden_width + half)
        self.tie = nn.Linear(2 * half + cue_width, hidden_width)
        self.context = layer(5 * hidden_width)
        self.output = nn.Linear(hidden_width, n_labels)

    def _embed(self, cues: Tensor) -> Tensor:
        if not self.training:
            return self.cues(cues)
        kept = self.drop(torch.ones_like(cues, dtype=self.cues.weight.dtype))
        return self.cues(cues, per_sample_weights=kept)

    def forward(self, states: Tensor, scene: Wording) -> Tensor:
        """Return (n_pairs, n_labels), from the states of the scene's `words`."""
        words = self.drop(self.word(states))
        site_words = self.drop(_gather(words, scene.site_words))
        sites = self.drop(self.site(torch.cat([site_words, self._embed(scene.site_cues)], dim=1)))
        person = self.person(_gather(words, scene.tie_words))
        matched = self.match(sites).index_select(0, scene.sites[scene.pairs])
        site, wanted = matched.split(sites.shape[1], dim=1)
        cues = self._embed(scene.tie_cues) + self._embed(scene.pair_cues).index_select(
            0, scene.pairs
        )
        ties = site + self.tie(torch.cat([person, wanted * person, cues], dim=1))
        own = self.drop(_strongest(ties, scene.pairs, len(scene.sites)))
        rivals = _strongest(own, scene.sites, len(sites)).index_select(0, scene.sites)
        around = torch.cat([own, rivals, _gather(own, scene.neighbours)], dim=1)
        return self.output(own + self.context(around))
