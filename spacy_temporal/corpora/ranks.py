"""The order of the events in the labelled passages and in tdg's news, from `assets/orders`."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.sentences import sentence_numbers
from ..annotations.storage import EVENTS, VAGUE, Link, get_events, set_links
from ..errors import TemporalError
from .conllu import Offsets
from .passages import read_passages
from .passages.labels import Event, Passage
from .tdg import read_tdg

RANKS, NEWS_RANKS = "orders/ranks.txt", "orders/news_ranks.txt"  # In the folder of assets.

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


class RankedText(NamedTuple):
    name: str
    text: str
    split: str
    date: str | None
    author: str | None
    ranks: dict[Offsets, Rank]


def ranked_events(passage: Passage) -> list[Event]:
    events = (each for each in passage.labels.events if each.status in ("happened", "scheduled"))
    return sorted(events, key=lambda event: event.start)


def _read_line(answers: str, where: str) -> dict[int, Rank]:
    ranks: dict[int, Rank] = {}
    for answer in answers.split():
        if match := _ANSWER.fullmatch(answer):
            number, _, point, low, high = match.groups()
            rank = Rank(float(point or low or -math.inf), float(point or high or math.inf))
        if not match or rank.low > rank.high or int(number) in ranks:
            raise TemporalError(f"{where}: '{answer}' is no rank, or a second one. Correct it.")
        ranks[int(number)] = rank
    return ranks


def _lines(path: Path) -> dict[str, str]:
    rows = (line.rpartition(":") for line in path.read_text(encoding="utf-8").splitlines())
    return {name.strip(): rest for name, _, rest in rows}


def _in_turn(answers: str, n_events: int, where: str) -> list[Rank]:
    ranks = _read_line(answers, where)
    if wrong := sorted(ranks.keys() ^ set(range(1, n_events + 1))):
        raise TemporalError(f"{where}: rank events 1 to {n_events}, and so correct {wrong}.")
    return [ranks[number] for number in sorted(ranks)]


def read_ranks(path: Path, passages: Iterable[Passage]) -> dict[str, list[Rank]]:
    """Return, for each of those passages that the file has, the ranks of its `ranked_events`."""
    answers = _lines(path)
    return {
        each.id: _in_turn(answers[each.id], len(ranked_events(each)), f"{path}, {each.id}")
        for each in passages
        if each.id in answers
    }


def read_news_ranks(path: Path) -> dict[str, dict[int, Rank]]:
    """Return each article's ranks, by the offset of each event's first character."""
    return {name: _read_line(answers, f"{path}, {name}") for name, answers in _lines(path).items()}


def ranked_passages(path: Path, passages: list[Passage]) -> Iterator[RankedText]:
    """Yield those of the passages that the file ranks."""
    answers = read_ranks(path, passages)
    for each in (passage for passage in passages if passage.id in answers):
        events = zip(ranked_events(each), answers[each.id], strict=True)
        ranks = {(event.start, event.end): rank for event, rank in events}
        yield RankedText(each.id, each.text, each.split, each.date, each.author, ranks)


def ranked_news(raw: Path, assets: Path, split: str) -> Iterator[RankedText]:
    answers = read_news_ranks(assets / NEWS_RANKS)
    for each in read_tdg(raw):
        if each.split == split and each.name in answers:
            ranks = {(at, at + 1): rank for at, rank in sorted(answers[each.name].items())}
            yield RankedText(each.name, each.text, split, each.date, None, ranks)


def ranked_links(doc: Doc, ranks: dict[Offsets, Rank]) -> list[Link]:
    """Relate the starts of every two ranked events, on a Doc of their text.

    If the Doc has events, the links join those, and an event that it lacks is left out.
    """
    found, events = {word.i: event for event in get_events(doc) for word in event}, {}
    for (start, end), rank in ranks.items():
        span = doc.char_span(start, end, alignment_mode="expand")
        if span and EVENTS in doc.spans:
            span = next((found[word.i] for word in span if word.i in found), None)
        if span:
            events[span.start] = span, rank
    pairs = combinations(events.values(), 2)
    return [Link(a, b, first.relation(second)) for (a, first), (b, second) in pairs]


def convert_ranks(
    raw: Path, nlp: Language, assets: Path
) -> tuple[dict[str, list[Doc]], Counter[str]]:
    """Give the passages start relations within a sentence and between neighbouring ones.

    News is left to MATRES, which calls fewer pairs VAGUE, and whose dev score our ranks lower.
    """
    files: dict[str, list[Doc]] = defaultdict(list)
    counts: Counter[str] = Counter()
    passages = [each for each in read_passages(raw, assets) if each.genre != "news"]
    ranked = ((each.text, each) for each in ranked_passages(assets / RANKS, passages))
    for doc, passage in nlp.pipe(ranked, as_tuples=True):
        sentence, links = sentence_numbers(doc), ranked_links(doc, passage.ranks)
        near = [x for x in links if sentence[x.target.start] - sentence[x.source.start] <= 1]
        doc._.document_id, doc._.document_date = passage.name, passage.date
        set_links(doc, "start", near)
        files[f"ranks/{passage.split}"].append(doc)
        counts[f"Passages' start pairs, {passage.split}"] += len(near)
    return files, counts
