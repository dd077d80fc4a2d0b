"""The values that a relative time could have, from each date that it might count from."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ...annotations.sentences import paragraph_numbers, sentence_numbers
from ...expressions.anchoring import Anchor, resolve
from ...expressions.clocks import lacks_half_of_day
from ...expressions.expression import Expression
from ...expressions.values import Days, days_of, hour_of
from ...grammar.clauses import FUTURE, PAST
from ...sections.index import SectionIndex, value_in
from ..asides import aside_of, dates_a_message
from ..cues import (
    NIGHT_WORDS,
    enclosure_numbers,
    enclosures,
    gap_between,
    gap_size,
    shape_of,
    spellings,
    time_cues,
)
from ..story import direction_of
from ..valuing import Reading
from .context import chapter_ranges, is_published_later

_YEAR_SIZE, _DAY_SIZE = len("2000"), len("2000-01-01")
_N_BACK, _N_AHEAD, _N_REMEMBERED = 5, 2, 40


class Question(NamedTuple):
    cues: list[object]
    options: dict[str | None, list[object]]  # Each value, or none, with its own cues.
    sources: dict[str | None, int]  # The nearest time that gives a value, if today does not.
    today: str | None
    reached: str | None  # The last date.
    is_on_line: bool  # That date is a step of the story, and no glance back or ahead.
    chapter: Days | None  # The range in the title above.
    has_passed: bool  # The story has gone on past today, as in a letter of several days.
    is_history: bool  # The last dates are all long before today.
    is_quoted: bool  # In a document's own text, not a letter's or an entry's.
    is_published_later: bool  # Today is only a book's year, long after nearly all its dates.


def _ways_from(expression: Expression, anchor: Anchor) -> Iterator[tuple[str, str | None]]:
    """Yield each way to count from the anchor, with the value that it gives."""
    if expression.is_bare_clock:
        yield "same", resolve(expression, anchor, PAST)
        for side in (PAST, FUTURE):
            yield str(side), resolve(replace(expression, shift=(side, "D")), anchor, side)
        return
    yield "past", resolve(expression, anchor, PAST)
    yield "future", resolve(expression, anchor, FUTURE)
    if expression.shift or expression.short_year is not None or expression.decade:
        return
    if expression.in_story:
        return
    if expression.side is not None:  # "Next Friday" and "last May" may skip the nearest one.
        yield "near", resolve(replace(expression, side=None), anchor, expression.side)
    is_in_year = expression.month or expression.holiday or expression.period not in (None, "WE")
    unit = "Y" if is_in_year else "M" if expression.day else "W"
    for amount in (-1, 0, 1):
        moved = replace(expression, shift=(amount, unit), side=None, in_story=None)
        yield str(amount), resolve(moved, anchor, PAST) if expression != Expression() else None


@lru_cache(maxsize=4096)
def _values_from(expression: Expression, source: str | None) -> dict[str, list[str]]:
    """Return each value that can be counted from a date, with the ways that give it."""
    found: dict[str, list[str]] = {}
    if anchor := Anchor.from_value(source):
        for way, value in _ways_from(expression, anchor):
            if value:
                found.setdefault(value, []).append(way)
        if expression.shift == (-1, "Y") and "-Q" in (source or ""):
            found.setdefault(f"{anchor.year - 1:04}{(source or '')[4:7]}", []).append("quarter")
    return found


def _other_half(span: Span, expression: Expression) -> Expression | None:
    """ "Half past nine" may be in the evening, and "five o'clock" in the morning."""
    clock = expression.clock or ""
    if not (expression.is_bare_clock and clock[:2].isdigit() and lacks_half_of_day(span.text)):
        return None
    hour = int(clock[:2])
    return replace(expression, clock=f"{(hour + 12) % 24:02}{clock[2:]}") if hour % 12 else None


def _family(expression: Expression) -> str:
    """Name the expressions that choose their anchors alike."""
    if expression.in_story or expression.is_bare_clock:
        return "story" if expression.in_story else "clock"
    if expression.shift or expression.side is not None:
        return "deictic"
    return next((part for part in ("month", "day", "weekday") if getattr(expression, part)), "")


@lru_cache(maxsize=4096)
def _gap(value: str | None, other: str | None) -> int | None:
    own, others = days_of(value), days_of(other)
    return gap_between(own, others) if own and others else None


def _side(value: str | None, other: str | None) -> int | None:
    return gap if (gap := _gap(value, other)) is None else (gap > 0) - (gap < 0)


def _is_lapse(reading: Reading) -> bool:
    """After "for three weeks" or "some days later", the story's last date is stale."""
    value = reading.expression.fixed or ""
    return value == "FUTURE_REF" or bool(re.match(r"P[\dX]", value))


