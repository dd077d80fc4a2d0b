"""Score each event's possible reference times, from token states and the shape of the sentence."""

import bisect
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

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

    def forward(self, states: Tensor, events: list[Span], options: list[list[Option]]) -> Tensor:
        """Return (n_events, n_options * n_labels). An option that an event lacks is impossible."""
        tensor = partial(torch.tensor, device=self.document_date.device)
        flat = [option for own in options for option in own]
        times = {option.time.start: option.time for option in flat if option.time}
        row_of = {start: row for row, start in enumerate(times, start=1)}
        means = [states[t.start : t.end].to(self.document_date).mean(dim=0) for t in times.values()]
        read = torch.cat([self.document_date, *([self.time(torch.stack(means))] if means else [])])
        time = read[[row_of[option.time.start] if option.time else 0 for option in flat]]
        owners = tensor([row for row, own in enumerate(options) for _ in own])
        event = self.event(states[[each.root.i for each in events]].to(self.document_date))[owners]
        cues = self.cues(index_tensor([option.cues for option in flat]).to(owners.device))
        scores = self.output(torch.cat([event, time, event * time, cues], dim=1))
        logits = scores.new_full(
            (len(events), 1 + _N_BACK + _N_AHEAD + _N_LEAD, scores.shape[1]), -1e4
        )
        logits[owners, tensor([n for own in options for n in range(len(own))])] = scores
        return logits.flatten(start_dim=1)


@registry.architectures("spacy_temporal.TimeLinker.v1")
def build_time_linker(tok2vec: Tok2Vec, hidden_width: int = 64, dropout: float = 0.3) -> Tok2Vec:
    build = partial(LinkNetwork, hidden_width=hidden_width, dropout=dropout)
    return head_model("time-linker", tok2vec, build)
