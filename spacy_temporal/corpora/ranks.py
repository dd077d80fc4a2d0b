"""The order of the labelled passages' events, from the ranks in `assets/orders`."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.sentences import sentence_numbers
from ..annotations.storage import EVENTS, VAGUE, Link, get_events, set_links
from ..errors import TemporalError
from .passages.labels import Event, Passage

RANKS = "orders/ranks.txt"  # In the folder of assets.

_NUMBER = r"-?\d+(?:\.\d+)?"
_ANSWER = re.compile(rf"(\d+)=(?:(\?)|({_NUMBER})|({_NUMBER})?\.\.({_NUMBER})?)")


class Rank(NamedTuple):
    """An event starts somewhere from `low` to `high`."""

    low: float
    high: float

    def relation(self, other: "Rank") -> str:
        if self.high < other.low:
            return "BEFORE"
        if other.high < self.low:
            return "AFTER"
        return "SIMULTANEOUS" if self.low == self.high and self == other else VAGUE


def ranked_events(passage: Passage) -> list[Event]:
    events = (each for each in passage.labels.events if each.status in ("happened", "scheduled"))
    return sorted(events, key=lambda event: event.start)


def _read_line(answers: str, n_events: int, where: str) -> list[Rank]:
    ranks: dict[int, Rank] = {}
    for answer in answers.split():
        if match := _ANSWER.fullmatch(answer):
            number, _, point, low, high = match.groups()
            rank = Rank(float(point or low or -math.inf), float(point or high or math.inf))
        if not match or rank.low > rank.high or int(number) in ranks:
            raise TemporalError(f"{where}: '{answer}' is no rank, or a second one. Correct it.")
        ranks[int(number)] = rank
    if wrong := sorted(ranks.keys() ^ set(range(1, n_events + 1))):
        raise TemporalError(f"{where}: rank events 1 to {n_events}, and so correct {wrong}.")
    return [ranks[number] for number in sorted(ranks)]


def read_ranks(path: Path, passages: Iterable[Passage]) -> dict[str, list[Rank]]:
    """Return, for each of those passages that the file has, the ranks of its `ranked_events`."""
    rows = (line.rpartition(":") for line in path.read_text(encoding="utf-8").splitlines())
    answers = {name.strip(): rest for name, _, rest in rows}
    return {
        each.id: _read_line(answers[each.id], len(ranked_events(each)), f"{path}, {each.id}")
        for each in passages
        if each.id in answers
    }


def ranked_links(doc: Doc, passage: Passage, ranks: list[Rank]) -> list[Link]:
    """Relate the starts of every two ranked events, on a Doc of the passage's text.

    If the Doc has events, the links join those, and an event that it lacks is left out.
    """
    found, events = {word.i: event for event in get_events(doc) for word in event}, {}
    for event, rank in zip(ranked_events(passage), ranks, strict=True):
        span = doc.char_span(event.start, event.end, alignment_mode="expand")
        if span and EVENTS in doc.spans:
            span = next((found[word.i] for word in span if word.i in found), None)
        if span:
            events[span.start] = span, rank
    pairs = combinations(events.values(), 2)
    return [Link(a, b, first.relation(second)) for (a, first), (b, second) in pairs]


def convert_ranks(
    path: Path, passages: list[Passage], nlp: Language
) -> tuple[dict[str, list[Doc]], Counter[str]]:
    """Give the passages start relations within a sentence and between neighbouring ones.

    News is left to MATRES, which calls fewer pairs VAGUE.
    """
    files: dict[str, list[Doc]] = defaultdict(list)
    counts: Counter[str] = Counter()
    ranks = read_ranks(path, (passage for passage in passages if passage.genre != "news"))
    ranked = ((passage.text, passage) for passage in passages if passage.id in ranks)
    for doc, passage in nlp.pipe(ranked, as_tuples=True):
        sentence, links = sentence_numbers(doc), ranked_links(doc, passage, ranks[passage.id])
        near = [x for x in links if sentence[x.target.start] - sentence[x.source.start] <= 1]
        doc._.document_id, doc._.document_date = passage.id, passage.date
        set_links(doc, "start", near)
        files[f"ranks/{passage.split}"].append(doc)
        counts[f"Passages' start pairs, {passage.split}"] += len(near)
    return files, counts
