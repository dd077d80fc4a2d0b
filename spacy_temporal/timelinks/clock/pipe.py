"""The `story_clock` component: the days within which each event, and each other verb, starts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy
import torch
from spacy.attrs import POS
from spacy.language import Language
from spacy.symbols import AUX, VERB
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model
from torch import Tensor

from ...annotations.storage import EVENTS, TIMES, get_events
from ...annotations.structure import get_sections
from ...annotations.tasks import Task, declare
from ...annotations.whens import OPEN, Bounds, Placing, get_placings, set_placings
from ...errors import TemporalError
from ...grammar.clauses import is_verb
from ...heads.joining import JoiningHead, Steps, end_to_end, join, share_out, sizes
from ...heads.model import LISTENER_CONFIG
from ...heads.pipe import Scorer, align
from ...heads.scoring import meet
from .bars import BARRED, handicaps
from .deciding import Stakes, decide
from .features import Choices, Sheet, describe
from .lapses import Lapses
from .model import IMPOSSIBLE, ClockNetwork, Read, Scores
from .options import FIRST_BACK, NEVER, Mark

_WORDS_AT_ONCE = 256


class _Lesson(NamedTuple):
    sheet: Sheet
    windows: Tensor  # Which are right.
    own: Tensor
    weights: Tensor


def _lesson(example: Example) -> _Lesson | None:
    """A bound that no option gives is taught as the nearest that keeps the window true."""
    doc = example.predicted
    gold = [
        (w.root.i, each) for each in get_placings(example.reference) if (w := align(each.word, doc))
    ]
    if not gold:
        return None
    sheet = describe(doc, [word for word, _ in gold])
    wanted = numpy.array(
        [
            [
                day.toordinal() if day else end
                for day, end in zip(each.when[:2], (-NEVER, NEVER), strict=True)
            ]
            for _, each in gold
        ]
    )
    errors = numpy.log1p(abs(sheet.days - wanted[:, None]))
    costs = errors[:, :, None, 0] + errors[:, None, :, 1]
    costs[sheet.days[:, :, None, 0] > sheet.days[:, None, :, 1]] = numpy.inf
    is_late, is_early = sheet.days[..., 0] > wanted[:, 1:], sheet.days[..., 1] < wanted[:, :1]
    costs[is_late[:, :, None] | is_early[:, None]] = numpy.inf
    costs = costs.reshape(len(gold), -1)
    own = numpy.array(
        [
            [
                bool(each.own and (time := sheet.marks[n].time) and meet(time, each.own))
                for n in slots
            ]
            for slots, (_, each) in zip(sheet.slots.tolist(), gold, strict=True)
        ]
    )
    own[:, :FIRST_BACK] = False
    own[:, 0] = ~own.any(axis=1)
    weights = torch.tensor([each.score or 1.0 for _, each in gold])
    is_best = costs <= costs.min(axis=1, keepdims=True) + 1e-6
    return _Lesson(sheet, torch.as_tensor(is_best), torch.as_tensor(own), weights)


def _surprise(logits: Tensor, is_right: Tensor) -> Tensor:
    right = logits.masked_fill(~is_right.to(logits.device), 2 * IMPOSSIBLE)
    return logits.logsumexp(dim=1) - right.logsumexp(dim=1)


def _read(network: ClockNetwork, states: Sequence[Tensor], sheets: Sequence[Sheet]) -> list[Read]:
    n_tokens, n_sentences = sizes(states), [int(each.sentences[-1]) + 1 for each in sheets]
    joined = join(sheets, words=n_tokens, sentences=n_sentences, mark_words=n_tokens)
    read = network.read(end_to_end(states), joined, n_sentences)
    counts = sizes(each.words for each in sheets), sizes(each.marks for each in sheets)
    parts = map(Tensor.split_with_sizes, read, counts * 2)
    return list(map(Read, *parts))


def _score(network: ClockNetwork, reads: Sequence[Read], asked: Sequence[Choices]) -> list[Scores]:
    scores = network(join(reads), join(asked, marks=sizes(each.marks for each in reads)))
    return list(map(Scores, *(share_out(each, sizes(a.marks for a in asked)) for each in scores)))


def _verbs(doc: Doc) -> list[int]:
    parts = doc.to_array(POS)
    return [i for i in ((parts == VERB) | (parts == AUX)).nonzero()[0].tolist() if is_verb(doc[i])]


def _bounds(first: Mark, last: Mark) -> Bounds:
    earliest = None if first.kind == "open" else first.days[0]
    latest = None if last.kind == "open" else last.days[1]
    if not (earliest or latest):
        return OPEN
    for mark in (first, last):
        if mark.days == (earliest, latest) and not mark.is_derived:
            return Bounds(earliest, latest, "carried", mark.time)
    return Bounds(earliest, latest, "inferred", first.time or last.time)


class StoryClock(JoiningHead):
    """Chooses the dates that bound each word. `timeline` weighs them with the other evidence."""

    def __init__(
        self, nlp: Language, model: Model, name: str, scorer: Scorer | None, stakes: Stakes
    ) -> None:
        super().__init__(nlp, model, name, scorer)
        self.stakes = stakes

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return ["window"]

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        losses = []
        for example, own_states in zip(examples, states, strict=True):
            if lesson := self.lesson(example, _lesson):
                read = self.network.read(own_states, lesson.sheet)
                scores = self.network(read, lesson.sheet.choices)
                loss = _surprise(scores.windows, lesson.windows) + _surprise(scores.own, lesson.own)
                losses.append(loss * lesson.weights.to(loss))
        return torch.cat(losses).mean() if losses else None

    def steps(self, doc: Doc, states: Tensor) -> Steps[list[Placing]]:
        if EVENTS not in doc.spans or TIMES not in doc.spans:
            raise TemporalError(
                f"'{self.name}' needs events and times. Put 'event_detector' and 'timex' before "
                "it, or disable it too."
            )
        words = sorted({*(e.root.i for e in get_events(doc)), *_verbs(doc)})
        if not words:
            return []
        if not (doc._.document_date or doc.spans[TIMES] or get_sections(doc)):
            return [Placing(doc[word : word + 1], OPEN, None, 1.0) for word in words]
        sheet = describe(doc, words)
        read, lapses = (yield _read, states, sheet), Lapses(doc, sheet)
        placings: list[Placing] = []
        choices = sheet.choices
        for rows in (slice(n, n + _WORDS_AT_ONCE) for n in range(0, len(words), _WORDS_AT_ONCE)):
            own = read._replace(words=read.words[rows], word_ticks=read.word_ticks[rows])
            scores = yield _score, own, Choices._make(each[rows] for each in choices)
            placings += self._place(doc, sheet, lapses, rows, scores)
        return placings

    def _place(
        self, doc: Doc, sheet: Sheet, lapses: Lapses, rows: slice, scores: Scores
    ) -> Iterator[Placing]:
        as_first, as_last = map(scores.windows.new_tensor, handicaps(doc, sheet, lapses, rows))
        windows = scores.windows - (as_first[:, :, None] + as_last[:, None]).flatten(1)
        own = scores.own - as_first * (as_first < BARRED)
        decisions = decide(windows, sheet.days[rows], self.stakes)
        slots, beliefs = sheet.slots[rows], own.softmax(1)[:, FIRST_BACK:].numpy()
        places = numpy.array([mark.word if mark.time else -1 for mark in sheet.marks])
        times = places[slots[:, FIRST_BACK:]]  # Several slots may hold one time.
        totals = ((times[:, :, None] == times[:, None]) @ beliefs[..., None])[..., 0]
        owns = numpy.where(totals.max(axis=1) > 0.5, FIRST_BACK + totals.argmax(axis=1), 0)
        columns = sheet.words[rows].tolist(), slots.tolist(), owns.tolist()
        for word, numbers, slot, first, last, score in zip(*columns, *decisions, strict=True):
            when = _bounds(sheet.marks[numbers[first]], sheet.marks[numbers[last]])
            yield Placing(doc[word : word + 1], when, sheet.marks[numbers[slot]].time, score)

    def annotate(self, doc: Doc, prediction: list[Placing]) -> None:
        set_placings(doc, prediction)


def score_placings(examples: Iterable[Example], **_kwargs: Any) -> dict[str, float | None]:
    """Return the shares of closed gold windows that hold the one found, miss it, and equal it."""
    rows = []
    for example in examples:
        found = {each.word.start_char: each.when for each in get_placings(example.predicted)}
        for word, (first, last, *_), _own, weight in get_placings(example.reference):
            if first and last:
                start, end, *_ = found.get(word.root.idx, OPEN)
                is_within = bool(start and end and first <= start and end <= last)
                is_apart = bool((start and start > last) or (end and end < first))
                rows.append((is_within, is_apart, (start, end) == (first, last), weight or 1.0))
    table = numpy.array(rows, dtype=float).reshape(-1, 4)
    shares = numpy.average(table[:, :3], 0, table[:, 3]).tolist() if rows else [None] * 3
    return dict(zip(("clock_dated", "clock_misdated", "clock_exact"), shares, strict=True))


@registry.scorers("spacy_temporal.clock_scorer.v1")
def make_clock_scorer() -> Scorer:
    return score_placings


@Language.factory(
    "story_clock",
    requires=["token.dep", "doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_temporal.StoryClock.v1", "tok2vec": LISTENER_CONFIG},
        "scorer": {"@scorers": "spacy_temporal.clock_scorer.v1"},
        "narrow_worth": 0.2,
        "wide_worth": 0.3,
        "wrong_cost": 1.5,
    },
    default_score_weights={"clock_dated": 0.5, "clock_exact": 0.5, "clock_misdated": 0.0},
)
def make_story_clock(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Callable | None,
    narrow_worth: float,
    wide_worth: float,
    wrong_cost: float,
) -> StoryClock:
    return StoryClock(nlp, model, name, scorer, Stakes(narrow_worth, wide_worth, wrong_cost))


declare(Task("story_clock", fills=(), uses=("event_detector", "timex", "time_anchors")))
