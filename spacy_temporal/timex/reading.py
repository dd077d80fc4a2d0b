"""Read spans of one Doc, with what their neighbours and the text's habits add to their words."""

import re
from dataclasses import replace
from functools import cached_property

from spacy.tokens import Doc, Span

from ..expressions.clocks import MILITARY, ZONE, take_zone
from ..expressions.expression import Expression
from ..expressions.parsing import parse
from ..expressions.text import days_come_first
from ..expressions.words import WEEKDAY

_LINK_TOKENS = 6
RANGE_LINK = re.compile(
    r"\s*(to|through|thru|and|or|until|till|[-\u2013\u2014/])\s*", re.IGNORECASE
)
DASHES = ("-", "\u2013", "\u2014")
_HEDGE = r"(?:about|around|approximately|roughly|exactly)"
_SURELY_CLOCK = re.compile(
    rf"\b(?:at|about|until|by) 0\d[0-5]\d\b|\b{MILITARY} ?(?:hrs\b|local time|{ZONE})",
    re.IGNORECASE,
)
_AT = re.compile(rf"\bat(?: {_HEDGE})?$")
_NEAR = re.compile(rf"\b(?:{_HEDGE}|by|until|till|from|to|between|and|before|after)$")
# Before "1850 hours", these make it a clock's. "Flew about 1850 hours" is a length.
_ARRIVING = re.compile(
    rf"(?:(?:^|[.:] ?){_HEDGE}|\b(?:arrived|departed|left|attended|until|till|by)(?: {_HEDGE})?)$"
)
_YEAR_AFTER = re.compile(r"(?:\),?|, [a-z]+,|\([^\W\d]+\),?)\s+(1\d{3}|20\d\d)[,.;]")
_YEAR_REACH_WORDS = 7
_APPOSING = {",", "(", "was", "is", "being", ", being"}
_FIGURES = re.compile(r"\d[^\w\s:]\d")
_HOUR = re.compile(rf"({MILITARY})(?: hours)?|(\d\d?)\.([0-5]\d)")


def words_before(span: Span, n_words: int) -> str:
    return " ".join(span.doc[max(0, span.start - n_words) : span.start].text.lower().split())


def _is_story_weekday(span: Span, found: Expression) -> bool:
    """ "On the Friday" is a day in the week that the story has reached."""
    if not found.weekday or found != Expression(weekday=found.weekday, clock=found.clock):
        return False
    is_definite = "the" in (span[0].lower_, words_before(span, 1))
    return is_definite and span.root.dep_ not in ("compound", "nmod", "poss")


def _is_indefinite(span: Span, found: Expression) -> bool:
    """ "On a Sunday" and "one fine spring morning" do not say which."""
    is_some_day = found.weekday or (found.period and found.clock)
    if not is_some_day or found != Expression(
        weekday=found.weekday, period=found.period, clock=found.clock
    ):
        return False
    return any(each.lower_ in ("a", "one") for each in span.root.lefts)


