"""Find time expressions: a tagger's spans, checked and completed by patterns.

The tagger has read only news. The patterns supply the forms of letters, logs and histories.
"""

import re
from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..expressions.expression import Expression
from ..expressions.holidays import HOLIDAYS
from ..expressions.parsing import parse
from ..expressions.words import (
    AD,
    AM_PM,
    BC,
    MONTH,
    NUMBER_WORDS,
    ORDINAL_WORDS,
    PART,
    SEASON,
    SHORT_WEEKDAY,
    UNIT,
    WEEKDAY,
)
from .story import RANGE_LINK

_NAME = rf"(?=(?-i:[A-Z])){MONTH}"  # In lower case, "may" and "march" are verbs.
_DAY = r"(?:[0-3]?\d(?:st|nd|rd|th)?\b)"
_DAYS = rf"{_DAY}(?:[-\u2013]{_DAY})?"
_YEAR = r"(?:1\d{3}|20\d\d)\b(?![.,]\d|%)"
_ERA_YEAR = rf"(?:\d{{1,4}} ?(?=(?-i:[A-Z]))(?:{BC}|{AD})|(?-i:AD|A\.D\.) \d{{1,4}})"
_OF_YEAR = rf"(?:,? (?:of )?(?:{_ERA_YEAR}|{_YEAR}))"
_ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|{ORDINAL_WORDS})"
_NUMBER = rf"(?:(?:\d[\d,.]{{0,8}}|{NUMBER_WORDS})(?: and a half)?)"
_AMOUNT = rf"{_NUMBER}[ -](?!second\b|quarter){UNIT}s?"
_VAGUE = r"(?:a few|a couple of|several|an?|half an?)"
_PATTERNS = [
    r"\d{4}([-/.])\d\d?\1\d\d?(?:[ T]\d\d:\d\d(?::\d\d)?Z?)?",
    r"\d\d?([-/])\d\d?\1(?:\d{4}|\d\d)(?![-/.]?\d)",
    r"\d\d?\.\d\d?\.\d{4}(?!\.?\d)",
    r"(?<=\bon )[0-3]?\d/[0-3]?\d(?![/\d])",
    rf"\d\d?-{MONTH}-(?:\d{{4}}|\d\d)",
    (
        rf"(?:(?:{WEEKDAY}|{SHORT_WEEKDAY}),? )?(?:the )?(?:{_DAYS}|{_ORDINAL}(?= of)) (?:of "
        rf")?{_NAME}{_OF_YEAR}?"
    ),
    (
        rf"(?:(?:{WEEKDAY}|{SHORT_WEEKDAY}),? )?{_NAME} (?:the )?{_DAYS}(?!:\d|%|"
        rf"[.,]\d{{3}}\b){_OF_YEAR}?"
    ),
    rf"(?:{_DAY} )?{MONTH}(?: {_DAY})?{_OF_YEAR}",
    rf"the week of (?:{_NAME} {_DAY}|{_DAY} {_NAME}){_OF_YEAR}?",
    _ERA_YEAR,
    r"1\d{3}[-\u2013](?:\d{4}|\d\d)(?![-\d])",
    r"(?:the )?(?:(?:early|mid|late)[ -])?[12]\d\d0'?s",
    rf"(?:the )?{_ORDINAL}[ -]century(?: {BC})?",
    (
        rf"(?:the )?(?:{_ORDINAL} (?:quarter|half)|{SEASON}|q[1-4]) (?:of )?(?:calendar |"
        rf"fiscal )?{_YEAR}"
    ),
    rf"(?=(?-i:[A-Z])){WEEKDAY}(?: {PART})?s?",
    rf"(?=(?-i:[A-Z]))(?:{'|'.join(HOLIDAYS)})(?:{_OF_YEAR}|(?! (?-i:[A-Z])))",
    rf"(?:the day (?:before|after) )?(?:yesterday|tomorrow)(?: {PART})?|tonight",
    (
        r"(?:(?:the )?(?:next|last|following|previous|same)|this|that) (?:day|weekend|week|"
        rf"month|year|{PART}|{WEEKDAY}|{_NAME}|summer|winter|autumn)(?! of)"
    ),
    rf"(?:{_AMOUNT}|{_VAGUE} {UNIT}s?) (?:ago|later|earlier|afterwards?|from now)",
    rf"{_AMOUNT}(?:,? (?:and )?{_AMOUNT})*(?![ -](?:old|of age))",
    (
        rf"(?:every|each) (?:other |{_NUMBER} )?(?:{UNIT}s?|{WEEKDAY}(?: {PART})?|{PART}|"
        rf"{_NAME}|{SEASON})"
    ),
    rf"\d\d?(?:[:.]\d\d)? ?{AM_PM}",
    r"[0-2]\d[0-5]\d (?:UTC|GMT)",
    r"annually",
    rf"{_NUMBER} o'clock(?: in the {PART})?",
]
# These are dates only after a word such as "in".
_AFTER_PREPOSITION = [
    rf"{_YEAR}(?! (?!(?:as|is|was|has|his|its|this|thus)\b)[a-z]+s\b)",
    rf"{_NAME}(?!'s| (?-i:[A-Z][a-z]))",
    r"the [0-3]?\d(?:st|nd|rd|th)(?=[.,;]| (?:he|she|they|it|we|i|the|and|at)\b)",
    r"[0-2]?\d:[0-5]\d(?::[0-5]\d)?",
]
_LENGTH = (
    rf"(?:{_VAGUE} )?(?:second|minute|hour|day|week|month|year|decade|centurie)s"
    r"|an? (?:minute|hour|week|month|year|decade|century)"
)
_PREPOSITION = (
    r"(?:in|since|until|till|by|from|before|after|during|between|around|circa|of|on|at|"
    r"either|early|late|mid)"
)
_SPACES = str.maketrans("\n\r\t\u00a0\u202f\u2019", "     '")


