"""Read a Doc's mentions in order, and let the network choose an entity for each."""

from collections import defaultdict

import numpy
import torch
from scipy.special import expit
from torch import Tensor

from .cast import GROUP, KINDS
from .entity import Entity
from .features import mention_features
from .gold import GENERIC, PARTICULAR
from .memory import Memory
from .mentions import PAIR, Mention
from .model import N_KINDS, Encoded, EntityRanker
from .questions import Questions, companions, tokens_of
from .survey import Survey
from .traits import Traits, evident, possible, subject_bonuses

_MENTIONS_AT_ONCE, _MAX_WAITING = 2048, 256
# A doubtful mention stays only if its entity has a likelier one.
_MIN_KEPT, _MIN_ALONE = 0.35, 0.55
_VOTING_TOKENS = 1500
_MIN_MEMBER = 0.6  # A false member would share all the group's journeys.


def _inputs(
    network: EntityRanker, survey: Survey, mentions: list[Mention], states: Tensor, generic: bool
) -> tuple[Tensor, Tensor]:
    custom = GENERIC if generic else PARTICULAR
    features = [mention_features(survey, mention, custom) for mention in mentions]
    vectors = network.gather(states, torch.tensor(tokens_of(mentions), device=states.device))
    return vectors, torch.tensor(features, device=vectors.device)


def _find_kinds(
    network: EntityRanker, survey: Survey, states: Tensor, generic: bool
) -> tuple[dict[Mention, str], set[Mention]]:
    """Return the kind of each mention that may mean someone, and those that are doubtful."""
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
    kinds, doubtful = {}, set[Mention]()
    for mention, belief in zip(mentions, beliefs, strict=True):
        if mention.name:
            belief = [(a + b) / 2 for a, b in zip(belief, usual[mention.name], strict=True)]
        if mention.form == PAIR:
            if all(part in kinds for part in mention.parts):
                kinds[mention] = GROUP
                doubtful.update([] if doubtful.isdisjoint(mention.parts) else [mention])
        elif 1 - belief[0] >= _MIN_KEPT or mention in survey.certain:
            kinds[mention] = KINDS[belief.index(max(belief[1:]), 1) - 1]
            if 1 - belief[0] < _MIN_ALONE and mention not in survey.certain:
                doubtful.add(mention)
    return kinds, doubtful


class _Judge:
    """Puts questions to the network. Those about members wait, and go with the next choice."""

    def __init__(self, network: EntityRanker, encoded: Encoded, asked: Questions) -> None:
        self.network, self.encoded, self.asked = network, encoded, asked
        self.waiting: list[tuple[Entity, Entity, int]] = []
        self.votes: dict[tuple[Entity, Entity, int], list[tuple[float, int]]] = defaultdict(list)

    def _answer(self) -> numpy.ndarray:
        batch = self.asked.take(self.encoded.unit.device)
        scores = self.network(self.encoded, batch).cpu().numpy()
        n_waiting = len(self.waiting)
        for (group, person, at), belief in zip(self.waiting, expit(scores), strict=False):
            self.votes[group, person, at // _VOTING_TOKENS].append((belief, at))
        self.waiting = []
        return scores[n_waiting:]

    def score(self, mention: Mention, options: list[Entity]) -> numpy.ndarray:
        """Return a score for someone new, and then one for each option."""
        self.asked.ask_link(mention, options)
        return self._answer()

    def ask_members(self, mention: Mention, group: Entity, people: list[Entity]) -> None:
        if people:
            self.asked.ask_members(mention, group, people)
            self.waiting += ((group, person, mention.at) for person in people)
        if len(self.waiting) > _MAX_WAITING:
            self._answer()

    def add_members(self) -> None:
        if self.waiting:
            self._answer()
        for (group, person, _), own in self.votes.items():
            if sum(belief for belief, _ in own) / len(own) >= _MIN_MEMBER:
                group.admit(person, max(own)[1])


def _encode(
    network: EntityRanker, survey: Survey, mentions: list[Mention], states: Tensor, generic: bool
) -> tuple[Encoded, list[float]]:
    """Return the mentions' rows, and each one's chance of "she". A book's are made in parts."""
    whole: list[Tensor] = []
    genders = []
    for start in range(0, len(mentions), _MENTIONS_AT_ONCE):
        own = slice(start, start + _MENTIONS_AT_ONCE)
        vectors, features = _inputs(network, survey, mentions[own], states, generic)
        hidden, logits = network.kinds(vectors, features)
        parts = network.encode(vectors, features, hidden)
        whole = whole or [part.new_empty(len(mentions), *part.shape[1:]) for part in parts]
        for target, part in zip(whole, parts, strict=True):
            target[own] = part
        genders += logits[:, N_KINDS].sigmoid().tolist()
    return Encoded(*whole), genders


def join_by_network(
    network: EntityRanker, survey: Survey, states: Tensor, generic: bool = False
) -> tuple[Memory, dict[Mention, str]]:
    """Return the entities, and each mention's kind."""
    kinds, doubtful = _find_kinds(network, survey, states, generic)
    kept = list(kinds)
    memory = Memory(survey, kept)
    if not kept:
        return memory, kinds
    encoded, genders = _encode(network, survey, kept, states, generic)
    traits = Traits(kinds, dict(zip(kept, genders, strict=True)))
    judge = _Judge(network, encoded, Questions(memory, kept))
    for mention in survey.in_reading_order(kept):
        entity = memory.settled(mention)
        if entity is None and (options := possible(memory, mention, traits)):
            entity = evident(memory, mention, options, traits)
            if entity is None:
                scores = judge.score(mention, options)
                scores[1:] += subject_bonuses(memory, mention, options, traits)
                entity = [None, *options][scores.argmax()]
        entity = entity or Entity()
        judge.ask_members(mention, entity, companions(memory, mention, kinds[mention], entity))
        memory.add(mention, entity)
    judge.add_members()
    memory.forget(doubtful)
    return memory, kinds
