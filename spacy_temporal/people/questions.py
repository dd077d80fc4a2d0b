"""Questions about a mention and an entity, as the network takes them.

A question has a link from the mention to each of a few of the entity's own.
"""

from collections.abc import Iterable
from copy import copy
from itertools import chain, islice
from typing import NamedTuple

import numpy
import torch
from spacy.tokens import Token
from torch import Tensor

from .cast import PERSON, VESSEL
from .entity import Entity
from .features import ENTITY_SIZES, KNOWN_MEMBER, MEMBER, NEW, entity_features
from .memory import Memory
from .mentions import NAME, NOUN, PAIR, Mention
from .survey import Survey
from .words import THEY, WE

_N_LATEST = 3
# How many people, from how many sentences back, are asked about as members.
_COMPANIONS, _ABOARD = {WE: (6, 10), THEY: (5, 3), NOUN: (3, 2)}, (3, 2)
_NEW_ROW = [NEW, *[0] * (len(ENTITY_SIZES) - 1)]
# Bounds for the distance in tokens, sentences, mentions, paragraphs and turns of speech.
_BOUNDS = (
    (-1, 1, 2, 3, 5, 10, 20, 40, 80, 200),
    (0, 1, 2, 4, 8, 20),
    (1, 2, 3, 5, 8, 16),
    (0, 1),
    (0, 1, 2, 3),
)
_FAR = 256
_BUCKETS = numpy.array([numpy.searchsorted(own, numpy.arange(-1, _FAR + 1)) for own in _BOUNDS])
_DISTANCES, _NEAR = numpy.arange(len(_BOUNDS)), numpy.arange(_FAR + 2)
# Which columns of `_facts` are asked to be equal: the mention's, and the earlier one's.
_VOICE, _WORD, _WORDS, _ROLE, _HEAD, _PARENT, _VERB, _ABOVE, _TOP = range(5, 14)
_OWN = [_VOICE, _WORD, _WORDS, _ROLE, _PARENT, _HEAD, _VERB, _ABOVE, _VERB, _TOP]
_OTHER = [_VOICE, _WORD, _WORDS, _ROLE, _HEAD, _PARENT, _PARENT, _PARENT, _ABOVE, _PARENT]
LINK_SIZES = (_N_LATEST + 1, *(len(own) + 1 for own in _BOUNDS), *[2] * len(_OWN))


class Batch(NamedTuple):
    mentions: Tensor  # For each question.
    features: Tensor
    owners: Tensor  # For each link, its question.
    known: Tensor  # For each link, the entity's mention.
    link_features: Tensor


Arrays = tuple[numpy.ndarray, ...]  # A batch's fields, before they are tensors.


def tokens_of(mentions: Iterable[Mention]) -> list[tuple[int, int]]:
    """Return the two tokens whose states stand for each mention."""
    return [
        (m.span.start, m.span.end - 1) if m.form in (NAME, PAIR) else (m.head.i, m.head.i)
        for m in mentions
    ]


def companions(memory: Memory, mention: Mention, kind: str, group: Entity | None) -> list[Entity]:
    """Return those just spoken of, who may be among "we" or "the party", or aboard "the ship"."""
    if kind == PERSON or not (mention.form in _COMPANIONS or kind == VESSEL):
        return []
    survey, (n_people, n_sentences) = memory.survey, _COMPANIONS.get(mention.form, _ABOARD)
    found = (
        entity
        for entity in islice(memory.recent(), 4 * n_people)
        if entity.last
        and entity is not group
        and not (entity.is_plural or entity.last.is_plural)
        and survey.sentence[mention.at] - survey.sentence[entity.last.at] <= n_sentences
    )
    speaker = None if mention.form in (WE, THEY) else memory.speaker(survey.voice[mention.at])
    near = dict.fromkeys([*islice(found, n_people), speaker])
    return [entity for entity in near if entity and entity is not group]


def _verbs_above(head: Token) -> list[int]:
    """Return the nearest verb above a word, the next, and the highest."""
    verbs = [t.i for t in islice(head.ancestors, 12) if t.pos_ in ("VERB", "AUX")] or [-1]
    return [verbs[0], verbs[min(1, len(verbs) - 1)], verbs[-1]]


def _facts(survey: Survey, kept: list[Mention]) -> numpy.ndarray:
    numbers: dict[object, int] = {}
    rows = []
    for n, mention in enumerate(kept):
        at, name = mention.at, mention.name
        word = name.words[-1] if name and name.words else mention.noun or mention.form
        alike = survey.voice[at], word, name or mention.span.text.lower(), mention.role
        rows.append(
            [
                *(at, survey.sentence[at], n, survey.paragraph[at], survey.turn_of(mention)),
                *(numbers.setdefault(each, len(numbers)) for each in alike),
                *(at, mention.head.head.i, *_verbs_above(mention.head)),
            ]
        )
    return numpy.array(rows, numpy.int64)


class Questions:
    """Gathers questions until they are taken."""

    def __init__(self, memory: Memory, kept: list[Mention]) -> None:
        self.memory, facts = memory, _facts(memory.survey, kept)
        self._own, self._other = (facts[:, [*_DISTANCES, *each]] for each in (_OWN, _OTHER))
        self.index = {mention: n for n, mention in enumerate(kept)}
        self.mentions: list[int] = []
        self._rows: list[list[int]] = []  # Each question's features.
        self._links: list[int] = []  # For each link: its question, its other end, and its rank.

    def another(self) -> "Questions":
        """Return one about the same mentions, with no questions yet."""
        other = copy(self)
        other.mentions, other._rows, other._links = [], [], []
        return other

    def _add(self, mention: Mention, entities: list[Entity], features: list[list[int]]) -> None:
        index, links = self.index, self._links
        for n, entity in enumerate(entities, len(self._rows)):
            latest = entity.mentions[: -_N_LATEST - 1 : -1]
            for rank, other in enumerate(latest):
                links += n, index[other], rank
            if entity.anchor and entity.anchor not in latest:
                links += n, index[entity.anchor], _N_LATEST
        self._rows += features
        self.mentions += [index[mention]] * len(entities)

    def ask_link(self, mention: Mention, options: list[Entity]) -> None:
        """Add a question for someone new, and then one for each option."""
        self.mentions.append(self.index[mention])
        self._rows.append(_NEW_ROW)
        self._add(mention, options, entity_features(self.memory, mention, options))

    def ask_members(self, mention: Mention, group: Entity | None, people: list[Entity]) -> None:
        rows = entity_features(self.memory, mention, people)
        for person, row in zip(people, rows, strict=True):
            row[0] = KNOWN_MEMBER if group and person in group.members else MEMBER
        self._add(mention, people, rows)

    def take_arrays(self) -> Arrays:
        mentions = numpy.array(self.mentions, numpy.int64)
        rows = numpy.frombuffer(bytes(chain.from_iterable(self._rows)), numpy.uint8)
        owners, known, ranks = numpy.array(self._links, numpy.int64).reshape(-1, 3).T
        self.mentions, self._rows, self._links = [], [], []
        gaps = self._own[mentions[owners]] - self._other[known]
        # `take` clips to the table's ends, which is where the buckets stop.
        distances = _BUCKETS[_DISTANCES, _NEAR.take(gaps[:, : len(_BOUNDS)] + 1, mode="clip")]
        links = numpy.concatenate([ranks[:, None], distances, gaps[:, len(_BOUNDS) :] == 0], 1)
        return mentions, rows.reshape(-1, len(ENTITY_SIZES)).astype("int64"), owners, known, links

    def take(self) -> Batch:
        return Batch(*map(torch.from_numpy, self.take_arrays()))