def _compile(pattern: str, before: str = "") -> re.Pattern[str]:
    pattern = re.sub(r"(?<!\[) (?![-T]|\])(?<!\\bon )", r"(?: {1,8})", pattern)
    numbered = pattern.replace(r"\1", r"\2")
    return re.compile(rf"(?<![\w$\u00a3\u20ac#./:]){before}({numbered})(?!\w)", re.IGNORECASE)


_COMPILED = [
    *map(_compile, _PATTERNS),
    *(_compile(pattern, rf"{_PREPOSITION}[ -]+") for pattern in _AFTER_PREPOSITION),
    _compile(_LENGTH, r"(?:for|within|takes?|took|last(?:ed|s)|spen[dt]) "),
]
_YEAR_HEADING = re.compile(rf"^[ \t]{{0,8}}({_YEAR})(?=[:.]|[ \t\r]*$)", re.MULTILINE)
_ZONE = re.compile(r"(UTC|GMT|[A-Z][DS]T|local|hours|hrs)$")
_RANGE_END = re.compile(rf"(?:{_DAY}(?:, {_YEAR})?|\d{{3,4}}|{_NAME})", re.IGNORECASE)
_JOINT = re.compile(
    r"\s*(?:(?-i:[A-Z]{1,3}T|UTC)|local time)?\s*,?\s*(?:(?:on|at|of|at about|at around)\s*)?",
    re.IGNORECASE,
)
_LABELS = set(
    "build version release extension ext room suite flight ticket number no no. # page model "
    "route code pin form box $ \u00a3 \u20ac".split()
)
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "aunt", "uncle"}


def _pattern_spans(doc: Doc) -> list[Span]:
    text = doc.text.translate(_SPACES)
    matches = (match for pattern in _COMPILED for match in pattern.finditer(text))
    spans = (doc.char_span(*match.span(1), alignment_mode="expand") for match in matches)
    headings = (doc.char_span(*match.span(1)) for match in _YEAR_HEADING.finditer(doc.text))
    return filter_spans(span for span in (*spans, *headings) if span)


