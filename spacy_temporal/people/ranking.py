"""Read a Doc's mentions in order, and let the network choose an entity for each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy
import torch
from spacy.util import minibatch
from torch import Tensor

from .cast import GROUP, KINDS
from .choosing import Chooser
from .entity import Entity
from .features import mention_features
from .gold import GENERIC, PARTICULAR
from .memory import Memory
from .mentions import PAIR, Mention
from .model import N_KINDS, Encoded, EntityRanker
from .questions import Questions, companions, tokens_of
from .survey import Survey
from .traits import Traits, evident, possible, pronoun_bonuses

_MENTIONS_AT_ONCE, _MAX_WAITING = 1024, 256
# A doubtful mention stays only if its entity has a likelier one.
_MIN_KEPT, _MIN_ALONE = 0.35, 0.55
_VOTING_TOKENS = 1500
_MIN_MEMBER = 0.6  # A false member would share all the group's journeys.


class _Reading(NamedTuple):
    """What the network makes of some mentions alone. Each tensor has a row for each."""

    vectors: Tensor
    features: Tensor
    hidden: Tensor
    logits: Tensor


def _read(
    network: EntityRanker, survey: Survey, mentions: list[Mention], states: Tensor, generic: bool
) -> _Reading:
    custom = GENERIC if generic else PARTICULAR
    rows = [mention_features(survey, mention, custom) for mention in mentions]
    tokens, features = (
        torch.from_numpy(numpy.array(each, "int64")) for each in (tokens_of(mentions), rows)
    )
    vectors = network.gather(states, tokens.to(states.device))
    return _Reading(vectors, features, *network.kinds(vectors, features))


def _find_kinds(
    survey: Survey, beliefs: list[list[float]]
) -> tuple[dict[Mention, str], set[Mention]]:
    """Return the kind of each mention that may mean someone, and those that are doubtful."""
    mentions = survey.mentions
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


class _Roll:
    """Asks who is in each group. No choice hangs on the answers, so the questions can wait."""

    def __init__(self, network: EntityRanker, encoded: Encoded, asked: Questions) -> None:
        self.network, self.encoded, self.asked = network, encoded, asked
        self.waiting: list[tuple[Entity, Entity, int]] = []
        self.votes: dict[tuple[Entity, Entity, int], list[tuple[float, int]]] = defaultdict(list)

    def _answer(self) -> None:
        beliefs = self.network(self.encoded, self.asked.take()).sigmoid().tolist()
        for (group, person, at), belief in zip(self.waiting, beliefs, strict=True):
            self.votes[group, person, at // _VOTING_TOKENS].append((belief, at))
        self.waiting = []

    def ask(self, mention: Mention, group: Entity, people: list[Entity]) -> None:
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


def _encode(network: EntityRanker, readings: Iterable[_Reading], n_rows: int) -> Encoded:
    """A book's rows are made in parts."""
    whole: list[Tensor] = []
    end = 0
    for vectors, features, hidden, _ in readings:
        parts = network.encode(vectors, features, hidden)
        if len(vectors) == n_rows:
            return parts
        whole = whole or [part.new_empty(n_rows, *part.shape[1:]) for part in parts]
        for target, part in zip(whole, parts, strict=True):
            target[end : end + len(part)] = part
        end += len(vectors)
    return Encoded(*whole)


def join_by_network(
    network: EntityRanker, survey: Survey, states: Tensor, generic: bool = False
) -> tuple[Memory, dict[Mention, str]]:
    """Return the entities, and each mention's kind."""

    def read(mentions: list[Mention]) -> Iterator[_Reading]:
        parts = minibatch(mentions, _MENTIONS_AT_ONCE)
        return (_read(network, survey, part, states, generic) for part in parts)

    beliefs: list[list[float]] = []
    genders: list[float] = []
    for last in read(survey.mentions):
        beliefs += last.logits[:, :N_KINDS].softmax(dim=1).tolist()
        genders += last.logits[:, N_KINDS].sigmoid().tolist()
    kinds, doubtful = _find_kinds(survey, beliefs)
    kept = list(kinds)
    memory = Memory(survey, kept)
    if not kept:
        return memory, kinds
    readings = read(kept)
    if len(beliefs) <= _MENTIONS_AT_ONCE:  # One reading holds them all.
        rows = torch.tensor([n for n, each in enumerate(survey.mentions) if each in kinds])
        readings = iter([_Reading(*(each.index_select(0, rows) for each in last))])
    encoded = _encode(network, readings, len(kept))
    traits = Traits(kinds, dict(zip(survey.mentions, genders, strict=True)))
    chooser, asked = Chooser(network, encoded), Questions(memory, kept)
    roll = _Roll(network, encoded, asked.another())
    for mention in survey.in_reading_order(kept):
        entity = memory.settled(mention)
        if entity is None and (options := possible(memory, mention, traits)):
            entity = evident(memory, mention, options, traits)
            if entity is None:
                asked.ask_link(mention, options)
                scores = chooser.scores(asked.take_arrays())
                scores[1:] += pronoun_bonuses(survey, mention, options, traits)
                entity = [None, *options][scores.argmax()]
        entity = entity or Entity()
        roll.ask(mention, entity, companions(memory, mention, kinds[mention], entity))
        memory.add(mention, entity)
    roll.add_members()
    memory.forget(doubtful)
    return memory, kinds
