"""Find the frames of many Docs in shared batches, and of a long Doc a stretch at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import torch
from spacy.util import minibatch
from torch import Tensor

from ..encoder.kernels import scripted
from ..encoder.saving import token_batches
from ..encoder.threads import Crew, one_thread
from .decoding import decode_roles
from .model import Query, RoleNetwork, join_queries, join_rows

# Roles are sought this many words to each side of a predicate, so a run-on text costs linear time.
_REACH_WORDS = 100
_SENTENCES_AT_ONCE = 64
_TAGS_AT_ONCE = 3000
_TOKENS_AT_ONCE = 2000

Roles = dict[int, list[tuple[int, int, int]]]  # Each predicate's: start, end and label.


@dataclass
class Reading:
    """All that the roles of a Doc depend on. It holds no Doc, so any thread may work on it."""

    sentences: list[list[int]]
    given: set[int] | None  # The user's predicates.
    states: Tensor = field(compare=False)


@dataclass
class _Stretch:
    owner: int
    given: set[int] | None
    sentences: list[list[int]]
    states: Tensor  # The whole Doc's.

    @property
    def start(self) -> int:
        return self.sentences[0][0]

    def __len__(self) -> int:
        return self.sentences[-1][-1] + 1 - self.start


@dataclass
class _Asked:
    owner: int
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


def _stretches(owner: int, reading: Reading) -> Iterator[_Stretch]:
    for sentences in minibatch(reading.sentences, _SENTENCES_AT_ONCE):
        yield _Stretch(owner, reading.given, sentences, reading.states)


def _ask(network: RoleNetwork, batch: list[_Stretch]) -> tuple[Tensor, list[_Asked]]:
    """Return the parts of the batch's words, and a query for each predicate."""
    shifts, shifted = [], []
    n_tokens = 0
    for each in batch:
        shifts.append(n_tokens - each.start)
        shifted.append([[word + shifts[-1] for word in words] for words in each.sentences])
        n_tokens += len(each)
    rows = join_rows([words for own in shifted for words in own])
    states = [each.states[each.start : each.start + len(each)] for each in batch]
    parts, verbs = network.survey(states, *rows)
    found = set(verbs.tolist())
    asked: list[_Asked] = []
    for each, shift, sentences in zip(batch, shifts, shifted, strict=True):
        predicates = found if each.given is None else {start + shift for start in each.given}
        asked += (_Asked(each.owner, shift, query) for query in find_queries(sentences, predicates))
    return parts, asked


@cache
def _decoder() -> Callable[..., Tensor]:
    return scripted(decode_roles)


def _find(
    network: RoleNetwork, decode: Callable[..., Tensor], batch: list[_Stretch], threshold: float
) -> dict[int, Roles]:
    """Return the roles of each owner's stretches, with few steps that need the GIL."""
    found: dict[int, Roles] = {each.owner: {} for each in batch}
    # Fused steps would round differently.
    with torch.no_grad(), torch.jit.optimized_execution(False), one_thread():
        parts, asked = _ask(network, batch)
        for group in token_batches(sorted(asked, key=len), _TAGS_AT_ONCE):
            words, lengths, positions = join_queries([each.query for each in group])
            scores = network.rate(parts, words, lengths, positions)
            tokens: list[int] = []
            roles = {}
            for owner, shift, (own, position) in ((a.owner, a.shift, a.query) for a in group):
                roles[len(tokens) + position] = found[owner].setdefault(own[position] - shift, [])
                tokens += [word - shift for word in own]
            for verb, first, last, label in decode(scores, lengths, positions, threshold).tolist():
                roles[verb].append((tokens[first], tokens[last] + 1, label))
    return found


def start_roles(
    network: RoleNetwork, readings: Sequence[Reading], threshold: float, crew: Crew
) -> Callable[[], list[Roles]]:
    """Begin to find each reading's predicates, with the roles that score `threshold`."""
    is_int8 = not isinstance(network.tags, torch.nn.Linear)
    stretches = [list(_stretches(*each)) for each in enumerate(readings)]
    # In float32 on a CPU, the last bits would depend on the batch.
    if is_int8 or network.distance.weight.is_cuda:
        stretches = [[each for own in stretches for each in own]]
    works: list[Callable[[], dict[int, Roles]]] = []
    for together in stretches:
        for batch in token_batches(together, _TOKENS_AT_ONCE):
            work = partial(_find, network, _decoder(), batch, float(threshold))
            works.append(crew.start(work) if is_int8 else work)

    def finish() -> list[Roles]:
        found: list[Roles] = [{} for _ in readings]
        for work in works:
            for owner, roles in work().items():
                found[owner] |= roles
        return found

    return finish
