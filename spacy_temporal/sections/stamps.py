"""Read a date that stands apart from any sentence: "Thursday ye 2nd", "22d October, 1862"."""

import re
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from ..expressions.clocks import MILITARY, ZONE
from ..expressions.expression import Expression
from ..expressions.holidays import HOLIDAYS
from ..expressions.parsing import parse
from ..expressions.words import AM_PM, MONTH, PART, ROMAN_MONTHS, WEEKDAY, WEEKDAYS

_CAPITAL = r"(?=(?-i:[A-Z]))"
_CLOCK = (
    rf"(?:\d\d?(?:[:.]\d\d){{0,2}} ?{AM_PM}|\d\d?[:h]\d\d(?::\d\d(?:[.,]\d+)?)?"
    rf"|{MILITARY} ?(?:hrs|hours|(?= ?{ZONE})))(?:z\b| ?[+-]\d\d:?\d\d\b| ?{ZONE})?"
)
_SABBATH = r"lord'?s[ -]day|sabbath(?: day)?"
_ATOM = re.compile(
    r"(?P<numeric>\d{4}(?P<a>[-/.])\d\d?(?P=a)\d\d?(?!\d)T?"
    r"|\d\d?(?P<b>[-/.])\d\d?(?P=b)(?:\d{4}|\d\d)(?![\d/-]|\.\d)"
    # With no year, it needs more to tell it from a fraction or a page's number.
    r"|[0-3]?\d/[0-3]?\d(?= +\d\d?:\d\d| *[|:\u2014]|, [^\W\d])"
    r"|(?:1[3-9]|2\d|3[01])/(?:0?\d|1[012])$"
    rf"|\d\d?-{MONTH}-(?:\d{{4}}|\d\d)\b"
    rf"|\d\d?\.(?:{'|'.join(ROMAN_MONTHS)})\b(?:\.\d{{4}})?)"
    rf"|(?P<clock>{_CLOCK})"
    rf"|{_CAPITAL}(?P<holiday>{'|'.join(HOLIDAYS)})(?=\.?$)"
    rf"|{_CAPITAL}(?P<weekday>{_SABBATH}|{WEEKDAY}|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat|sun"
    # Old diaries spell freely.
    r"|(?:s[ao][a-z]{1,4}|mun|t[eu][a-z]{1,3}|wed?[a-z]{2,3}|th[a-z]{2,3}|fry)day)\b"
    rf"(?: {PART}\b)?"
    rf"|{_CAPITAL}(?P<month>{MONTH})(?<!\.)\b(?: A\.?D?\b\.?(?= \d{{4}}))?"
    r"|(?P<year>(?:1\d|20)\d\d(?:/\d\d?)?|'\d\d|(?<=\d [a-z]{3} )\d\d(?= \d\d:\d\d))"
    r"(?![\w%]|[.,]\d)"
    r"|(?P<day>[0-3]?\d(?:st|nd|rd|th|d)?)(?![\w%/]|[.,:]\d\d\b|,\d{3}\b)",
    re.IGNORECASE,
)
_GAP = re.compile(r"[ ,.()\[\]]{0,6}(?:(?:the|ye|of|at|day of) {1,3}){0,2}", re.IGNORECASE)
_COUNTED = re.compile(r" {1,3}[a-z]")
_UNTIL = re.compile(r" ?(?:--?|[\u2013\u2014]) ?| to | and | or | & ")
_MAX_ATOMS = 6


class Stamp(NamedTuple):
    start: int
    end: int
    expression: Expression
    is_numeric: bool


def _reads_on(text: str, last: re.Match[str], atom: re.Match[str], found: dict[str, str]) -> bool:
    """Say whether the atom is more of the date, and not the first word after it."""
    kind = atom.lastgroup or ""
    is_part = kind in ("month", "year", "day", "numeric")
    if kind in found or (is_part and "numeric" in found):
        return False
    is_short = last.lastgroup in ("month", "weekday") and len(last[0]) < 7
    is_after_stop = "." in text[last.end() : atom.start()] and not is_short
    if kind in ("day", "year", "clock") and is_after_stop and _COUNTED.match(text, atom.end()):
        return False  # 4 May. 1500 men marched
    return not (kind == "day" and "year" in found)


def read_stamp(text: str, start: int, day_first: bool) -> Stamp | None:
    """Return the date or time of day that starts exactly here."""
    found: dict[str, str] = {}
    last, atom = None, _ATOM.match(text, start)
    while atom and len(found) < _MAX_ATOMS and (not last or _reads_on(text, last, atom, found)):
        found[atom.lastgroup or ""] = atom[atom.lastgroup or 0]
        last, gap = atom, _GAP.match(text, atom.end())
        atom = _ATOM.match(text, gap.end() if gap else atom.end())
    if last is None:
        return None
    if "day" in found:
        found["day"] = re.sub(r"\D*$", "th", found["day"], count=1)
    if "weekday" in found:
        name = re.sub(_SABBATH, "sunday", found["weekday"].lower())
        is_whole = name.endswith("day")
        found["weekday"] = get_close_matches(name, WEEKDAYS, 1, 0)[0] if is_whole else name[:3]
    if "holiday" in found and len(found) > 1:  # It only names the day that the rest gives.
        del found["holiday"]
    order = ("holiday", "weekday", "clock", "numeric", "day", "month", "year")
    words = " ".join(found[kind].removesuffix("T") for kind in order if kind in found)
    expression = parse(words, day_first)
    if not expression or expression.kind != "DATE" or expression.fixed:
        return None
    return Stamp(start, last.end(), expression, "numeric" in found)


def with_range(text: str, first: Stamp, day_first: bool) -> Stamp:
    """Take in the far end of "26 July--1 August.", "July 25 and 26:" or "Fri 18 to Sat 19"."""
    link = _UNTIL.match(text, first.end)
    last = link and read_stamp(text, link.end(), day_first)
    if not last or not re.match(r" *(?:[.:\u2014]|--|$)", text[last.end :]):
        return first
    start, end = first.expression, last.expression
    if not (start.day and end.day and (month := start.month or end.month)):
        return first
    if not end.month:  # August 8-9, 1908
        if end.day <= start.day:
            return first
        end = replace(end, month=month)
    year = start.year or (end.year and end.year - (month > (end.month or month)))
    joined = replace(start, month=month, year=year, until=end)
    return first._replace(end=last.end, expression=joined)
