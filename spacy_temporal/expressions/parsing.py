"""From an expression's words to its parts. Nothing here knows the text around it, or any date."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from .clocks import CLOCK_RULES, take_zone
from .durations import iso_duration, read_amounts, read_set
from .expression import WEEK_OF, Expression
from .holidays import HOLIDAYS
from .spelling import normalise
from .words import (
    AD,
    AM_PM,
    BC,
    DECADES,
    MONTH,
    PART,
    PARTS_OF_DAY,
    SEASON,
    SEASONS,
    SHORT_WEEKDAY,
    UNIT,
    WEEKDAY,
    month_number,
    weekday_number,
)

Match = re.Match[str]

_MAX_CHARACTERS = 120
_SIDES = {
    **dict.fromkeys(("last", "past", "previous", "preceding", "prior"), -1),
    **dict.fromkeys(("this", "that", "same", "current"), 0),
    **dict.fromkeys(("next", "coming", "upcoming", "following"), 1),
}
_SIDE = rf"(?:{'|'.join(_SIDES)})"
_STORY = re.compile(
    r"\b(that|same|following|previous|preceding|prior|the next|next (day|morning)|in the)\b"
)
_NEW_YEAR = next(name for name in HOLIDAYS if re.fullmatch(name, "new year's day"))
_NAMED_DAYS = {"today": 0, "yesterday": -1, "tomorrow": 1}
_UNITS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_REFERENCES = {
    "PRESENT_REF": r"now|nowadays|current(ly)?|present(ly)?|these days|(this|the)( \w+)? moment",
    "FUTURE_REF": r"future|soon|(near|short|long) term|later date",
    "PAST_REF": (
        r"recent(ly)?|(?<!half )past|previously|former(ly)?|lately|"
        r"(long|while|time) ago|once|^the time$"
    ),
}


def _year(digits: str) -> Expression:
    return Expression(short_year=int(digits)) if len(digits) == 2 else Expression(year=int(digits))


def _numeric_date(match: Match, day_first: bool) -> Expression:
    first, second = int(match[1]), int(match[3])
    is_day_first = first > 12 or ((day_first or match[2] == ".") and second <= 12)
    day, month = (first, second) if is_day_first else (second, first)
    return replace(_year(match[4]) if match[4] else Expression(), month=month, day=day)


def _year_range(match: Match) -> Expression:
    last = int(match[1][: -len(match[2])] + match[2])
    if last <= int(match[1]):  # 2008-03 is a month, and 2008-09 more often two years.
        return Expression(year=int(match[1]), month=int(match[2]) if int(match[2]) <= 12 else None)
    return Expression(year=int(match[1]), until=Expression(year=last))


def _shift(match: Match) -> Expression:
    amount, in_story = _SIDES[match[2]], bool(_STORY.search(match[0])) or None
    if match[3] in _UNITS:
        return Expression(shift=(amount, _UNITS[match[3]]), in_story=in_story)
    if match[3] == "weekend":
        return Expression(period="WE", side=amount, in_story=in_story)
    if match[3] in ("decade", "century"):
        return Expression(shift=(amount, match[3]), in_story=in_story)
    return Expression(shift=(amount, "D"), clock=PARTS_OF_DAY[match[3]], in_story=in_story)


def _offset(match: Match) -> Expression:
    """Read "five days ago" and "the day after"."""
    sign = -1 if match[2] in ("ago", "earlier", "before", "previously", "prior") else 1
    in_story = match[2] not in ("ago", "from now", "hence") or None
    unit, amount = next(iter(read_amounts(match[1]).items()))
    if in_story and unit[0] == "T":
        return Expression(
            shift=(sign * round((amount or 0) / 24) * (unit == "TH"), "D"), in_story=True
        )
    if amount is None or unit[0] == "T":
        return Expression(fixed="PAST_REF" if sign < 0 else "FUTURE_REF")
    return Expression(shift=(sign * round(amount), unit), in_story=in_story)


_DAY = r"(\d\d?)(?:th)?\b"
_NAMED = rf"(?={WEEKDAY}|{MONTH}|{SEASON}|{'|'.join(HOLIDAYS)})"
# In order. Each rule takes its words out of the text, so that later rules do not see them.
_RULES: list[tuple[str, Callable[[Match], Expression]]] = [
    (
        r"\b(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:t|\b)",
        lambda m: Expression(year=int(m[1]), month=int(m[3]), day=int(m[4])),
    ),
    *CLOCK_RULES,
    (
        rf"(?:the )?\b(?:([1-5])th|last|final) ({WEEKDAY}) (?:of|in)\b",
        lambda m: Expression(nth=int(m[1] or -1), weekday=weekday_number(m[2])),
    ),
    (
        r"\b(\d\d?)th week (?:of|in)(?= \d{4}| \w+ year)|\bweek (\d\d?),? (?:of )?(?=\d{4})",
        lambda m: Expression(week=int(m[1] or m[2])),
    ),
    (
        r"\bday (?:before (yesterday)|after tomorrow)",
        lambda m: Expression(shift=(-2 if m[1] else 2, "D")),
    ),
    (r"\b(today|yesterday|tomorrow)\b", lambda m: Expression(shift=(_NAMED_DAYS[m[1]], "D"))),
    (
        rf"((?:\d[\d.]* (?:[a-z]+ )??)?\b{UNIT}s?)(?: or so)? "
        r"(ago|earlier|before|previously|prior|later|afterwards?|after|hence|from now)\b",
        _offset,
    ),
    (
        r"\b(\d\d?)th century(?: (" + BC + "))?",
        lambda m: Expression(fixed=f"{'BC' * bool(m[2])}{int(m[1]) - 1:02}"),
    ),
    (
        r"\b(\d\d)(\d)0'?s\b",
        lambda m: Expression(fixed=m[1] if m[2] == "0" and m[1] < "20" else m[1] + m[2]),
    ),
    (
        rf"\b(\d0)'?s\b|\b({'|'.join(DECADES)})\b",
        lambda m: Expression(decade=DECADES.get(m[2]) or int(m[1])),
    ),
    (
        r"\b([1-4])th (?:fiscal )?quarter|\bq([1-4])\b",
        lambda m: Expression(period=f"Q{m[1] or m[2]}"),
    ),
    (rf"\bweek of (?=(?:the )?\d|{MONTH} \d)", lambda m: Expression(period=WEEK_OF)),
    (r"\b(?:last|final) quarter(?= of)", lambda m: Expression(period="Q4")),
    (r"\b(?:(1)th|2th|last|latter) half\b", lambda m: Expression(period=f"H{m[1] or 2}")),
    (
        rf"\b(the )?(?:this )?({_SIDE}) (?:fiscal |calendar |financial )?"
        rf"(weekend|{'|'.join(_UNITS)}|decade|century|{PART})\b(?! of)",
        _shift,
    ),
    (
        r"\b(?:(?:end|start|beginning|middle|rest|close|part) of|(?:early|late|earlier|later) in) "
        r"the (day|week|month|year)\b(?! \d)",
        lambda m: Expression(shift=(0, _UNITS[m[1]]), in_story=False),
    ),
    (
        rf"\b(?:the )?(?:this )?({_SIDE}) {_NAMED}",
        lambda m: Expression(side=_SIDES[m[1]], in_story=bool(_STORY.search(m[0])) or None),
    ),
    *((rf"\b{name}\b", lambda m, name=name: Expression(holiday=name)) for name in HOLIDAYS),
    (rf"\b(\d{{1,4}}) ?{BC}", lambda m: Expression(year=-int(m[1]))),
    (rf"\b(\d{{1,4}}) ?{AD}|\b{AD} ?(\d{{1,4}})\b", lambda m: Expression(year=int(m[1] or m[2]))),
    (
        r"\bwinter (?:of )?(\d{4})[-/]\d{1,4}\b",
        lambda m: Expression(year=int(m[1]) + 1, period="WI"),
    ),
    (r"\b(\d{4})[-/](\d{4}|\d\d?)\b", _year_range),
    (
        rf"\b(\d\d?)(?:th)?-{_DAY} ({MONTH})|\b({MONTH}) (\d\d?)(?:th)?-{_DAY}",
        lambda m: Expression(
            month=month_number(m[3] or m[4]),
            day=int(m[1] or m[5]),
            until=Expression(day=int(m[2] or m[6])),
        ),
    ),
    (
        rf"\b{_DAY} ?(?:day )?(?:of )? ?({MONTH})(?: '?(\d\d)$)?",
        lambda m: replace(
            _year(m[3]) if m[3] else Expression(), month=month_number(m[2]), day=int(m[1])
        ),
    ),
    (
        rf"\b({MONTH}) ?(?:the )?{_DAY}",
        lambda m: Expression(month=month_number(m[1]), day=int(m[2])),
    ),
    (rf"\b{MONTH}(?![a-z])", lambda m: Expression(month=month_number(m[0]))),
    (rf"\b(?:{WEEKDAY}|{SHORT_WEEKDAY})", lambda m: Expression(weekday=weekday_number(m[0]))),
    (
        rf"\b{SEASON}\b(?! (?:olympics|paralympics|games))",
        lambda m: Expression(period=SEASONS[m[0]]),
    ),
    (r"\bweekend\b", lambda m: Expression(period="WE")),
    (rf"\b{PART}\b", lambda m: Expression(clock=PARTS_OF_DAY[m[0]])),
    (r"(?<![\d.,$])\b([12]\d{3}|[1-9]\d\d)\b(?![.,]\d)|'(\d\d)\b", lambda m: _year(m[1] or m[2])),
    (
        r"\b(\d\d?)th(?: of)?\W*$|^\W*(?:the )?(\d\d?)(?:th)?\W*$",
        lambda m: Expression(day=int(m[1] or m[2])),
    ),
]
_COMPILED = [(re.compile(pattern), read) for pattern, read in _RULES]
_NUMERIC_DATE = re.compile(
    r"(?<![\d/.-])(\d\d?)([-/.])(\d\d?)(?:\2(\d{4}|\d\d)\b|(?<=/\d)\b|(?<=/\d\d)\b)"
)
_IS_DURATION = re.compile(
    rf"(?<![\d:])\d[\d.]* (?!{MONTH}|{WEEKDAY}|{AM_PM}|\w+th |at )(?:[a-z]+ )??{UNIT}s?\b|"
    rf"{UNIT}s\b|{UNIT} ?long"
    rf"|the (?:past|last|coming) (?:year|month|week|day|hour|decade|century)$"
)
_COUNTED_DAY = re.compile(rf"\d|\b(?:{_SIDE}|all|full|whole|entire|half|{'|'.join(HOLIDAYS)})\b")
_COUNTED_FROM = re.compile(
    rf"(?P<amount>\d+ {UNIT}s?) (?P<link>from|on|ago|after|before) "
    rf"(?P<base>(?:(?:last|next|this) )?{WEEKDAY}|today|tomorrow|yesterday|.*\b{MONTH}.*"
    rf"|{'|'.join(HOLIDAYS)})"
)
_IS_OFFSET = re.compile(
    rf"{UNIT}s?(?: or so)? (?:ago|earlier|later|from now|hence|afterwards?|previously|"
    r"(?:before|after|prior)$)"
)


def _read_date(text: str, day_first: bool) -> Expression | None:
    found = None
    if match := _NUMERIC_DATE.search(text):
        found, text = _numeric_date(match, day_first), text.replace(match[0], " ")
    for pattern, read in _COMPILED:
        if match := pattern.search(text):
            part = read(match)
            found = (found.joined(part) or found) if found else part
            text = f"{text[: match.start()]} {text[match.end() :]}".strip()
    return found


def _counted_from(text: str, day_first: bool) -> Expression | None:
    """Read "two weeks from tomorrow", "a year ago today" and "Friday week"."""
    text = re.sub(rf"^({WEEKDAY}|today|tomorrow) (week|fortnight)$", r"1 \2 from \1", text)
    match = _COUNTED_FROM.fullmatch(text)
    if not match or not (base := _read_date(match["base"], day_first)):
        return None
    unit, amount = next(iter(read_amounts(match["amount"]).items()))
    if not amount or unit not in _UNITS.values():
        return None
    sign = -1 if match["link"] in ("ago", "before") else 1
    return replace(base, plus=(sign * round(amount), unit))


@lru_cache(maxsize=4096)
def parse(text: str, day_first: bool = False) -> Expression | None:
    """Return what the words say, or None if they are no time. Words it does not know are skipped.

    `day_first` settles dates such as 03/04/2021.
    """
    if len(text) > _MAX_CHARACTERS:
        return None
    text, zone = take_zone(normalise(text))
    if found := _counted_from(text, day_first):
        return found
    if value := read_set(text):
        return Expression("SET", value)
    if re.search(
        r"\dth (day|night|week|month|year)\b(?! of)"
        r"|^(1|the last) (morning|afternoon|evening)$",
        text,
    ):
        return Expression()  # "The eighth day" and "one morning" do not say which.
    if re.fullmatch(rf"the other (?:day|{PART})", text):
        return Expression(fixed="PAST_REF")
    if re.fullmatch(r"(the )?(\w+ )?(?<!long )day|quarter", text) and not _COUNTED_DAY.search(text):
        return Expression()  # Nor do "Election Day" and "the day it sank".
    if re.fullmatch(r"(?:the )?new year", text):
        return Expression(holiday=_NEW_YEAR)
    if re.fullmatch(r"(?:the )?(?:present|modern) day|the time being", text):
        return Expression(fixed="PRESENT_REF")
    is_length = _IS_DURATION.search(text) and not _IS_OFFSET.search(text) and text != "these days"
    is_dated = re.search(rf"\b(?:{MONTH}|\d{{4}}$|{SEASON})", text) and not re.search(
        rf"\d {UNIT}", text
    )
    if (is_dated or not is_length) and (date := _read_date(text, day_first)):
        return replace(date, zone=zone) if zone and date.clock else date
    if text != "these days" and (amounts := read_amounts(text)):
        return Expression("DURATION", iso_duration(amounts))
    references = (v for v, words in _REFERENCES.items() if re.search(rf"\b({words})\b", text))
    return Expression(fixed=value) if (value := next(references, None)) else None
