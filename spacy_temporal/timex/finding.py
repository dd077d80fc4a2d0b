"""Find time expressions: a tagger's spans, checked and completed by patterns."""

import re
from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..annotations.storage import in_text_order
from ..annotations.structure import get_sections
from ..expressions.expression import Expression
from ..expressions.parsing import parse
from ..expressions.words import PART, UNIT
from .patterns import PREPOSITION, RANGE_END, is_line_apart, pattern_spans
from .reading import DASHES, RANGE_LINK, TimeReader, short_end

_ZONE = re.compile(r"(UTC|GMT|[A-Z][DS]T|local|hours|hrs)$")
_JOINT = re.compile(
    r"\s*(?:(?-i:[A-Z]{1,3}T|UTC)|local time)?\s*,?\s*"
    r"(?:(?:on|of|at|(?:at )?(?:about|around|approximately))\s*)?",
    re.IGNORECASE,
)
_LABELS = set(
    "build version release extension ext room suite flight ticket number no no. # page model "
    "route code pin form box tel phone fax unit apt flat serial ref invoice order id "
    "$ \u00a3 \u20ac".split()
)
_STREET = re.compile(
    r"(?:[A-Z][\w.]* ){1,3}(?:Road|Rd|Street|St|Avenue|Ave|Lane|Drive|Boulevard|Blvd|Way|Place)\b"
)
_OF_NO_YEAR = re.compile(
    r"of (?!(?:the |this |that |last |next )?(?:fiscal |same )?(?:year|\d{4}))"
)
_PERIOD = re.compile(rf"{UNIT}|{PART}|eve|holiday|season|time|period|break|vacation")
# Forms that are more often fractions, scores, lengths or ranks, unless these words lead them.
_AMBIGUOUS = {
    r"\d\d?/\d\d?": "on since until till by from before after between",
    r"\d:\d\d:\d\d": "at by until",
    r"[Ss]econd|[Dd]ay|[Yy]ear": "",
}
_QUOTES = ('"', "''", "``", "\u201c", "\u201d")
_TITLE_WORD = re.compile(r"(?:Minute|Hour|Week|Month|Year|Centur)")
_LINKS = {"(", "[", ",", "and", "at", "in", "of", "on", "or", "the", "to"}
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "aunt", "uncle"}


def _is_code(span: Span) -> bool:
    """Say whether a number is a house's, or part of a telephone number or a reference."""
    doc = span.doc
    before = doc[max(0, span.start - 3) : span.start].text_with_ws
    after = span[-1].whitespace_ + doc[span.end : span.end + 4].text
    is_led = re.search(r"(?:(?<![\d,])\d{3}\)?[ -]|\d{4} |[A-Z]{2}[-/])$", before)
    has_article = before.lower().endswith(("the ", "a "))
    is_address = _STREET.match(after.lstrip()) and not has_article and before[-3:].lower() != "in "
    return bool(is_led or is_address or re.match(r" \d{4}\b|-\d{3,}-", after))


def _is_title(span: Span) -> bool:
    """Say whether the words are in the name of a show or a book, such as "This Week"."""
    edges = (span.doc[max(0, span.start - 3) : span.start], span.doc[span.end : span.end + 2])
    is_quoted = any(token.text in _QUOTES for edge in edges for token in edge)
    return is_quoted and not span[-1].is_sent_start and bool(_TITLE_WORD.match(span[-1].text))


def _is_false(span: Span, expression: Expression) -> bool:
    """Say whether the words only look like a time: a name, a verb, a score or a serial number."""
    doc = span.doc
    before = doc[span.start - 1].lower_ if span.start else ""
    after = doc[span.end] if span.end < len(doc) else None
    if _is_title(span):
        return True
    if expression.period in ("H1", "H2") and not (expression.year or expression.shift):
        return bool(_OF_NO_YEAR.match(doc[span.end : span.end + 4].text))
    if expression.month and expression == Expression(month=expression.month) and len(span) == 1:
        is_in_name = after is not None and after.pos_ == "PROPN" and span[0].ent_type_ == "PERSON"
        is_acting = span[0].dep_ in ("dobj", "dative") or span[0].tag_ == "MD"
        return span[0].is_lower or before.rstrip(".") in _TITLES or is_in_name or is_acting
    if expression == Expression(day=expression.day) and expression.day:
        is_title = after is not None and after.pos_ == "PROPN" and before != "on"  # The 5th Earl.
        is_spelt = span[-1].is_alpha and before not in ("on", "by", "until", "till")
        is_count = after is not None and span[-1].dep_ == "amod" and re.match(UNIT, after.lower_)
        return (
            is_title
            or is_spelt
            or bool(is_count)
            or not re.search(r"(st|nd|rd|th|[23]d)$", span.text)
        )
    if expression.holiday and not expression.year and after is not None:
        return after.pos_ == "NOUN" and span[-1].head == after and not _PERIOD.match(after.lower_)
    if re.fullmatch(r"\d+(?:-\d+)?", span.text) and _is_code(span):
        return True
    is_measure = after is not None and (
        _ZONE.match(after.text) or (after.tag_ == "NNS" and span[0].is_sent_start)
    )
    if is_measure and re.fullmatch(r"\d{4}", span.text) and not expression.clock:
        return True
    if re.fullmatch(r"\d+", span.text):
        return before in _LABELS or (len(span.text) < 4 and not re.fullmatch(PREPOSITION, before))
    leads = (words for form, words in _AMBIGUOUS.items() if re.fullmatch(form, span.text))
    return any(before not in words.split() for words in leads)


