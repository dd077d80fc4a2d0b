"""Find the frames of many Docs in shared batches, and of a long Doc a stretch at a time."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import torch
from spacy.tokens import Doc, Span
from spacy.util import minibatch
from torch import Tensor

from ..annotations.given import given_spans
from ..annotations.sentences import sentence_words
from ..annotations.storage import PREDICATES, Frame
from ..encoder.saving import token_batches
from ..encoder.threads import Crew, one_thread
from .decoding import decode_roles
from .model import Query, RoleNetwork, join_queries, join_rows

# Roles are sought this many words to each side of a predicate, so a run-on text costs linear time.
_REACH_WORDS = 100
_SENTENCES_AT_ONCE = 64
_TAGS_AT_ONCE = 3000
_TOKENS_AT_ONCE = 2000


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
    states: Tensor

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


Rated = list[tuple[list[_Asked], Tensor]]  # Groups of queries, with their tags' scores.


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
            states = reading.states[sentences[0][0] : sentences[-1][-1] + 1]
            yield _Stretch(reading, given, sentences, states)


def _ask(network: RoleNetwork, batch: list[_Stretch]) -> tuple[Tensor, list[_Asked]]:
    """Return the parts of the batch's words, and a query for each predicate."""
    shifts, shifted = [], []
    n_tokens = 0
    for each in batch:
        shifts.append(n_tokens - each.start)
        shifted.append([[word + shifts[-1] for word in words] for words in each.sentences])
        n_tokens += len(each)
    rows = join_rows([words for own in shifted for words in own])
    parts, verbs = network.survey([each.states for each in batch], *rows)
    found = set(verbs.tolist())
    asked: list[_Asked] = []
    for each, shift, sentences in zip(batch, shifts, shifted, strict=True):
        predicates = found if each.given is None else {start + shift for start in each.given}
        asked += (_Asked(each, shift, query) for query in find_queries(sentences, predicates))
    return parts, asked


def _rate(network: RoleNetwork, batch: list[_Stretch]) -> Rated:
    """Do the arithmetic. It touches no Doc, so any thread may."""
    # Fused steps would round differently.
    with torch.no_grad(), torch.jit.optimized_execution(False), one_thread():
        parts, asked = _ask(network, batch)
        return [
            (group, network.rate(parts, *join_queries([each.query for each in group])))
            for group in token_batches(sorted(asked, key=len), _TAGS_AT_ONCE)
        ]


def _add_frames(rated: Rated, labels: Sequence[str], threshold: float) -> None:
    for group, log_probabilities in rated:
        scores = log_probabilities.numpy()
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


def start_frames(
    network: RoleNetwork,
    readings: Sequence[Reading],
    labels: Sequence[str],
    threshold: float,
    crew: Crew,
) -> Callable[[], list[list[Frame]]]:
    """Begin to find each reading's frames, with the roles that score `threshold`."""
    is_int8 = not isinstance(network.tags, torch.nn.Linear)
    works: deque[Callable[[], Rated]] = deque()
    # In float32 on a CPU, the last bits would depend on the batch.
    is_shared = is_int8 or network.distance.weight.is_cuda
    for together in [readings] if is_shared else [[each] for each in readings]:
        for batch in token_batches(_stretches(together), _TOKENS_AT_ONCE):
            work = partial(_rate, network, batch)
            works.append(crew.start(work) if is_int8 else work)

    def finish() -> list[list[Frame]]:
        while works:
            _add_frames(works.popleft()(), labels, threshold)
        return [sorted(each.frames, key=lambda frame: frame.predicate.start) for each in readings]

    return finish
