"""The `time_linker` component: each event's reference time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch, registry
from thinc.api import Model
from torch import Tensor, nn

from ..annotations.storage import (
    EVENTS,
    TIMES,
    TimeLink,
    get_events,
    get_time_links,
    get_times,
    set_time_links,
)
from ..annotations.tasks import DevSet, Task, declare
from ..errors import TemporalError
from ..heads.joining import JoiningHead, Steps, end_to_end, join, share_out, sizes
from ..heads.model import LISTENER_CONFIG
from ..heads.pipe import Scorer, align
from ..heads.scoring import meet
from .model import LinkNetwork, Option, Question, ask, find_options

_LABELS = ["IS_INCLUDED", "BEFORE", "AFTER"]
_EVENTS_AT_ONCE = 1024


def _same_time(first: Span | None, second: Span | None) -> bool:
    if first is None or second is None:
        return first is second
    return meet(first, second)


def _weigh(
    network: LinkNetwork, states: Sequence[Tensor], questions: Sequence[Question]
) -> Sequence[Tensor]:
    n_tokens, n_events = sizes(states), sizes(each.words for each in questions)
    n_times = sizes(each.time_lengths for each in questions)
    joined = join(questions, words=n_tokens, time_words=n_tokens, times=n_times, owners=n_events)
    return share_out(network(end_to_end(states), joined), n_events)


class TimeLinker(JoiningHead):
    """Links each event to a time expression, or to the document's date."""

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return _LABELS

    def gold_logits(self, example: Example, states: Tensor) -> list[tuple[Tensor, Tensor]]:
        doc = example.predicted
        gold = [
            (e, link) for link in get_time_links(example.reference) if (e := align(link.event, doc))
        ]
        if not gold:
            return []
        events = [event for event, _ in gold]
        options = list(find_options(doc, events))
        targets = []
        for own, (_, link) in zip(options, gold, strict=True):
            row = next(
                (n for n, option in enumerate(own) if _same_time(option.time, link.time)), None
            )
            targets.append(-100 if row is None else row * len(_LABELS) + _LABELS.index(link.label))
        logits = self.network(states, ask(events, options))
        return [(logits, torch.tensor(targets, device=logits.device))]

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        read = [
            each for pair in zip(examples, states, strict=True) for each in self.gold_logits(*pair)
        ]
        if not read:
            return None
        logits, targets = map(torch.cat, zip(*read, strict=True))
        return nn.functional.cross_entropy(logits, targets, reduction="sum") / len(targets)

    def steps(self, doc: Doc, states: Tensor) -> Steps[list[TimeLink]]:
        if EVENTS not in doc.spans or TIMES not in doc.spans:
            raise TemporalError(
                f"'{self.name}' needs events and times. Put 'event_detector' and 'timex' before "
                "it, or disable it too."
            )
        if not (events := get_events(doc)):
            return []
        links: list[TimeLink] = []
        for batch in minibatch(
            zip(events, find_options(doc, events), strict=True), _EVENTS_AT_ONCE
        ):
            links += self._link(batch, (yield _weigh, states, ask(*zip(*batch, strict=True))))
        return links

    def _link(self, batch: list[tuple[Span, list[Option]]], logits: Tensor) -> Iterator[TimeLink]:
        beliefs = (logits / self.temperature()).softmax(dim=1).numpy()
        beliefs = beliefs.reshape(len(batch), -1, len(_LABELS))
        for (event, own), belief in zip(batch, beliefs, strict=True):
            row = belief.sum(axis=1).argmax()
            label = belief[row].argmax()
            yield TimeLink(event, own[row].time, _LABELS[label], float(belief[row, label]))

    def annotate(self, doc: Doc, prediction: list[TimeLink]) -> None:
        set_time_links(doc, prediction)


def score_time_links(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """Return the share of gold links whose time is found, and that share for two baselines."""
    rows = []
    for example in examples:
        found = {link.event.start_char: link for link in get_time_links(example.predicted)}
        times = get_times(example.predicted)
        for gold in get_time_links(example.reference):
            link = found.get(gold.event.start_char)
            is_right = link is not None and _same_time(link.time, gold.time)
            gaps = [
                max(t.start_char - gold.event.end_char, gold.event.start_char - t.end_char)
                for t in times
            ]
            nearest = times[gaps.index(min(gaps))] if times else None
            is_labelled = is_right and link is not None and link.label == gold.label
            rows.append((is_right, is_labelled, _same_time(nearest, gold.time), gold.time is None))
    names = ("accuracy", "labelled_accuracy", "nearest_baseline", "date_baseline")
    elsewhen = [row[0] for row in rows if not row[3]]
    share = sum(elsewhen) / len(elsewhen) if elsewhen else None
    return {"time_links_elsewhen_accuracy": share} | {
        f"time_links_{name}": sum(row[n] for row in rows) / len(rows) if rows else None
        for n, name in enumerate(names)
    }


@registry.scorers("spacy_temporal.time_link_scorer.v1")
def make_time_link_scorer() -> Scorer:
    return score_time_links


@Language.factory(
    "time_linker",
    requires=["token.dep", "doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_temporal.TimeLinker.v1", "tok2vec": LISTENER_CONFIG},
        "scorer": {"@scorers": "spacy_temporal.time_link_scorer.v1"},
    },
    default_score_weights={"time_links_accuracy": 0.5, "time_links_labelled_accuracy": 0.5},
)
def make_time_linker(nlp: Language, name: str, model: Model, scorer: Callable | None) -> TimeLinker:
    return TimeLinker(nlp, model, name, scorer)


declare(
    Task(
        "time_linker",
        fills=(),
        uses=("event_detector", "timex", "time_anchors"),
        dev=DevSet("time_links/dev.spacy", (EVENTS, TIMES), parsed=True),
    )
)