def _is_false(span: Span, expression: Expression) -> bool:
    """Say whether the words only look like a time: a name, a verb, a score or a serial number."""
    doc = span.doc
    before = doc[span.start - 1].lower_ if span.start else ""
    after = doc[span.end] if span.end < len(doc) else None
    if expression.month and expression == Expression(month=expression.month) and len(span) == 1:
        is_in_name = after is not None and after.pos_ == "PROPN" and span[0].ent_type_ == "PERSON"
        is_acting = span[0].dep_ in ("dobj", "dative") or span[0].tag_ == "MD"
        return span[0].is_lower or before.rstrip(".") in _TITLES or is_in_name or is_acting
    if expression == Expression(day=expression.day) and expression.day:
        return not re.search(r"(st|nd|rd|th)$", span.text)
    if re.match(r"\d{4}\b", span.text) and _ZONE.match(doc[span.start + 1 : span.start + 2].text):
        return not expression.clock  # 1430 UTC
    if re.fullmatch(r"\d+", span.text):
        return before in _LABELS or (len(span.text) < 4 and not re.fullmatch(_PREPOSITION, before))
    if re.fullmatch(r"\d\d?/\d\d?", span.text):
        return not re.fullmatch(_PREPOSITION, before) or before in ("at", "of")
    if re.fullmatch(r"\d:\d\d:\d\d", span.text):
        return before not in ("at", "by", "until")  # A runner's time.
    return span.text.lower() == "second"


def _combine(doc: Doc, tagged: Iterable[Span], sure: list[Span]) -> Iterator[Span]:
    """Let a tagged span widen the one pattern that it meets, unless that changes its type."""
    owner = {word: span for span in sure for word in range(span.start, span.end)}
    yield from sure
    for span in tagged:
        met = {(s.start, s.end) for s in map(owner.get, range(span.start, span.end)) if s}
        if not met:
            yield span
        elif len(met) == 1:
            start, end = met.pop()
            wider = doc[min(start, span.start) : max(end, span.end)]
            added = (t.text for t in wider if not start <= t.i < end)
            if not any(map(RANGE_LINK.fullmatch, added)) and parse(wider.text):
                yield wider


def _range_ends(doc: Doc, span: Span, expression: Expression) -> Iterator[Span]:
    """Yield an end that is no date alone: the "7" of "7 and 10 April", the "1781" after "to"."""
    if expression.kind != "DATE" or expression.shift or expression.fixed:
        return
    options = []
    if span.start >= 2 and RANGE_LINK.fullmatch(doc[span.start - 1].text):
        options.append(doc[span.start - 2 : span.start - 1])
    if span.end + 1 < len(doc) and RANGE_LINK.fullmatch(doc[span.end].text):
        options += (doc[span.end + 1 : span.end + 1 + n] for n in (3, 1))
    for option in options:
        other = parse(option.text) if _RANGE_END.fullmatch(option.text) else None
        counts = option.end < len(doc) and doc[option.end].pos_ in ("NOUN", "ADJ", "NUM")
        if other and not (counts and option.start > span.start):
            part = "day" if other.day else "month" if other.month else "year"
            if getattr(expression, part) and (part == "day") == bool(expression.day):
                yield option


def _joined(first: Span, second: Span) -> bool:
    """Say whether neighbours are one expression: "3 pm on Friday", "June last year"."""
    one, other = parse(first.text), parse(second.text)
    between = first.doc[first.end : second.start].text
    if not (one and other and _JOINT.fullmatch(between)):
        return False
    if second[0].is_sent_start or one.fixed or other.fixed:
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


def find_times(doc: Doc, tagged: Iterable[Span]) -> list[Span]:
    """Return the time expressions in text order, with no label and no overlap."""
    found = []
    for span in _combine(doc, tagged, _pattern_spans(doc)):
        if (expression := parse(span.text)) and not _is_false(span, expression):
            found += [span, *_range_ends(doc, span, expression)]
    times: list[Span] = []
    for span in filter_spans(found):
        start = times.pop().start if times and _joined(times[-1], span) else span.start
        times.append(doc[start : span.end])
    return times
