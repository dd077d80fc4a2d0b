"""What each kind of head is asked of a text that the teacher has analysed.

A question takes a network and its states, and returns weighted logits. The options lie along the
last dimension, so the student's and the teacher's answers can be compared whatever their widths.
"""

from collections.abc import Callable
from functools import singledispatch
from typing import Any

import torch
from spacy.tokens import Doc
from spacy.training import Example
from torch import Tensor
from torch.nn.functional import pad

from ...annotations.sentences import sentence_words
from ...annotations.storage import get_events, get_frames
from ...annotations.whens import get_datings, get_placings
from ...errors import TemporalError
from ...heads.pipe import Head
from ...heads.tagger import SpanTagger
from ...people import lessons as people
from ...people.model import N_KINDS
from ...people.pipe import PeopleFinder
from ...places.tagger import LINK_LOSS_WEIGHT, PlaceTagger
from ...roles.finding import find_queries
from ...roles.pipe import RoleLabeller
from ...spatial.models.markers import MarkerNetwork
from ...spatial.pipe import SpatialInference
from ...spatial.questions import N_OPTIONS
from ...temprel.model import event_states
from ...temprel.pipe import RelationClassifier
from ...timeline.entries import model as entries
from ...timeline.entries.pipe import EntryFinder
from ...timeline.positions import cues as order
from ...timeline.positions.pipe import EventOrder
from ...timeline.stays.pipe import StayFinder
from ...timeline.stays.reading import find_wording
from ...timeline.stays.scenes import Survey
from ...timelinks import model as links
from ...timelinks.clock.features import describe
from ...timelinks.clock.pipe import StoryClock
from ...timelinks.pipe import TimeLinker
from .losses import MAX_FRAME_WORDS

Answers = list[tuple[float, Tensor]]
Question = Callable[[Any, Tensor], Answers]

# The frames are the dearest part of a step, so each step takes a sample.
_SHARE_OF_PREDICATES = 0.25


def _yes_or_no(logits: Tensor) -> Tensor:
    return pad(logits[..., None], (1, 0))


@singledispatch
def question_for(head: Head, doc: Doc) -> Question | None:
    """Return None if the text has nothing for this head."""
    raise TemporalError(f"'{head.name}' cannot imitate a teacher. Take it out of that part.")


@question_for.register
def _spans(head: SpanTagger, doc: Doc) -> Question:
    words = [token.i for token in doc if not token.is_space]
    return lambda network, states: [(1, network(states[words]))]


@question_for.register
def _relations(head: RelationClassifier, doc: Doc) -> Question | None:
    pairs = head.candidates(doc)

    def ask(network: Any, states: Tensor) -> Answers:
        events, rows = event_states(states, pairs)
        numbers = torch.tensor(rows, device=states.device)
        return [(1, network.read_pairs(network.read_events(events), numbers))]

    return ask if pairs else None


@question_for.register
def _roles(head: RoleLabeller, doc: Doc) -> Question:
    sentences, verbs = sentence_words(doc), {frame.predicate.start for frame in get_frames(doc)}
    queries = [
        query
        for query in find_queries(sentences, verbs)
        if len(query.words) <= MAX_FRAME_WORDS and torch.rand(1) < _SHARE_OF_PREDICATES
    ]

    def ask(network: Any, states: Tensor) -> Answers:
        context = network.read(states, sentences)
        frames = [(1.0, network.tag(context, queries))] if queries else []
        return [(1, _yes_or_no(network.is_predicate(context))), *frames]

    return ask


@question_for.register
def _people(head: PeopleFinder, doc: Doc) -> Question | None:
    """The mentions so far are joined as the teacher joined them."""
    if (found := people.make_lesson(Example(doc, doc), has_members=True)) is None:
        return None

    def ask(network: Any, states: Tensor) -> Answers:
        lesson = people.joined([found], [len(states)], states.device)
        logits, offered, members = people.answer(network, lesson, states)
        kinds, genders = logits[:, :N_KINDS], _yes_or_no(logits[: len(lesson.genders), N_KINDS])
        parts = (
            (1, kinds),
            (people.GENDER_WEIGHT, genders),
            (1, offered),
            (people.MEMBER_WEIGHT, _yes_or_no(members)),
        )
        return [
            (people.WORDS_A_MENTION * weight * len(each) / len(doc), each) for weight, each in parts
        ]

    return ask


@question_for.register
def _places(head: PlaceTagger, doc: Doc) -> Question:
    lesson = head.make_lesson(Example(doc, doc))

    def ask(network: Any, states: Tensor) -> Answers:
        words = network.read(states)
        answers = [(1.0, network.tag(words, lesson.cues))]
        if lesson.bounds:
            links = network.link(*network.read_mentions(words, lesson.bounds), lesson.options)
            answers.append((LINK_LOSS_WEIGHT, links.mT))
        return answers

    return ask


@question_for.register
def _whereabouts(head: SpatialInference, doc: Doc) -> Question | None:
    if isinstance(head.stored_network, MarkerNetwork):  # It reads the encoder, not its states.
        return question_for.dispatch(object)(head, doc)
    items = list(map(head.describer(doc), head.task.candidates(doc)))

    def ask(network: Any, states: Tensor) -> Answers:
        return [(1, each) for each in network(states, items).mean(dim=0).split(N_OPTIONS, dim=1)]

    return ask if items else None


@question_for.register
def _time_links(head: TimeLinker, doc: Doc) -> Question | None:
    if not (events := get_events(doc)):
        return None
    question = links.ask(events, list(links.find_options(doc, events)))
    return lambda network, states: [(1, network(states, question))]


@question_for.register
def _clock(head: StoryClock, doc: Doc) -> Question | None:
    if not (placings := get_placings(doc)):
        return None
    sheet = describe(doc, [each.word.start for each in placings])
    return lambda network, states: [
        (1, each) for each in network(network.read(states, sheet), sheet.choices)
    ]


@question_for.register
def _order(head: EventOrder, doc: Doc) -> Question | None:
    if not (datings := get_datings(doc)):
        return None
    question = order.ask(doc, datings, order.windows_of(datings))

    def ask(network: Any, states: Tensor) -> Answers:
        positions = network(states, question)
        return [(1, _yes_or_no(positions - positions[:, None]))]

    return ask


@question_for.register
def _stays(head: StayFinder, doc: Doc) -> Question | None:
    scenes = list(map(find_wording, Survey(doc).scenes()))

    def ask(network: Any, states: Tensor) -> Answers:
        found = zip(*(network(states, scene) for scene in scenes), strict=True)
        labels, odds = (torch.cat(each, dim=1).mean(dim=0) for each in found)
        return [(1, labels), (1, _yes_or_no(odds))]

    return ask if scenes else None


@question_for.register
def _entries(head: EntryFinder, doc: Doc) -> Question | None:
    if not (events := get_events(doc)):
        return None
    question = entries.ask(doc, events)
    return lambda network, states: [(1, _yes_or_no(each)) for each in network(states, question)]