def _without_loose_end(span: Span) -> Span:
    """The tagger may run on into a bracket, or a word that links two times: "Friday in"."""
    while len(span) > 1 and span[-1].lower_ in _LINKS:
        span = span[:-1]
    return span


def _combine(doc: Doc, tagged: Iterable[Span], sure: list[Span]) -> Iterator[Span]:
    """Let a tagged span widen the one pattern that it meets, unless that changes its type."""
    owner = {word: span for span in sure for word in range(span.start, span.end)}
    yield from sure
    for span in map(_without_loose_end, tagged):
        met = {(s.start, s.end) for s in map(owner.get, range(span.start, span.end)) if s}
        if any(map(is_line_apart, span)):
            continue
        if not met:
            yield span
        elif len(met) == 1:
            start, end = met.pop()
            wider = doc[min(start, span.start) : max(end, span.end)]
            added = (t.text for t in wider if not start <= t.i < end)
            found = not any(map(RANGE_LINK.fullmatch, added)) and parse(wider.text)
            if found and not (found.year and found.shift):  # "Yesterday 1200 died."
                yield wider


def _range_ends(doc: Doc, span: Span, expression: Expression) -> Iterator[Span]:
    """Yield an end that is no date alone: the "7" of "7 and 10 April", the "1781" after "to"."""
    if expression.kind != "DATE" or expression.shift or expression.fixed:
        return
    options = []
    if span.start >= 2 and RANGE_LINK.fullmatch(doc[span.start - 1].text):
        is_label = span.start > 2 and doc[span.start - 3].lower_ in (*_LABELS, "day")
        options += [] if is_label else [doc[span.start - 2 : span.start - 1]]
    if span.end + 1 < len(doc) and RANGE_LINK.fullmatch(doc[span.end].text):
        options += (doc[span.end + 1 : span.end + 1 + n] for n in (3, 1))
        if short_end(expression, doc[span.end].text, doc[span.end + 1].text):
            yield options[-1]
    for option in options:
        other = parse(option.text) if RANGE_END.fullmatch(option.text) else None
        counts = option.end < len(doc) and doc[option.end].pos_ in ("NOUN", "ADJ", "NUM")
        if other and not (counts and option.start > span.start):
            part = "day" if other.day else "month" if other.month else "year"
            if getattr(expression, part) and (part == "day") == bool(expression.day):
                yield option


def _joined(first: Span, second: Span, reader: TimeReader) -> bool:
    """Say whether neighbours are one expression: "3 pm on Friday", "June last year"."""
    one, other = reader.read(first), reader.read(second)
    between = first.doc[first.end : second.start].text
    if not (one and other and _JOINT.fullmatch(between)):
        return False
    is_apart = any(map(is_line_apart, first.doc[first.end : second.start]))
    if is_apart or second[0].is_sent_start or one.fixed or other.fixed:
        return False
    if not (one.clock or other.clock):
        if one.period and not one.year and other == Expression(year=other.year):
            return "of" in (first[-1].lower_, between.strip())
        unit = other.shift and other.shift[1]
        is_part = (unit == "Y" and (one.month or one.period)) or (unit == "W" and one.weekday)
        return bool(is_part) and not (one.year or one.shift) and "," not in between
    is_day = any(
        e.day or e.weekday or e.holiday or (e.shift or "  ")[1] == "D" for e in (one, other)
    )
    return is_day and one.joined(other) is not None


def _range_dash(span: Span) -> int | None:
    """TimeML has a time for each end of "1915-17" and "6-7 May". Return the token between them."""
    dashes = [token.i for token in span[1:-1] if token.text in DASHES]
    found = parse(span.text) if len(dashes) == 1 else None
    if not (found and found.until) or found.clock or found.weekday:
        return None
    first, last = (
        parse(each.text)
        for each in (span.doc[span.start : dashes[0]], span.doc[dashes[0] + 1 : span.end])
    )
    is_plain = span[0].like_num or (first and first.month)
    return dashes[0] if is_plain and first and last and not first.period else None


def find_times(doc: Doc, tagged: Iterable[Span]) -> list[Span]:
    """Return the time expressions in text order, with no label and no overlap."""
    headings = {
        each.when.time.start: each.when.time for each in get_sections(doc) if each.when.time
    }
    taken = {word for span in headings.values() for word in range(span.start, span.end)}
    found, reader = [], TimeReader(doc, False)
    for span in _combine(doc, tagged, pattern_spans(doc)):
        if (expression := reader.read(span)) and not _is_false(span, expression):
            found += [span, *_range_ends(doc, span, expression)]
    free = (span for span in found if taken.isdisjoint(range(span.start, span.end)))
    times: list[Span] = []
    for span in filter_spans(free):
        start = times.pop().start if times and _joined(times[-1], span, reader) else span.start
        if dash := _range_dash(doc[start : span.end]):
            times += [doc[start:dash], doc[dash + 1 : span.end]]
        else:
            times.append(doc[start : span.end])
    return in_text_order([*times, *(doc[span.start : span.end] for span in headings.values())])
