"""Give a Doc's times their types, values and zones."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotations.given import put_spans
from ..annotations.sentences import sentence_numbers
from ..annotations.storage import TIMES
from ..annotations.whens import TIME_DOUBTS, TIME_ZONES
from ..expressions.anchoring import Anchor, resolve
from ..expressions.expression import Expression
from ..sections.index import SectionIndex, value_in
from .fiscal import FiscalYear
from .reading import TimeReader, share_parts
from .story import Story

_DAY_FIRST = "times_read_day_first"  # An empty span group, which records that setting.


class Reading(NamedTuple):
    span: Span
    expression: Expression
    value: str | None
    is_settled: bool  # The user, its section or its own words give the value.


def with_rule_values(doc: Doc, spans: Iterable[Span], day_first: bool) -> list[Reading]:
    """Read the spans, which are in text order. A span's own `kb_id` stays its value."""
    spans, reader = list(spans), TimeReader(doc, day_first)
    if not spans:
        return []
    expressions = share_parts(spans, [reader.read(span) or Expression() for span in spans])
    sentence, sections, fiscal = sentence_numbers(doc), SectionIndex(doc), FiscalYear(doc)
    story = Story(doc, expressions, [sentence[span.start] for span in spans])
    readings, current, written = [], None, story.today
    for span, expression in zip(spans, expressions, strict=True):
        if (section := sections.at(span.start)) is not current:
            is_dated = section and (section.when.time or section.when.earliest)
            today = Anchor.from_value(value_in(section.when)) if section and is_dated else written
            story.enter(today, sentence[span.start])
            current = section
        heading = sections.headings.get(span.start)
        if heading and heading.when.time and heading.when.time.end == span.end:
            value, is_settled = value_in(heading.when), True
            if value and len(value) == 10 and (expression.clock or "").isalpha():
                value += f"T{expression.clock}"
        else:
            value = fiscal.value(span, story.resolve(span, expression, sentence[span.start]))
            is_whole = expression.fixed or expression.year or (expression.short_year and value)
            is_settled = bool(is_whole) or expression == Expression()
        readings.append(
            Reading(span, expression, span.kb_id_ or value, is_settled or bool(span.kb_id))
        )
    return _with_days_of_sentences(readings, sentence)


def _with_days_of_sentences(readings: list[Reading], sentence: list[int]) -> list[Reading]:
    """A clock time takes the one day that its sentence names: "At 15:30 (...) on Tuesday"."""
    days = defaultdict(set)
    for span, expression, value, _ in readings:
        if (day := Anchor.from_value(value)) and day.day and not expression.is_bare_clock:
            days[sentence[span.start]].add(day)
    return [
        each._replace(value=resolve(each.expression, next(iter(own)), 0))
        if each.expression.is_bare_clock
        and not each.is_settled
        and len(own := days[sentence[each.span.start]]) == 1
        else each
        for each in readings
    ]


def note_day_first(doc: Doc, day_first: bool) -> None:
    doc.spans.pop(_DAY_FIRST, None)
    if day_first:
        doc.spans[_DAY_FIRST] = []


def read_day_first(doc: Doc) -> bool:
    return _DAY_FIRST in doc.spans


def set_values(doc: Doc, readings: list[Reading]) -> None:
    """Store each span with its TIMEX3 type as a label, and its value as `kb_id`."""
    times = [
        Span(doc, span.start, span.end, span.label_ or expression.type, kb_id=value or "")
        for span, expression, value, _ in readings
    ]
    put_spans(doc, TIMES, times)
    doc.spans.pop(TIME_DOUBTS, None)
    doc.spans[TIME_ZONES] = [
        Span(doc, span.start, span.end, kb_id=expression.zone)
        for span, expression, *_ in readings
        if expression.zone
    ]
