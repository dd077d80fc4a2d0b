"""Read a Doc's mentions in order, and let the network choose an entity for each."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

import numpy
import torch
from torch import Tensor

from .cast import GROUP, KINDS
from .entity import Entity
from .features import KNOWN_MEMBER, MEMBER, NEW, PAIR_SIZES, mention_features, pair_features
from .memory import Memory
from .mentions import NAME, PAIR, Mention
from .model import N_KINDS, EntityRanker
from .survey import Survey
from .traits import Traits, evident, possible, subject_bonuses
from .words import THEY, WE

_MENTIONS_AT_ONCE = 2048
_N_COMPANIONS, _COMPANION_SENTENCES = 5, 3
_MIN_KEPT, _MIN_MEMBER = 0.6, 0.7  # A false member would share all the group's journeys.
_NEW_ROW = [NEW, *[0] * (len(PAIR_SIZES) - 1)]


def tokens_of(mentions: Iterable[Mention]) -> list[tuple[int, int]]:
    """Return the two tokens whose states stand for each mention."""
    return [
        (m.span.start, m.span.end - 1) if m.form in (NAME, PAIR) else (m.head.i, m.head.i)
        for m in mentions
    ]


def companions(memory: Memory, mention: Mention, group: Entity | None) -> list[Entity]:
    """Return the people just spoken of, who may be among this "we" or "they"."""
    if mention.form not in (WE, THEY):
        return []
    sentence = memory.survey.sentence
    found = (
        entity
        for entity in islice(memory.recent(), 4 * _N_COMPANIONS)
        if entity.last
        and entity is not group
        and not (entity.is_plural or entity.last.head.tag_ in ("NNS", "NNPS"))
        and sentence[mention.head.i] - sentence[entity.last.head.i] <= _COMPANION_SENTENCES
    )
    return list(islice(found, _N_COMPANIONS))


class Questions:
    """Pairs of a mention and an entity, as the network takes them."""

    def __init__(self, memory: Memory, index: dict[Mention, int]) -> None:
        self.memory, self.index = memory, index
        self.rows: list[tuple[int, int, int]] = []
        self.features: list[list[int]] = []

    def _add_rows(self, mention: Mention, entities: list[Entity]) -> None:
        index, none = self.index, -1  # The row of zeros.
        self.rows += (
            (
                index[mention],
                index[e.last] if e.last else none,
                index[e.anchor] if e.anchor else none,
            )
            for e in entities
        )

    def ask_link(self, mention: Mention, options: list[Entity]) -> None:
        """Add a pair for someone new, and then one for each option."""
        self._add_rows(mention, [Entity(), *options])
        self.features += (_NEW_ROW, *pair_features(self.memory, mention, options))

    def ask_members(self, mention: Mention, group: Entity | None, people: list[Entity]) -> None:
        self._add_rows(mention, people)
        rows = pair_features(self.memory, mention, people, MEMBER)
        for person, row in zip(people, rows, strict=True):
            is_known = group is not None and person in group.members
            self.features.append([KNOWN_MEMBER if is_known else MEMBER, *row[1:]])

    def tensors(self, device: torch.device | str = "cpu") -> tuple[Tensor, Tensor]:
        rows, features = (numpy.array(each, numpy.int64) for each in (self.rows, self.features))
        return (
            torch.from_numpy(rows).to(device).view(-1, 3),
            torch.from_numpy(features).to(device).view(-1, len(PAIR_SIZES)),
        )


def _inputs(
    network: EntityRanker, survey: Survey, mentions: list[Mention], states: Tensor, generic: bool
) -> tuple[Tensor, Tensor]:
    features = [mention_features(survey, mention, generic) for mention in mentions]
    vectors = network.gather(states, torch.tensor(tokens_of(mentions), device=states.device))
    return vectors, torch.tensor(features, device=vectors.device)


def _find_kinds(
    network: EntityRanker, survey: Survey, states: Tensor, generic: bool
) -> dict[Mention, str]:
    mentions, beliefs = survey.mentions, []
    for start in range(0, len(mentions), _MENTIONS_AT_ONCE):
        part = mentions[start : start + _MENTIONS_AT_ONCE]
        logits = network.kinds(*_inputs(network, survey, part, states, generic))[1]
        beliefs += logits[:, :N_KINDS].softmax(dim=1).tolist()
    by_name = defaultdict(list)
    for mention, belief in zip(mentions, beliefs, strict=True):
        if mention.name:
            by_name[mention.name].append(belief)
    # A name is mostly the same kind of thing throughout a document.
    usual = {
        name: [sum(c) / len(own) for c in zip(*own, strict=True)] for name, own in by_name.items()
    }
    kinds = {}
    for mention, belief in zip(mentions, beliefs, strict=True):
        if mention.name:
            belief = [(a + b) / 2 for a, b in zip(belief, usual[mention.name], strict=True)]
        if mention.form == PAIR:
            if all(part in kinds for part in mention.parts):
                kinds[mention] = GROUP
        elif 1 - belief[0] >= _MIN_KEPT or mention in survey.certain:
            kinds[mention] = KINDS[belief.index(max(belief[1:]), 1) - 1]
    return kinds


def join_by_network(
    network: EntityRanker, survey: Survey, states: Tensor, generic: bool = False
) -> tuple[Memory, dict[Mention, str]]:
    """Return the entities, and each mention's kind."""
    kinds = _find_kinds(network, survey, states, generic)
    kept = list(kinds)
    memory, index = Memory(survey, kept), {mention: n for n, mention in enumerate(kept)}
    if not kept:
        return memory, kinds
    vectors, features = _inputs(network, survey, kept, states, generic)
    hidden, logits = network.kinds(vectors, features)
    encoded = network.encode(vectors, features, hidden)
    traits = Traits(kinds, dict(zip(kept, logits[:, N_KINDS].sigmoid().tolist(), strict=True)))
    votes: dict[tuple[Entity, Entity], list[float]] = defaultdict(list)
    for mention in survey.in_reading_order(kept):
        entity = memory.settled(mention)
        if entity is None and (options := possible(memory, mention, traits)):
            entity = evident(memory, mention, options, traits)
            if entity is None:
                asked = Questions(memory, index)
                asked.ask_link(mention, options)
                scores = network(encoded, *asked.tensors(vectors.device))
                scores[1:] += scores.new_tensor(subject_bonuses(memory, mention, options, traits))
                entity = [None, *options][scores.argmax()]
        entity = entity or Entity()
        if people := companions(memory, mention, entity):
            asked = Questions(memory, index)
            asked.ask_members(mention, entity, people)
            beliefs = network(encoded, *asked.tensors(vectors.device)).sigmoid().tolist()
            for person, belief in zip(people, beliefs, strict=True):
                votes[entity, person].append(belief)
        memory.add(mention, entity)
    for (group, person), own in votes.items():
        if sum(own) / len(own) >= _MIN_MEMBER:
            group.members[person] = None
    return memory, kinds
