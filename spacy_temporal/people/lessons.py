"""What the network should answer on a labelled Doc, had it answered rightly until then."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from spacy.training import Example
from torch import Tensor, nn

from ..annotations.people import Person, person_key
from .cast import KINDS
from .entity import Entity
from .features import mention_features
from .gold import ASKED, CUSTOM, EITHER, MEMBERS, PARTICULAR, match_labels
from .memory import Memory
from .mentions import PAIR, Mention
from .model import N_KINDS, EntityRanker
from .questions import Batch, Questions, companions, tokens_of
from .survey import Survey
from .words import FIRST, HE, SHE

_ALLOWED = {None: [1, 0, 0, 0], EITHER: [0, 1, 1, 0]} | {
    kind: [n == own for n in range(N_KINDS)] for own, kind in enumerate(KINDS, 1)
}
GENDER_WEIGHT, MEMBER_WEIGHT = 0.3, 0.5
_ASKED_WEIGHT = 3  # GAP labels few links, and they are hard ones.
WORDS_A_MENTION = 10


class Lesson(NamedTuple):
    """The mentions that mean someone come first in `tokens`, `features` and `kinds`."""

    tokens: Tensor
    features: Tensor
    kinds: Tensor  # Whether each kind would be right.
    genders: Tensor  # For those who mean someone: 1 for "she", 0 for "he", and -1 for unknown.
    questions: Batch
    choices: Tensor  # For each mention, the questions among which it chooses, padded with -1.
    answers: Tensor
    members: Tensor  # For each question of membership, its number and its answer.


def _label_pairs(mentions: list[Mention], gold: dict[Mention, Person], has_members: bool) -> None:
    """Give "Ann and Tom" the group that has just those two, or else a group of its own."""
    groups = {frozenset(map(person_key, p.members)): p for p in gold.values() if has_members}
    for mention in mentions:
        if mention.form == PAIR and mention not in gold and all(p in gold for p in mention.parts):
            keys = frozenset(person_key(gold[part].reference) for part in mention.parts)
            gold[mention] = groups.get(keys) or Person(mention.span, "group", ())


def _writers(memory: Memory, gold: dict[Mention, Person]) -> dict[Person, Entity]:
    """Find each writer, whom the memory holds before any mention, among the labelled people."""
    survey = memory.survey
    own = [
        (m, memory.writers[survey.stretch[m.head.i]])
        for m in gold
        if m.form == FIRST and not survey.quoted[m.head.i]
    ]
    votes = Counter((gold[mention], writer) for mention, writer in own)
    totals = Counter(writer for _, writer in own)
    authors = {writer.author: writer for writer in memory.writers.values()}
    found = {person: authors[person.name] for person in gold.values() if person.name in authors}
    return found | {person: w for (person, w), n in votes.items() if n > 0.6 * totals[w]}


def _genders(gold: dict[Mention, Person]) -> list[int]:
    votes = Counter((person, mention.gender) for mention, person in gold.items())
    return [
        int(votes[p, SHE] > votes[p, HE]) if votes[p, SHE] != votes[p, HE] else -1
        for p in gold.values()
    ]


def make_lesson(example: Example, has_members: bool = False) -> Lesson | None:
    reference, survey = example.reference, Survey(example.predicted)
    has_members, asked_spans = has_members or MEMBERS in reference.cats, reference.spans.get(ASKED)
    gold = match_labels(reference, example.predicted, survey.mentions)[0]
    _label_pairs(survey.mentions, gold, has_members)
    gold = {mention: gold[mention] for mention in survey.mentions if mention in gold}
    if not gold:
        return None
    memory = Memory(survey, list(gold))
    asked = Questions(memory, list(gold))
    entities = _writers(memory, gold)
    people = {entity: person for person, entity in entities.items()}
    choices, answers = [], []
    members: list[tuple[int, bool]] = []
    for mention in survey.in_reading_order(list(gold)):
        person, at = gold[mention], mention.head.idx
        entity = entities.get(person)
        is_trusted = asked_spans is None or any(
            s.start_char <= at < s.end_char for s in asked_spans
        )
        options = memory.options(mention) if is_trusted and not memory.settled(mention) else []
        if options and (entity is None or entity in options):
            n_times = 1 if asked_spans is None else _ASKED_WEIGHT
            choices += [torch.arange(len(options) + 1) + len(asked.mentions)] * n_times
            answers += [options.index(entity) + 1 if entity else 0] * n_times
            asked.ask_link(mention, options)
        if has_members and (near := companions(memory, mention, person.kind, entity)):
            keys = set(map(person_key, person.members))
            members += (
                (len(asked.mentions) + n, e in people and person_key(people[e].reference) in keys)
                for n, e in enumerate(near)
            )
            asked.ask_members(mention, entity, near)
        entity = entities.setdefault(person, entity or Entity())
        people[entity] = person
        memory.add(mention, entity)
    rest = [m for m in survey.mentions if m not in gold and m.form != PAIR and asked_spans is None]
    mentions, custom = [*gold, *rest], int(reference.cats.get(CUSTOM, PARTICULAR))
    kinds = [_ALLOWED[gold[m].kind if m in gold else None] for m in mentions]
    return Lesson(
        torch.tensor(tokens_of(mentions)),
        torch.tensor([mention_features(survey, m, custom) for m in mentions]),
        torch.tensor(kinds, dtype=torch.bool) | (asked_spans is not None),
        torch.tensor(_genders(gold)),
        asked.take(),
        nn.utils.rnn.pad_sequence(choices or [torch.tensor([-1])], True, -1)[: len(answers)],
        torch.tensor(answers, dtype=torch.long),
        torch.tensor(members, dtype=torch.long).view(-1, 2),
    )


def joined(lessons: list[Lesson], n_tokens: list[int], device: torch.device) -> Lesson:
    """Make one lesson of several Docs', whose tokens are laid end to end."""
    moved, n_before, n_kept, n_asked = [], 0, 0, 0
    width = max(lesson.choices.shape[1] for lesson in lessons)
    for lesson, n_own in zip(lessons, n_tokens, strict=True):
        choices = torch.where(lesson.choices < 0, -1, lesson.choices + n_asked)
        asked = lesson.questions
        moved.append(
            lesson._replace(
                tokens=lesson.tokens + n_before,
                questions=asked._replace(
                    mentions=asked.mentions + n_kept,
                    owners=asked.owners + n_asked,
                    known=asked.known + n_kept,
                ),
                choices=nn.functional.pad(choices, (0, width - choices.shape[1]), value=-1),
                members=lesson.members + torch.tensor([n_asked, 0]),
            )
        )
        n_before, n_kept = n_before + n_own, n_kept + len(lesson.genders)
        n_asked += len(asked.mentions)
    whole = _concatenated(moved, device)
    is_left_out = [torch.arange(len(each.tokens)) >= len(each.genders) for each in lessons]
    order = torch.cat(is_left_out).int().argsort(stable=True)
    return whole._replace(
        tokens=whole.tokens[order], features=whole.features[order], kinds=whole.kinds[order]
    )


