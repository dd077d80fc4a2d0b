"""Find the frames of many Docs in shared batches, and of a long Doc a stretch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch
from spacy.tokens import Doc, Span
from spacy.util import minibatch
from torch import Tensor

from ..annotations.given import given_spans
from ..annotations.sentences import sentence_words
from ..annotations.storage import PREDICATES, Frame
from ..encoder.saving import token_batches
from .decoding import decode_roles
from .model import Query, RoleNetwork

# Roles are sought this many words to each side of a predicate, so a run-on text costs linear time.
_REACH_WORDS = 100
_SENTENCES_AT_ONCE = 64
_TAGS_AT_ONCE = 3000
TOKENS_AT_ONCE = 2000


@dataclass
class Reading:
    """A Doc, its states, and the frames found so far."""

    doc: Doc
    states: Tensor
    frames: list[Frame] = field(default_factory=list)


@dataclass
class _Stretch:
    reading: Reading
    given: dict[int, Span] | None  # The user's predicates.
    sentences: list[list[int]]

    @property
    def start(self) -> int:
        return self.sentences[0][0]

    def __len__(self) -> int:
        return self.sentences[-1][-1] + 1 - self.start


@dataclass
class _Asked:
    stretch: _Stretch
    shift: int  # From the Doc's tokens to the batch's.
    query: Query

    def __len__(self) -> int:
        return len(self.query.words)


def find_queries(sentences: list[list[int]], predicates: set[int]) -> Iterator[Query]:
    for words in sentences:
        for position, word in enumerate(words):
            if word in predicates:
                start = max(0, position - _REACH_WORDS)
                yield Query(words[start : position + _REACH_WORDS + 1], position - start)


def _stretches(readings: Sequence[Reading]) -> Iterator[_Stretch]:
    for reading in readings:
        verbs = given_spans(reading.doc, PREDICATES)
        given = None if verbs is None else {span.start: span for span in verbs}
        for sentences in minibatch(sentence_words(reading.doc), _SENTENCES_AT_ONCE):
            yield _Stretch(reading, given, sentences)


def _ask(network: RoleNetwork, batch: list[_Stretch]) -> tuple[Tensor, list[_Asked]]:
    """Return the batch's words in context, and a query for each predicate."""
    like = next(network.project.parameters())
    projected, shifts, shifted = [], [], []
    n_tokens = 0
    for each in batch:
        projected.append(network.project(each.reading.states[each.start :][: len(each)].to(like)))
        shifts.append(n_tokens - each.start)
        shifted.append([[word + shifts[-1] for word in words] for words in each.sentences])
        n_tokens += len(each)
    context = network.read_projected(torch.cat(projected), [x for own in shifted for x in own])
    found = set(network.is_predicate(context).gt(0).nonzero()[:, 0].tolist())
    asked: list[_Asked] = []
    for each, shift, sentences in zip(batch, shifts, shifted, strict=True):
        predicates = found if each.given is None else {start + shift for start in each.given}
        asked += (_Asked(each, shift, query) for query in find_queries(sentences, predicates))
    return context, asked


def find_frames(
    network: RoleNetwork, readings: Sequence[Reading], labels: Sequence[str], threshold: float
) -> None:
    """Fill each reading's frames, with the roles that score `threshold`."""
    for batch in token_batches(_stretches(readings), TOKENS_AT_ONCE):
        context, asked = _ask(network, batch)
        parts = network.parts(context)
        for group in token_batches(sorted(asked, key=len), _TAGS_AT_ONCE):
            logits = network.tag_parts(parts, [each.query for each in group])
            scores = logits.log_softmax(dim=1).cpu().numpy()
            for each in group:
                stretch, shift, (words, position) = each.stretch, each.shift, each.query
                doc, verb = stretch.reading.doc, words[position] - shift
                own, scores = scores[: len(words)], scores[len(words) :]
                roles = [
                    Span(doc, words[start] - shift, words[end - 1] + 1 - shift, labels[label])
                    for start, end, label, score in decode_roles(own, position)
                    if score >= threshold
                ]
                predicate = (stretch.given or {}).get(verb) or Span(doc, verb, verb + 1, "V")
                stretch.reading.frames.append(Frame(predicate, roles))
    for reading in readings:
        reading.frames.sort(key=lambda frame: frame.predicate.start)
