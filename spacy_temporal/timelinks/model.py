"""Score each event's possible reference times, from token states and the shape of the sentence."""

import bisect
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import torch
from spacy.tokens import Doc, Span
from spacy.util import registry
from torch import Tensor, nn

from ..annotations.sentences import sentence_numbers
from ..annotations.storage import get_times
from ..expressions.parsing import parse
from ..grammar import clauses
from ..heads.cues import bucket_cues, index_tensor
from ..heads.model import Tok2Vec, head_model
from .attachment import signal_of

# Times before and after the event, and at the top of the text.
_N_BACK, _N_AHEAD, _N_LEAD = 6, 2, 2
_N_BUCKETS = 4096


class Option(NamedTuple):
    time: Span | None  # None is the document's date.
    cues: tuple[int, ...]


def _bucket(number: int) -> int:
    size = abs(number)
    return (size if size < 4 else 4 if size < 8 else 5) * (1 if number >= 0 else -1)


@lru_cache(maxsize=2**12)
def _crossed(own: tuple[object, ...], apart: object, path: object) -> tuple[int, ...]:
    return bucket_cues(tuple((cue, apart, path) for cue in own), _N_BUCKETS, 10)


def _time_cues(time: Span) -> tuple[object, ...]:
    found = parse(time.text)
    kind = found and (
        found.type,
        bool(found.fixed),
        bool(found.year),
        bool(found.day or found.weekday),
    )
    verb = clauses.governing_verb(time.root)
    clause = (verb.dep_, clauses.tense(verb)) if verb is not None else None
    return kind, signal_of(time), clause, clauses.is_aside(time.root), time.root.dep_


def find_options(doc: Doc, events: list[Span]) -> Iterator[list[Option]]:
    """Yield each event's options. The first is the document's date."""
    times, sentence = get_times(doc), sentence_numbers(doc)
    starts, described = [time.start for time in times], list(map(_time_cues, times))
    verbs = [clauses.governing_verb(time.root) for time in times]
    tenses = [None if verb is None else clauses.tense(verb) for verb in verbs]
    dated = {verb.i for verb in verbs if verb is not None}
    for event in events:
        word, at = event.root, bisect.bisect(starts, event.start)
        tense = clauses.tense(word), clauses.is_past_perfect(word)
        own = (word.tag_, word.dep_, tense, clauses.is_aside(word), word.i in dated)
        near = {*range(max(0, at - _N_BACK), at + _N_AHEAD), *range(min(at, _N_LEAD))}
        rows: list[tuple[Span | None, tuple[object, ...]]] = [(None, (None,) * 10)]
        for index in sorted(n for n in near if n < len(times)):
            time, verb = times[index], verbs[index]
            apart = _bucket(sentence[time.start] - sentence[word.i])
            if verb is None or apart:
                path = None
            elif verb == word or word.is_ancestor(time.root):
                path = "own" if verb == word else f"below {verb.dep_}"
            else:
                path = f"above {word.dep_}" if verb.is_ancestor(word) else "beside"
            place = apart, _bucket(index - at), index == 0, path
            same_tense = tenses[index] == tense[0]
            rows.append((time, (*place, same_tense, *described[index])))
        yield [
            Option(
                found,
                bucket_cues(cues, _N_BUCKETS)
                + _crossed(own, cues[0], cues[3])
                + bucket_cues(((cues[5], cues[0], cues[1]),), _N_BUCKETS, 15),
            )
            for found, cues in rows
        ]


class Question(NamedTuple):
    words: Tensor  # One for each event.
    time_words: Tensor  # The times' words, end to end.
    time_lengths: Tensor
    times: Tensor  # This and the rest have a row for each option. The document's date is -1.
    owners: Tensor
    slots: Tensor
    cues: Tensor


def ask(events: Sequence[Span], options: Sequence[list[Option]]) -> Question:
    flat = [option for own in options for option in own]
    times = {option.time.start: option.time for option in flat if option.time}
    row_of = {start: row for row, start in enumerate(times)}
    columns: tuple[list[Any], ...] = (
        [event.root.i for event in events],
        [word for time in times.values() for word in range(time.start, time.end)],
        list(map(len, times.values())),
        [row_of[option.time.start] if option.time else -1 for option in flat],
        [row for row, own in enumerate(options) for _ in own],
        [slot for own in options for slot in range(len(own))],
        [option.cues for option in flat],
    )
    return Question._make(map(index_tensor, columns))


class LinkNetwork(nn.Module):
    def __init__(self, width: int, n_labels: int, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.event, self.time = (
            nn.Sequential(nn.Dropout(dropout), nn.Linear(width, hidden_width), nn.Tanh())
            for _ in range(2)
        )
        self.document_date = nn.Parameter(torch.zeros(1, hidden_width))
        self.cues = nn.EmbeddingBag(_N_BUCKETS, 32, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.1)
        self.output = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(3 * hidden_width + 32, 2 * hidden_width),
            nn.GELU(),
            nn.Linear(2 * hidden_width, n_labels),
        )

    def forward(self, states: Tensor, question: Question) -> Tensor:
        """Return (n_events, n_options * n_labels). An option that an event lacks is impossible."""
        like = self.document_date
        words, time_words = (states[each.to(states.device)].to(like) for each in question[:2])
        lengths, times, owners, slots, cues = (each.to(like.device) for each in question[2:])
        time_of_word = torch.repeat_interleave(lengths)
        sums = like.new_zeros(len(lengths), words.shape[1]).index_add(0, time_of_word, time_words)
        time = torch.cat([like, self.time(sums / lengths[:, None])])[times + 1]
        event = self.event(words)[owners]
        scores = self.output(torch.cat([event, time, event * time, self.cues(cues)], dim=1))
        n_options = 1 + _N_BACK + _N_AHEAD + _N_LEAD
        logits = scores.new_full((len(words), n_options, scores.shape[1]), -1e4)
        logits[owners, slots] = scores
        return logits.flatten(start_dim=1)


@registry.architectures("spacy_temporal.TimeLinker.v1")
def build_time_linker(tok2vec: Tok2Vec, hidden_width: int = 64, dropout: float = 0.3) -> Tok2Vec:
    build = partial(LinkNetwork, hidden_width=hidden_width, dropout=dropout)
    return head_model("time-linker", tok2vec, build)
