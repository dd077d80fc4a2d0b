"""Read a Doc's mentions in order, and let the network choose an entity for each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import torch
from spacy.util import minibatch
from torch import Tensor

from ..heads.cues import index_tensor
from ..heads.joining import Steps, end_to_end, join, share_out, sizes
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


class _Asked(NamedTuple):
    tokens: Tensor
    features: Tensor


class _Reading(NamedTuple):
    """What the network makes of some mentions alone. Each tensor has a row for each."""

    vectors: Tensor
    features: Tensor
    hidden: Tensor


def _ask(survey: Survey, mentions: list[Mention], generic: bool) -> _Asked:
    rows = [mention_features(survey, m, GENERIC if generic else PARTICULAR) for m in mentions]
    return _Asked(index_tensor(tokens_of(mentions)), index_tensor(rows))


def _read(
    network: EntityRanker, states: Sequence[Tensor], asked: Sequence[_Asked]
) -> Iterable[tuple[_Reading, Tensor, Tensor]]:
    """Return the readings, with each mention's beliefs in the kinds and in "she"."""
    (tokens, features), counts = join(asked, tokens=sizes(states)), sizes(a.tokens for a in asked)
    whole = end_to_end(states)
    vectors = network.gather(whole, tokens.to(whole.device))
    hidden, logits = network.kinds(vectors, features)
    readings = map(_Reading, *(x.split_with_sizes(counts) for x in (vectors, features, hidden)))
    beliefs = logits[:, :N_KINDS].softmax(dim=1), logits[:, N_KINDS].sigmoid()
    return zip(readings, *(share_out(each, counts) for each in beliefs), strict=True)


def _encode(
    network: EntityRanker, readings: Sequence[_Reading], kept: Sequence[Tensor]
) -> Iterable[Encoded]:
    """Encode the rows that are kept."""
    rows = end_to_end(kept, sizes(each.hidden for each in readings))
    encoded = network.encode(*(each.index_select(0, rows) for each in join(readings)))
    return map(Encoded, *(share_out(each, sizes(kept)) for each in encoded))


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


def _encode_in_parts(states: Tensor, parts: Iterable[_Asked], n_rows: int) -> Steps[Encoded]:
    """A book's readings would not all fit in memory, so its mentions are read again."""
    whole: list[Tensor] = []
    end = 0
    for asked in parts:
        reading, *_ = yield _read, states, asked
        encoded = yield _encode, reading, torch.arange(len(asked.tokens))
        whole = whole or [part.new_empty(n_rows, *part.shape[1:]) for part in encoded]
        for target, part in zip(whole, encoded, strict=True):
            target[end : end + len(part)] = part
        end += len(asked.tokens)
    return Encoded(*whole)


def join_by_network(
    network: EntityRanker, survey: Survey, states: Tensor, generic: bool = False
) -> Steps[tuple[Memory, dict[Mention, str]]]:
    """Return the entities, and each mention's kind."""

    def in_parts(mentions: list[Mention]) -> Iterator[_Asked]:
        return (_ask(survey, part, generic) for part in minibatch(mentions, _MENTIONS_AT_ONCE))

    beliefs: list[list[float]] = []
    genders: list[float] = []
    for part in in_parts(survey.mentions):
        reading, own_beliefs, own_genders = yield _read, states, part
        beliefs += own_beliefs.tolist()
        genders += own_genders.tolist()
    kinds, doubtful = _find_kinds(survey, beliefs)
    kept = list(kinds)
    memory = Memory(survey, kept)
    if not kept:
        return memory, kinds
    if len(beliefs) <= _MENTIONS_AT_ONCE:  # One reading holds them all.
        rows = [n for n, each in enumerate(survey.mentions) if each in kinds]
        encoded = yield _encode, reading, index_tensor(rows)
    else:
        encoded = yield from _encode_in_parts(states, in_parts(kept), len(kept))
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