def _hours_on(value: str | None, other: str | None) -> int | None:
    """Say how far a time of day lies after another, in quarters of a day."""
    days, hours = [days_of(value), days_of(other)], [hour_of(value), hour_of(other)]
    if not (days[0] and days[1]) or hours[0] is None or hours[1] is None:
        return None
    return max(-5, min(8, (24 * (days[0][0] - days[1][0]).days + hours[0] - hours[1]) // 6))


def _years_apart(value: str | None, year: str) -> int | None:
    return (
        max(-2, min(2, int(value[:4]) - int(year)))
        if value and (value[:4] + year).isdigit() and year
        else None
    )


class Questioner:
    """Puts the times' questions in text order. `settle` gives it each answer before the next."""

    def __init__(self, doc: Doc, readings: list[Reading]) -> None:
        self._readings, self._written = readings, doc._.document_date
        words = spellings(doc)
        self._direction = cache(lambda number: direction_of(readings[number].span))
        self._sections, self._enclosure = SectionIndex(doc), enclosures(words)
        self._sentence, self._paragraph = sentence_numbers(doc), paragraph_numbers(doc)
        self._is_aside = [aside_of(span, self._enclosure[span.start]) for span, *_ in readings]
        self._dated: list[tuple[int, str]] = []  # Each reading's number and value.
        self._last_settled: str | None = None
        self._chapters = chapter_ranges(readings)
        self._n_lapses = [0, *accumulate(map(_is_lapse, readings))]
        self._n_nights = [0, *accumulate([word.lower() in NIGHT_WORDS for word in words])]
        self._n_edges = enclosure_numbers(self._enclosure)
        self._is_old = is_published_later(readings, self._written)
        self._by_words: dict[str, str | None] = {}
        self._next_settled: list[str | None] = [None]
        for each in reversed(readings[1:]):
            is_date = each.is_settled and days_of(each.value)
            self._next_settled.append(each.value if is_date else self._next_settled[-1])
        self._next_settled.reverse()

    def settle(self, number: int, value: str | None) -> None:
        self._by_words[self._readings[number].span.text.lower()] = value
        if value and Anchor.from_value(value):
            self._dated.append((number, value))
            if self._readings[number].is_settled and not self._is_aside[number]:
                self._last_settled = value

    def _today(self, number: int) -> tuple[str, str | None]:
        section = self._sections.at(self._readings[number].span.start)
        if section and (section.when.time or section.when.earliest):
            return section.kind, value_in(section.when)
        return "document", self._written

    def _earlier(self, number: int) -> Iterator[tuple[str, int, str]]:
        """Yield the dates nearby, and the last of each kind that may be the story's."""
        recent = self._dated[: -_N_REMEMBERED - 1 : -1]
        section = self._sections.at(self._readings[number].span.start)
        if section and section.when.earliest:  # Each entry starts its own story.
            recent = [
                each for each in recent if self._readings[each[0]].span.start >= section.span.start
            ]
        for rank, (other, value) in enumerate(recent[:_N_BACK]):
            yield f"back {rank}", other, value
        if stated := next((each for each in recent if self._readings[each[0]].is_settled), None):
            yield "last stated", *stated
        for name, size in (("year", 4), ("month", 7), ("day", 10)):
            main = (each for each in recent if len(each[1]) >= size and not self._is_aside[each[0]])
            if found := next(main, None):
                yield f"last {name}", *found
        if self._readings[number].expression.in_story:
            return
        here = self._sentence[self._readings[number].span.start]
        for other in range(number + 1, min(number + 1 + _N_AHEAD, len(self._readings))):
            span, expression, later, _ = self._readings[other]
            if self._sentence[span.start] == here and later and not expression.is_bare_clock:
                yield "ahead", other, later

    def _next_month(self, number: int) -> str | None:
        later = self._readings[number + 1 : number + 1 + _N_REMEMBERED]
        return next((each.value for each in later if each.expression.month), None)

    def _furthest(self) -> str | None:
        """Return the latest of the story's recent dates, to which it returns after a flashback."""
        recent = (value for n, value in self._dated[-_N_BACK:] if not self._is_aside[n])
        dated = {days: value for value in recent if (days := days_of(value))}
        return dated[max(dated)] if dated else None

    def _source_cues(self, number: int, other: int) -> Iterator[object]:
        word, (span, expression, *_) = self._readings[number].span.start, self._readings[other]
        yield "sentences", gap_size(self._sentence[word] - self._sentence[span.start])
        yield "paragraphs", min(2, self._paragraph[word] - self._paragraph[span.start])
        yield "aside", self._is_aside[other], self._is_aside[number]
        yield "shape", shape_of(expression)
        yield "section", self._sections.number_at(word) == self._sections.number_at(span.start)
        yield "lapses", min(3, self._n_lapses[number] - self._n_lapses[other + 1])
        yield "nights", min(2, self._n_nights[word] - self._n_nights[span.end])
        yield "quotation", self._n_edges[word] == self._n_edges[span.start], self._enclosure[word]
        yield "lead", span.doc[span.start - 1].lower_ if span.start else ""

    def ask(self, number: int) -> Question:
        span, expression, by_rule, _ = self._readings[number]
        kind, today = self._today(number)
        earlier = list(self._earlier(number))
        sources = [("today", None, today), ("written", None, self._written), *earlier]
        amount, unit = expression.shift or (1, "")
        is_deictic = expression.in_story is None and (unit == "D" or amount <= 0)
        is_retold = kind == "document" and self._enclosure[span.start] == '"'
        if is_deictic and len(today or "") >= _DAY_SIZE and not is_retold:
            sources = sources[:1]  # "Yesterday" counts from nothing else.
        if not (today or earlier or expression.shift):  # The year may come only later.
            sources.append(("ahead", None, self._next_settled[number]))
        elif expression.day and all(len(each[2] or "") <= _YEAR_SIZE for each in sources):
            sources.append(("ahead", None, self._next_month(number)))  # And so may the month.
        if chapter := self._chapters[number]:
            sources.append(("chapter", None, chapter[0].isoformat()))
        options: dict[str | None, list[object]] = defaultdict(list, {None: ["none"]})
        options[by_rule].append("rule")
        if expression == Expression(shift=(0, "D")):
            options["PRESENT_REF"].append("present")
        described: dict[str | None, int] = {}
        twin = _other_half(span, expression)
        for name, other, source in sources:
            found = _values_from(expression, source) | (_values_from(twin, source) if twin else {})
            for own, ways in found.items():
                options[own] += [name, *((name, way) for way in ways)]
                if other is not None and own not in described:
                    options[own] += self._source_cues(number, other)
                    described[own] = other
        marks = {name: value for name, _, value in reversed(sources)}
        marks.update(next=self._next_settled[number], stated=self._last_settled)
        years = [(marks[name] or "")[:4] for name in ("stated", "next")]
        n_passed = sum(
            _side(value, today) == 1 and self._direction(other) == PAST
            for name, other, value in earlier
            if name != "ahead"
        )
        direction, family = self._direction(number), _family(expression)
        furthest = self._furthest()
        for value, cues in options.items():
            if days := days_of(value):
                names = ("today", "back 0", "last year", "last day", "next", "stated")
                cues += ((name, "gap", _gap(value, marks.get(name))) for name in names)
                cues.append(("years", *(_years_apart(value, year) for year in years)))
                cues.append(("side", direction, _gap(value, today)))
                sides = [_side(value, marks.get(name)) for name in ("today", "last year", "next")]
                cues.append(("tense", direction, sides[0], len(today or ""), bool(n_passed)))
                cues.append(("order", self._is_aside[number], *sides[1:]))
                cues.append(("seen", any(value == each[2] for each in earlier)))
                cues.append(("same words", self._by_words.get(span.text.lower(), 0) == value))
                cues.append(("hours", _hours_on(value, marks.get("back 0")), direction))
                if twin:
                    cues.append(("hour", hour_of(value)))
                cues.append(("overtaken", _gap(value, furthest)))
                if expression.day and expression.weekday:
                    cues.append(("weekday", days[0].isoweekday() == expression.weekday))
            cues += [(family, cue) for cue in cues]
        recent = [_gap(value, today) for _, value in self._dated[-8:]]
        n_old = sum(gap is not None and gap < -9 for gap in recent)
        story = [
            ("direction", direction),
            ("kind", kind, len(today or "")),
            ("old", round(4 * n_old / len(recent)) if recent else None),
            ("story", _gap(marks.get("last year"), today)),
            ("ahead", _gap(marks["next"], today)),
            ("message", dates_a_message(span)),
        ]
        cues = time_cues(span, expression, self._enclosure[span.start]) + story
        counted = {value: n for value, n in described.items() if "today" not in options[value]}
        back = next((each for each in earlier if each[0] == "back 0"), None)
        is_on_line = back is not None and self._is_aside[back[1]] in ("", "clause")
        reached, is_history = back and back[2], n_old == len(recent) >= _N_BACK
        context = chapter, n_passed > 0, is_history, is_retold, kind == "document" and self._is_old
        return Question(cues, options, counted, today, reached, is_on_line, *context)
