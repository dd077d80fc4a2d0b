"""Join what a file's structure says with the datelines in its text, into one flat list."""

import bisect
from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ..annotations.structure import Section, get_given_sections
from ..annotations.whens import OPEN, Bounds
from ..expressions.expression import Expression
from ..expressions.parsing import parse
from ..expressions.text import PlainText, days_come_first
from ..expressions.values import clock_of, days_of
from .books import Book
from .datelines import find_datelines
from .sequence import Completed, Heading, complete

_WITH_WRITER = ("message", "quoted")
_FOOTNOTE, _CHAPTER = "footnote", "chapter"  # These only interrupt a section, or end it.


@dataclass
class _Stretch:
    start: int
    end: int | None  # With none, it runs until another starts.
    kind: str
    expression: Expression | None
    time: Span | None = None
    has_writer: bool = False
    is_sure: bool = True
    titled_year: int | None = None
    when: Bounds = OPEN


def _stretches(doc: Doc, text: PlainText, book: Book, day_first: bool) -> list[_Stretch]:
    given = [
        _Stretch(start, end, kind, parse(date) if date else None, has_writer=bool(author))
        for start, end, date, author, kind in get_given_sections(doc)
    ]
    given.sort(key=lambda each: (each.start, -(each.end or 0)))
    starts, found = [each.start for each in given], []
    datelines = find_datelines(text.text, days_come_first(text.text, day_first))
    previous = 0
    for line in book.own_datelines(datelines):
        start, end = text.offset(line.start), line.end and text.offset(line.end)
        new = _Stretch(start, end, line.kind, None, None, line.kind in _WITH_WRITER, line.is_sure)
        new.titled_year, previous = book.titled_year(previous, line.start), line.start
        if line.stamp:
            first, last = map(text.offset, line.stamp[:2])
            new.expression = line.stamp.expression
            new.time = doc.char_span(first, last, alignment_mode="expand")
        at = bisect.bisect(starts, new.time.start_char if new.time else start + 2)
        own = given[at - 1] if at and start < (given[at - 1].end or 0) else None
        is_same = own and own.kind == new.kind == "quoted" and not own.time
        if own and (own.kind == "row" or own.start >= start - 2 or is_same):
            _adopt(own, new)
        else:
            found.append(new)
    apart = [_Stretch(text.offset(at), None, _CHAPTER, None) for at in book.chapters]
    apart += (_Stretch(text.offset(a), text.offset(b), _FOOTNOTE, None) for a, b in book.footnotes)
    return sorted([*apart, *given, *found], key=lambda each: each.start)


def _adopt(given: _Stretch, found: _Stretch) -> None:
    """Let a reader's section take its first dateline. The reader's own date stands."""
    if given.time or not found.expression:
        return
    if given.expression is None and (found.is_sure or given.kind == "heading"):
        given.expression, given.time = found.expression, found.time
    elif given.expression and given.expression.day == found.expression.day:
        given.time = found.time


def _date(stretches: list[_Stretch], written: str | None, years: dict[int, float]) -> None:
    """Quoted messages run backwards, so each counts from the document's date alone."""
    in_order: list[tuple[_Stretch, Heading]] = []
    size = len(written or "")
    for stretch in stretches:
        found = stretch.expression
        is_placed = found and (size == 10 if found.is_bare_clock else size == 7 and found.day)
        if found and not stretch.is_sure and not (in_order or is_placed):
            stretch.expression = None
        elif found and stretch.kind == "quoted":
            stretch.when = _bounds(stretch, *complete([Heading(found)], written, {}))
        elif found:
            in_order.append((stretch, Heading(found, stretch.titled_year)))
    values = complete([found for _, found in in_order], written, years)
    for (stretch, _), value in zip(in_order, values, strict=True):
        stretch.when = _bounds(stretch, value)


def _bounds(stretch: _Stretch, completed: Completed) -> Bounds:
    value, is_sure = completed
    if not (days := days_of(value)):
        return OPEN._replace(time=stretch.time)
    zone = stretch.expression.zone if stretch.expression else None
    return Bounds(*days, "stated" if is_sure else "inferred", stretch.time, clock_of(value), zone)


def _flatten(stretches: list[_Stretch], length: int) -> Iterator[tuple[int, int, _Stretch]]:
    """Yield each run of characters with the innermost stretch that holds it."""
    stack: list[tuple[int, _Stretch]] = []
    at = 0
    for stretch in [*stretches, _Stretch(length, length, "", None)]:
        while stack:
            end, top = stack[-1]
            if at < min(end, stretch.start):
                yield at, min(end, stretch.start), top
                at = min(end, stretch.start)
            is_replaced = top.end is None and (stretch.end is None or stretch.kind == top.kind)
            if end > stretch.start and not is_replaced:
                break
            stack.pop()
        at = stretch.start
        if stretch.expression or stretch.has_writer or stretch.kind == _FOOTNOTE:
            stack.append((stretch.end or (stack[-1][0] if stack else length), stretch))


def _trimmed(doc: Doc, start: int, end: int) -> Span | None:
    span = doc.char_span(start, end, alignment_mode="expand")
    words = [t.i for t in span or () if not t.is_space and start <= t.idx < end]
    return doc[words[0] : words[-1] + 1] if words else None


def find_sections(doc: Doc, day_first: bool = False) -> list[Section]:
    """Return sections that never overlap. One that another interrupts goes on after it."""
    original = doc.text
    text = PlainText(original)
    book = Book(text.text)
    stretches, written = _stretches(doc, text, book, day_first), doc._.document_date
    first = next((each for each in stretches if each.expression), None)
    lacks_year = first and first.expression and not (written or first.expression.year)
    _date(stretches, written, book.years(first.start) if first and lacks_year else {})
    return [
        Section(span, stretch.when, stretch.kind)
        for start, end, stretch in _flatten(stretches, len(original))
        if stretch.kind != _FOOTNOTE and (span := _trimmed(doc, start, end))
    ]
