"""What the head sees of each event beside its words: grammar, dates and near relations."""

import math
from collections import defaultdict
from statistics import median
from typing import NamedTuple

import torch
from spacy.tokens import Doc
from torch import Tensor

from ...annotations.dates import days_of
from ...annotations.storage import get_links
from ...annotations.whens import Dating
from ...grammar import clauses
from ...heads.cues import bucket_cues
from ..instants import Instants
from ..scheduling import ordinals

N_BUCKETS = 512
N_NUMBERS = 12
_NEAR = 30  # An event's date is compared with those of this many events on each side.
_SIGNS = {"BEFORE": 1, "AFTER": -1}


class Question(NamedTuple):
    """A Doc's events as the network takes them."""

    words: Tensor
    cues: Tensor
    numbers: Tensor
    namesakes: Tensor  # A number for each lemma, so that its mentions can be pooled.
    links: Tensor  # (n_links, 2): the earlier and the later event of each near relation.
    link_scores: Tensor


def _cues(dating: Dating, has_date: bool) -> tuple[int, ...]:
    word, when = dating.event.root, dating.when
    shape = bool(when.earliest), bool(when.latest)
    cues = (
        dating.event.label_,
        (dating.status, has_date),
        (word.tag_, clauses.tense(word), has_date),
        word.dep_,
        (clauses.is_past_perfect(word), clauses.is_aside(word)),
        (when.basis, shape),
    )
    return bucket_cues(cues, N_BUCKETS)


def _days_ahead(day: float, now: float | None) -> float:
    if now is None or math.isinf(day):
        return 0.0
    return math.copysign(math.log1p(abs(day - now)), day - now) / 5


def _date_numbers(windows: list[tuple[float, float]], index: int, now: float | None) -> list[float]:
    low, high = windows[index]
    near = windows[max(0, index - _NEAR) : index + _NEAR + 1]
    middles = [(a + b) / 2 for a, b in near if math.isfinite(b - a)]
    usual = median(middles) if middles else None
    return [
        *(_days_ahead(day, anchor) for day in (low, high) for anchor in (now, usual)),
        _days_ahead((low + high) / 2, usual) if math.isfinite(high - low) else 0.0,
        _days_ahead(high - low, 0.0),
        sum(other < low for _, other in near) / len(near),
        sum(high < other for other, _ in near) / len(near),
    ]


def windows_of(datings: list[Dating]) -> list[tuple[float, float]]:
    """Return each event's first and last day, all in one zone, as the timeline reckons them."""
    instants = Instants([each.when for each in datings])
    return [ordinals(instants.at_home(n, each.when)) for n, each in enumerate(datings)]


def near_orders(doc: Doc, datings: list[Dating]) -> dict[tuple[int, int], float]:
    """Return the score of each (earlier, later) pair that the start relations give."""
    number = {each.event.start: index for index, each in enumerate(datings)}
    return {
        (number[a.start], number[b.start])[:: _SIGNS[label]]: 1.0 if score is None else score  # type: ignore[misc]
        for a, b, label, score in get_links(doc, "start")
        if label in _SIGNS and a.start in number and b.start in number
    }


def ask(doc: Doc, datings: list[Dating], windows: list[tuple[float, float]]) -> Question:
    now = days_of(doc._.document_date)[1].toordinal() if doc._.document_date else None
    orders = near_orders(doc, datings)
    ahead, behind = defaultdict[int, float](float), defaultdict[int, float](float)
    for (earlier, later), score in orders.items():
        ahead[earlier] += score
        behind[later] += score
    numbers = [
        [
            *_date_numbers(windows, n, now),
            (behind[n] - ahead[n]) / (1 + behind[n] + ahead[n]),
            math.log1p(ahead[n]) / 2,
            math.log1p(behind[n]) / 2,
            1 / (1 + n / 4),
        ]
        for n in range(len(datings))
    ]
    lemmas: dict[tuple[str, int], int] = {}
    keys = ((clauses.lemma(each.event.root)[:6], n // 200) for n, each in enumerate(datings))
    return Question(
        torch.tensor([each.event.root.i for each in datings]),
        torch.tensor([_cues(each, now is not None) for each in datings]),
        torch.tensor(numbers),
        torch.tensor([lemmas.setdefault(key, len(lemmas)) for key in keys]),
        torch.tensor(list(orders), dtype=torch.long).reshape(-1, 2),
        torch.tensor(list(orders.values())),
    )