class TimeReader:
    def __init__(self, doc: Doc, day_first: bool) -> None:
        self._doc, self._day_first = doc, day_first

    @cached_property
    def _days_come_first(self) -> bool:
        return days_come_first(self._doc.text, self._day_first)

    @cached_property
    def _has_military_clock(self) -> bool:
        return bool(_SURELY_CLOCK.search(self._doc.text))

    def read(self, span: Span) -> Expression | None:
        text = span.text
        hour = span[1:] if re.match(rf"{_HEDGE} \d", text.lower()) else span
        if (match := _HOUR.fullmatch(hour.text)) and self._is_clock(hour):
            text = f"{match[1]} hrs" if match[1] else f"{match[2]}:{match[3]}"
        found = parse(text, bool(_FIGURES.search(text)) and self._days_come_first)
        found = found and _with_year_after(span, found)
        if found and _is_indefinite(span, found):
            return Expression()
        if found and _is_story_weekday(span, found):
            found = replace(found, in_story=True)
        if found and found.clock and not found.zone and found.clock[0].isdigit():
            following = span.doc[span.end : span.end + 1].text
            found = replace(
                found, zone=take_zone(following.lower())[1] if following.isupper() else None
            )
        return found

    def _is_clock(self, span: Span) -> bool:
        """In "at 1845" it is. In "about 1409", only if the text writes other times that way."""
        before, after = words_before(span, 2), span.doc[span.end : span.end + 2].text
        if span.text.endswith("hours") and re.match(rf"on (?:{WEEKDAY}|\d)", after.lower()):
            return True
        is_recent_year = span.text.startswith(("19", "20"))
        if span.text.endswith("hours") and _ARRIVING.search(words_before(span, 3)):
            return True
        is_near = not is_recent_year and _NEAR.search(before) and self._has_military_clock
        is_in_name = is_recent_year and span.doc[span.end : span.end + 1].text.istitle()
        return bool(_AT.search(before) or is_near) and not is_in_name  # "At 2014 Berlinale".


def _with_year_after(span: Span, found: Expression) -> Expression:
    """A bracket or a word may part a date from its year: "on 4 May, however, 1823"."""
    if not (found.day and found.month) or found.year or found.shift or found.side is not None:
        return found
    match = _YEAR_AFTER.match(span.doc[span.end : span.end + _YEAR_REACH_WORDS].text)
    return replace(found, year=int(match[1])) if match else found


def _names_a_day(found: Expression) -> bool:
    """These may go on to give their date: "the next day, 7 July", "to-day (the 9th)"."""
    return bool(found.shift and found.shift[1] == "D") or bool(found.plus and found.weekday)


def short_end(first: Expression, link: str, last: str) -> int | None:
    """Return the year that the "17" of "1915-17" stands for."""
    is_year = first.year and first.year > 1000 and first == Expression(year=first.year)
    if not (first.year and is_year and link.strip() in DASHES and re.fullmatch(r"\d\d", last)):
        return None
    year = first.year // 100 * 100 + int(last)
    return year if year > first.year else None


def link_between(first: Span, second: Span) -> str:
    """Return the words between two times, or the start of them if they are too many for a link."""
    return first.doc[first.end : min(second.start, first.end + _LINK_TOKENS)].text


def share_parts(spans: list[Span], expressions: list[Expression]) -> list[Expression]:
    """Complete each end of a range from the other: "March and August 2018", "July 6 to 17"."""
    shared = list(expressions)
    for index in reversed(range(len(spans) - 1)):
        first, second = shared[index : index + 2]
        between = link_between(spans[index], spans[index + 1])
        if between.strip() in _APPOSING and _names_a_day(first) and second.day:
            shared[index] = replace(second, clock=first.clock)
        is_in_year = between == "in" and second.year and second == Expression(year=second.year)
        if is_in_year and first.month and not (first.year or first.shift or first.side):
            shared[index] = replace(first, year=second.year)  # "May and June in 1981".
        if not RANGE_LINK.fullmatch(between) or first.shift or first.fixed or first.side:
            continue
        if year := short_end(first, between, spans[index + 1].text):
            second = Expression(year=year)
        if first.day and second.day:
            month = first.month or second.month
            first, second = (
                replace(first, month=month),
                replace(second, month=second.month or month),
            )
        if first.year is None and (first.month or first.period) and (second.month or second.period):
            wraps = (first.month or 0) > (second.month or 13)
            if second.year:
                first = replace(first, year=second.year - wraps)
            elif second.shift and not wraps:
                first = replace(first, shift=second.shift, in_story=second.in_story)
        if (
            first.year
            and second.year
            and first.year > 0 > second.year
            and first.year > -second.year
        ):
            first = replace(first, year=-first.year)  # 264 to 241 BC
        shared[index : index + 2] = first, second
    return shared
