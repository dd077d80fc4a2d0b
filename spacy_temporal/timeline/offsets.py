"""Distances in time: "three days after 10 June", "two weeks before the vote", "in ten days"."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..annotations.storage import get_events, get_times
from ..annotations.whens import OPEN, Bounds
from ..expressions.values import length_of
from ..grammar import clauses

LASTING = {"last", "spend", "take", "wait", "stay", "live", "serve", "remain", "continue"}
_AT_ONCE = {"immediately", "instantly", "promptly", "simultaneously"}
_SIGNS = {"after": 1, "before": -1}
# "Two months later" is seldom meant to the day.
_SLACK_DAYS = {"D": 0, "W": 3, "M": 15, "Y": 182}
_NO_DISTANCE = {"for", "within", "than", "the", "of"}


class Offset(NamedTuple):
    word: Token
    length: Span
    sign: int
    origin: Token | Span  # An event or a verb, or a time.


def moved(bounds: Bounds, length: Span, sign: int) -> Bounds:
    """Return the days that lie this far after, or before, closed bounds."""
    value = length.kb_id_
    if not (bounds.earliest and bounds.latest and (step := length_of(value))):
        return OPEN
    is_narrow = (bounds.latest - bounds.earliest).days < 27
    slack = timedelta(1 if "T" in value else _SLACK_DAYS[value[-1]] * is_narrow)
    with suppress(OverflowError, ValueError):
        first, last = bounds.earliest + sign * step, bounds.latest + sign * step
        return Bounds(first - slack, last + slack, "inferred", length)
    return OPEN


def companion(word: Token) -> Token | None:
    """Return the verb at whose time this one starts: "came and stayed", "fell instantly"."""
    is_joined = word.dep_ == "conj" and clauses.is_verb(word.head)
    is_purpose = clauses.is_infinitive(word) and clauses.lemma(word.head) in ("go", "come")
    if (
        (is_joined or is_purpose)
        and clauses.lemma(word) in LASTING
        and not clauses.has_subject(word)
    ):
        return word.head
    if not any(child.lower_ in _AT_ONCE for child in word.children):
        return None
    if is_joined:
        return word.head
    start = word.sent.start if word.dep_ == "ROOT" else 0
    return word.doc[start - 1].sent.root if start else None


def _origin(link: Token, times: dict[int, Span], events: set[int]) -> Token | Span | None:
    if time := times.get(link.i + 1):
        return time
    if link.dep_ == "mark":
        return link.head
    objects = (child for child in link.rights if child.dep_ in ("pobj", "pcomp"))
    return next((each for each in objects if each.i in events or clauses.is_verb(each)), None)


def find_offsets(doc: Doc) -> Iterator[Offset]:
    times = {time.start: time for time in get_times(doc)}
    events = {token.i for event in get_events(doc) for token in event}
    for length in times.values():
        if not length.kb_id and length.text.lower() == "the day":  # "The day before the vote".
            length = Span(doc, length.start, length.end, length.label, kb_id="P1D")
        elif _NO_DISTANCE & {t.lower_ for t in doc[max(0, length.start - 1) : length.start + 1]}:
            continue
        link = doc[length.end] if length.end < len(doc) else None
        if link is None or link.lower_ not in _SIGNS or not length_of(length.kb_id_):
            continue
        origin = _origin(link, times, events)
        above = link.head if link.dep_ == "mark" else link
        word = next((t for t in above.ancestors if clauses.is_verb(t) or t.i in events), None)
        if origin is not None and word is not None:
            objects = (t for t in word.rights if t.dep_ == "dobj" and t.i in events and t != origin)
            for each in (word, *objects):
                yield Offset(each, length, _SIGNS[link.lower_], origin)
