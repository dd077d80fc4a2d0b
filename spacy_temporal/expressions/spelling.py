"""Bring the many ways of writing a time to the few that `parsing` reads."""

import re
from collections.abc import Callable

from .clocks import CLOCK_REWRITES
from .text import plain
from .words import (
    AM_PM,
    HOUR,
    MINUTES,
    MONTH,
    MONTHS,
    ROMAN_MONTHS,
    SEASON,
    UNIT,
    WEEKDAY,
    with_digits,
)


def _dual_year(match: re.Match[str]) -> str:
    """Before 25 March, 1731/2 is 1731 by the old style and 1732 by ours."""
    following = str(int(match[2]) + 1)
    return match[1] + following if following.endswith(match[3]) else match[0]


_SPOKEN_CLOCK = re.compile(rf"\b({HOUR})[ -](?={MINUTES} ?{AM_PM})")
_EARLY_IN_YEAR = r"(?:jan|feb|mar)[a-z]*\.?"
_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\bto (day|morrow|night)\b", r"to\1"),
    (r"\[\d*\]?|\]|> ", ""),  # A footnote's mark, an editor's bracket, or a mail's quoting.
    (r"(?<=\w),(?=\d{4}\b)", ", "),
    (r"\btmrw?\b", "tomorrow"),
    (r"\btdy\b", "today"),
    (r"\bnite\b", "night"),
    (r"\b(this|last) (year|night)s$(?<!last years)", r"\1 \2"),  # With its apostrophe lost.
    (rf"\b(1?\d)([0-5]\d)(?={AM_PM})", r"\1:\2"),
    (r"\b(\d\d?)(?=(?:day|week|month|year|hour|hr|min)s\b)", r"\1 "),
    (rf"^1/2 (?={UNIT})", "0.5 "),
    (rf"({UNIT}s?) after that$", r"\1 later"),
    (r"^(?:the )?(\d\d?th),? at (.*)", r"\2 the \1"),
    (r"\b(?:the )?night before last\b", "day before yesterday night"),
    (rf"^(?:the )?({WEEKDAY}) before last$", r"1 week before last \1"),
    (r"^the (morning|afternoon|evening|night) before$", r"the previous \1"),
    (rf"^(\d+ {UNIT}s?)(?:'s?)? time$", r"\1 from now"),
    (r"(?<=\dth) of the month$", ""),
    (rf"^(.*\b{UNIT}s?) since$", r"\1 ago"),
    (r"\bmorning hours\b", "morning"),
    (r"\bthe morrow\b", "the next day"),
    (r"\b(?:ensuing|succeeding)\b", "following"),
    (r"\bye\b", "the"),
    (r"\bmid day\b", "noon"),
    (r"\bday (break|light)\b", r"day\1"),
    (r"\b(same|that) date\b", r"\1 day"),
    (rf"(?<=\w )({UNIT}s?) previous$", r"\1 previously"),
    (r"^the eve of ", "1 day before "),
    (rf"^(?:the )?day (before|after) (?=(?:last |next )?{WEEKDAY})", r"1 day \1 "),
    (r"\bthe year (?:of our lord )?(?=\d{3,4}\b)", ""),
    (r"(?<=\dth) (?:inst\b\.?|instant\b)", " this month"),
    (r"(?<=\dth) (?:ult\b\.?|ultimo\b)", " last month"),
    (r"\b(present|current) (month|year)\b", r"this \2"),
    (rf"^({WEEKDAY}|{MONTH}) (following|preceding|previous)$", r"the \2 \1"),
    (rf"(?<=\d)\.(\d)(?= ?{AM_PM})", r".0\1"),
    (rf"^(?:on )?({WEEKDAY}|{MONTH}) (last|next)$", r"\2 \1"),
    (rf"^(?:the )?(\d\d?)(?:th)? (?:of )?({MONTH}) (last|next)$", r"\3 \2 \1"),
    (rf"^(?:the )?(\d\d?)(?:th)? (?:of )?({MONTH}) (following|preceding)$", r"the \3 \2 \1"),
    (
        rf"\b(\d\d?)\.({'|'.join(ROMAN_MONTHS)})\b\.?",
        lambda m: f"{m[1]} {MONTHS[ROMAN_MONTHS.index(m[2])]} ",
    ),
    (
        rf"((?:\d(?:th)? (?:of )?{_EARLY_IN_YEAR}|{_EARLY_IN_YEAR} \d\d?(?:th)?),? )"
        r"(1[5-7]\d\d)[/-](\d{1,4})\b",
        _dual_year,
    ),
    (rf"(\d(?:th)? {MONTH},? )1 (\d{{3}})$", r"\g<1>1\2"),  # As scans break a year.
    (r"\bfy ?'?(\d\d)\b", r"fiscal '\1"),
    (r"\bfy ?(?=\d{4})|\b(?:financial|fiscal) year (?=\d{4})", "fiscal "),
    (r"\bweek(end)? (?:commencing|beginning|starting)(?: on)?|\bw/c", r"week\1 of"),
    *CLOCK_REWRITES,
    (r"\bhalf an? (?=hour|day|year|decade|century|minute)", "0.5 "),
    (r"\b(?:a|1) quarter of an hour", "15 minutes"),
    (r"\b(an|\d+) (hours?) and a quarter", r"\1 \2 15 minutes"),
    (r"\b(\d+) and half\b", r"\1 and a half"),
    (rf"^the (day|week|month|year|{SEASON}) following$", r"the following \1"),
    (
        rf"\b([1-4])th week (?:of|in) (?={MONTH}|\w+ month)",
        lambda m: f"week of {7 * int(m[1]) - 3} ",
    ),
    (rf"\blast week (?:of|in) (?={MONTH})", "week of 27 "),
    (r"\b3 quarters of an hour", "45 minutes"),
    (r"\b(?:a )?couple(?: of)?", "2"),
    (rf"\ban? ({UNIT}) or (?:2|so)\b", r"several \1s"),
    (rf"\b(?:an?|another)(?= (?:(?:full|whole|single|further|additional|extra) )?{UNIT}\b)", "1"),
    (r"(\d+)(?: and a half| 1/2| ?\u00bd)", r"\1.5"),
    (rf"(\d+) ({UNIT}s?) and a half", r"\1.5 \2"),
    (r"(?<=\d) (?:summers|winters)\b", " years"),
    (r"^past\b(?= .)", "the past"),
    (r"\b(several|few|many) \d*00\b", r"\1"),
    (r"(?<=\d)\+(?!\d)", ""),
    (r"^the (?:fiscal |full |calendar )?(year|month|week)$", r"rest of the \1"),
    (r"\blatest (?=(?:fiscal )?year)", "last "),
    (rf"\b(several|few) ({UNIT})\b", r"\1 \2s"),
    (r"\blatest (?=quarter)", "last "),
    (r"\b(1[89]\d\d|20\d\d) (?:quarter|year|weekend)\b", r"\1"),
    (r"\btonight\b", "today night"),
    (r"\b(year|month)(?: ?|'s )end", r"end of the \1"),
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES]


def normalise(text: str) -> str:
    """Return the text in lower case, with its numbers in digits."""
    # One token may hold a date's end and the next word: "1836.--We".
    text = re.sub(r"(?<=[\w.])(?:\.?--|\.\u2014).*", "", plain(text))
    text = _SPOKEN_CLOCK.sub(r"\1:", " ".join(text.lower().split()))
    text = re.sub(r"[\u2010-\u2014]", "-", with_digits(text))
    text = re.sub(r"(\d [a-z]+)-\d\d?$", r"\1", text)  # And one spans "14 August-24 August".
    text = re.sub(r"(?<=[a-z])(?<!utc|gmt)-|-(?=[a-z])", " ", text)
    for pattern, replacement in _COMPILED:
        text = pattern.sub(replacement, text)
    return text