def _concatenated(parts: Sequence[Any], device: torch.device) -> Any:
    if isinstance(parts[0], Tensor):
        return torch.cat(list(parts)).to(device)
    return type(parts[0])(*(_concatenated(own, device) for own in zip(*parts, strict=True)))


def answer(network: EntityRanker, lesson: Lesson, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Return the logits of each mention's kinds and gender, of its choices, and of members."""
    vectors, n_kept = network.gather(states, lesson.tokens), len(lesson.genders)
    hidden, logits = network.kinds(vectors, lesson.features)
    scores = logits.new_zeros(1)
    if len(lesson.questions.mentions):
        encoded = network.encode(vectors[:n_kept], lesson.features[:n_kept], hidden[:n_kept])
        scores = network(encoded, lesson.questions)
    offered = scores[lesson.choices].masked_fill(lesson.choices < 0, -1e4)
    return logits, offered, scores[lesson.members[:, 0]]


def lessons_loss(network: EntityRanker, lessons: list[Lesson], states: list[Tensor]) -> Tensor:
    """Return the losses for kinds, genders, links and members, over the number of words."""
    lesson = joined(lessons, list(map(len, states)), states[0].device)
    logits, offered, members = answer(network, lesson, torch.cat(states))
    likelihoods = logits[:, :N_KINDS].log_softmax(dim=1)
    loss = -likelihoods.masked_fill(~lesson.kinds, -1e4).logsumexp(dim=1).sum()
    loss += GENDER_WEIGHT * _binary_loss(logits[: len(lesson.genders), N_KINDS], lesson.genders)
    loss += nn.functional.cross_entropy(offered, lesson.answers, reduction="sum")
    loss += MEMBER_WEIGHT * _binary_loss(members, lesson.members[:, 1])
    return WORDS_A_MENTION * loss / sum(map(len, states))


def _binary_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """A negative target is unknown."""
    loss = nn.functional.binary_cross_entropy_with_logits
    return loss(logits[targets >= 0], targets[targets >= 0].float(), reduction="sum")
