"""The forms of letters, logs and histories, which a tagger that has read only news misses."""

import re

from spacy.attrs import SPACY
from spacy.tokens import Doc, Span, Token
from spacy.util import filter_spans

from ..expressions.clocks import MILITARY, ZONE
from ..expressions.holidays import HOLIDAYS
from ..expressions.text import PlainText
from ..expressions.words import (
    AD,
    AM_PM,
    BC,
    HOUR,
    MINUTES,
    MONTH,
    NUMBER_WORDS,
    ORDINAL_WORDS,
    PART,
    ROMAN_MONTHS,
    SEASON,
    SHORT_WEEKDAY,
    UNIT,
    WEEKDAY,
)
from .cues import spellings
from .searching import Searcher

_NAME = rf"(?=(?-i:[A-Z])){MONTH}"  # In lower case, "may" and "march" are verbs.
_DAY = r"(?:[0-3]?\d(?:st|nd|rd|th|(?<=[23])d)?\b)"
_DAYS = rf"{_DAY}(?:[-\u2013]{_DAY})?"
_YEAR = r"(?:1\d{3}|20\d\d)\b(?![.,]\d|%)"
_ERA_YEAR = rf"(?:\d{{1,4}} ?(?=(?-i:[A-Z]))(?:{BC}|{AD})|(?-i:AD|A\.D\.) \d{{1,4}})"
_IN_WORDS = rf"(?=(?:one|two) thousand|(?:six|seven|eigh|nine)teen[ -][a-z]){NUMBER_WORDS}"
_OF_YEAR = (
    rf"(?:,? (?:of |in the year (?:of our lord )?)?"
    rf"(?:{_ERA_YEAR}|1[5-7]\d\d/\d{{1,4}}|{_YEAR}|'\d\d\b|{_IN_WORDS}))"
)
_ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|{ORDINAL_WORDS})"
_NUMBER = rf"(?:(?:\d[\d,.]{{0,8}}|{NUMBER_WORDS})(?: and a half)?)"
_AMOUNT = rf"{_NUMBER}[ -](?!second\b|quarter|(?-i:HR)\b){UNIT}s?"
_VAGUE = r"(?:a few|a couple of|several|some|an?|half an?)"
_PART_OF_HOUR = rf"(?:half|(?:a )?quarter|(?:five|ten|twenty)(?: minutes)?)[ -]past {HOUR}"
_PART = rf"(?:{PART}|forenoon)"
_NEAR_DAY = r"(?:to-?day|yesterday|to-?morrow)"
_HOLIDAY = rf"(?=(?-i:[A-Z]))(?:{'|'.join(HOLIDAYS)})"
_CLAUSE_GOES_ON = r"(?= ?[.,;]| (?:he|she|they|we|I)\b)"
_MEASURE = r"[a-z]+s(?<!was|has)(?<!as|is)|feet|ft|m|km|kg|per|percent|[mb]illion|a share"
_LENGTH = (
    rf"(?:{_VAGUE} )?(?:second|minute|hour|day|week|month|year|decade|centurie)s"
    r"|an? (?:minute|hour|week|month|year|decade|century)"
)
PREPOSITION = (
    r"(?:in|since|until|till|by|from|before|after|during|between|around|circa|of|on|at|"
    r"either|early|late|mid)"
)
_LED = rf"\b{PREPOSITION}[ -]+"
_AT = r"at (?:about |around |approximately |roughly )?"
# Each form stands under a word that all its matches hold. In a pair, the first only leads it.
_FORMS: dict[str, list[str | tuple[str, str]]] = {
    r"\d+[-/.:]|\d{4}": [
        r"\d{4}([-/.])\d\d?\1\d\d?(?:[ T]\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d)?)?",
        rf"\d\d?\.(?:{'|'.join(ROMAN_MONTHS)})\b(?:\.\d{{4}})?",
        r"\d\d?([-/])\d\d?\1(?:\d{4}|\d\d)(?![-/.]?\d)",
        r"\d\d?\.\d\d?\.\d{4}(?!\.?\d)",
        (r"(?:on|dated|since|until) ", r"[0-3]?\d\.[01]?\d\.\d\d(?!\.?\d)"),
        r"(?<=\bon )[0-3]?\d/[0-3]?\d(?![/\d])",
        rf"(?:{MILITARY}|[0-2]?\d:[0-5]\d) ?(?=(?-i:[A-Z])){ZONE}",
        (_LED, r"[0-2]?\d:[0-5]\d(?::[0-5]\d)?"),
        (_AT, rf"(?:{MILITARY}(?: hours)?|[0-2]?\d[.:][0-5]\d)(?![.,:]?\d|%| (?:{_MEASURE})\b)"),
        (r"\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2},? ", r"[0-2]?\d:[0-5]\d(?::[0-5]\d)?"),
    ],
    r"\d{4}": [
        r"(?:the )?winter of 1\d{3}[-/\u2013]\d{1,4}",
        r"1\d{3}[-\u2013](?:\d{4}|\d\d)(?![-\d])",
        r"(?:the )?(?:(?:early|mid|late)[ -])?[12]\d\d0'?s",
        (
            rf"(?:the )?(?:{_ORDINAL} (?:quarter|half)|{SEASON}|q[1-4]) (?:of )?(?:calendar |"
            rf"fiscal )?{_YEAR}"
        ),
        (_LED, rf"{_YEAR}(?! (?!(?:as|is|was|has|his|its|this|thus)\b)[a-z]+s\b)"),
        (r"(?:the year|about|towards?) ", rf"{_YEAR}(?= ?[.,;)]| (?:he|she|they|we|I)\b)"),
        (r"(?:about|around|by|until|from|to|and) ", r"0\d[0-5]\d"),
        (r"(?:the|its|their|his|her) ", r"(?:1[5-9]|20)\d\d(?= (?-i:[A-Z]))"),
    ],
    r"h$|hrs|local": [rf"[0-2]\d[:.]?[0-5]\d ?hrs|{MILITARY}(?= local time)|[0-2]?\dh[0-5]\d"],
    r"(?:st|nd|rd|th|d)$": [
        rf"(?:the )?{_PART} of the [0-3]?\d(?:st|nd|rd|th|d)(?! of| {_NAME})",
        r"the [0-3]?\d(?:st|nd|rd|th) of the month(?! of)",
        (
            _LED,
            r"the [0-3]?\d(?:st|nd|rd|th|d)"
            r"(?=[.,;]| (?:he|she|they|it|we|i|the|and|at|to|a|in)\b)",
        ),
        ("(?-i:On) ", r"the [0-3]?\d(?:st|nd|rd|th|d)(?! of| (?-i:[A-Z])| [a-z]+ of)"),
    ],
    rf"{MONTH}$": [
        rf"\d\d?-{MONTH}-(?:\d{{4}}|\d\d)",
        (
            rf"(?:(?:{WEEKDAY}|{SHORT_WEEKDAY}),? )?(?:the )?"
            rf"(?:{_DAYS}|{_ORDINAL}(?= (?:day )?of)) (?:(?:day )?of )?{_NAME}{_OF_YEAR}?"
        ),
        (
            rf"(?:(?:{WEEKDAY}|{SHORT_WEEKDAY}),? )?{_NAME} (?:the )?{_DAYS}(?!:\d|%|"
            rf"[.,]\d{{3}}\b){_OF_YEAR}?"
        ),
        rf"(?:{_DAY} )?{MONTH}(?: {_DAY})?{_OF_YEAR}",
        (
            rf"(?:(?:the )?week(?:end)? (?:of|commencing|beginning|starting)|w/c) (?:{WEEKDAY} )?"
            rf"(?:{_NAME} {_DAY}|{_DAY} {_NAME}){_OF_YEAR}?"
        ),
        rf"{_NAME} (?:in {_YEAR}|of [1-9]\d\d(?= ?[.,;]\D))",
        (
            rf"the (?:early |late )?{_PART}(?: hours)? of (?:{WEEKDAY},? )?"
            rf"(?:(?:the )?{_DAYS} (?:of )?{_NAME}|{_NAME} (?:the )?{_DAYS}){_OF_YEAR}?"
        ),
        rf"{_NAME} (?:following|(?:of|in) (?:that|the same|the following|the next) year)",
        rf"(?:the )?{_DAY} (?:of )?{_NAME} (?:following|preceding)(?= ?[.,;])",
        rf"the {_ORDINAL} of the following {_NAME}",
        (_LED, rf"{_NAME}(?!'s| (?-i:[A-Z][a-z]))"),
        (rf"(?:months of|{_NAME},(?: and)?) ", rf"{_NAME}(?!'s| (?-i:[A-Z][a-z])| \d)"),
    ],
    WEEKDAY: [
        (
            rf"the (?:{_ORDINAL}|last) {WEEKDAY} (?:of|in) "
            rf"(?:{_NAME}{_OF_YEAR}?|(?:this|next|last|the) month)"
        ),
        rf"{WEEKDAY},? (?:the )?[0-3]?\d(?:st|nd|rd|th|d)",
        rf"(?=(?-i:[A-Z])){WEEKDAY}(?: {PART})?s?",
        rf"(?:next|last|this) week,? (?:on )?{WEEKDAY}",
        rf"(?<!for )(?:{_NUMBER}|a) (?:weeks?|fortnight) (?:from|on) (?:next )?{WEEKDAY}",
        rf"(?:the )?{WEEKDAY} before last(?! {UNIT}| {WEEKDAY}| {_NAME})",
        rf"(?:{_NUMBER}|a) (?:weeks?|fortnight) ago (?:last )?{WEEKDAY}",
        (r"on ", rf"{WEEKDAY} (?:week|fortnight)(?= ?[.,;])"),
    ],
    r"\w*day$|eve$|whit|\w+mas$|hallow|easter|pentecost|thanksgiving|bonfire|fawkes": [
        rf"the eve of {_HOLIDAY}",
        rf"{_HOLIDAY}(?:{_OF_YEAR}|(?! (?-i:[A-Z])))",
    ],
    r"week|month|inst$|instant$|ult$|ultimo": [
        rf"the (?:{_ORDINAL}|last) week (?:of|in) {_NAME}{_OF_YEAR}?",
        rf"the {_ORDINAL} week (?:of|in) (?:this|next|last) month",
        rf"the (?:month of {_NAME}|{_ORDINAL} of (?:that|the same|the following) month){_OF_YEAR}?",
        rf"(?:the {_ORDINAL} week (?:of|in)|week \d\d?,?(?: of)?) {_YEAR}",
        rf"the {_ORDINAL} (?:inst\b\.?|instant|ult\b\.?|ultimo|of (?:this|last|next) month)",
    ],
    rf"{UNIT}s?$": [
        rf"the (?:first|last|early) (?:few )?(?:day|week|month)s of (?:{_YEAR}|{_NAME}{_OF_YEAR}?)",
        (
            rf"(?:{_AMOUNT}|{_VAGUE} {UNIT}s?) "
            r"(?:before|after|previous(?:ly)?|since|after that)(?= ?[.,;])"
        ),
        r"the (?:(?:latter )?end|close|beginning) of (?:the|that) (?:year|month)(?! of| \d)",
        r"(?:per|(?:once|twice|(?:three|four|five) times) a) (?:day|week|month|year)",
        rf"(?<!for )(?:{_NUMBER}|a) (?:days?|weeks?|fortnight) (?:from|ago) {_NEAR_DAY}",
        rf"(?:{_AMOUNT}|{_VAGUE} {UNIT}s?|{UNIT}s) (?:ago|later|earlier|afterwards?|from now)",
        rf"{_AMOUNT}(?:,? (?:and )?{_AMOUNT})*(?![ -](?:old|of age))",
        rf"(?:an?|{_NUMBER}) {UNIT}s? and a (?:half|quarter)",
        rf"the (?:day|week|year) (?:after|before){_CLAUSE_GOES_ON}",
        r"the day(?= (?:after|before) (?:the|his|her|my|our|their)\b)",
        ("in ", rf"(?:{_NUMBER}|a) (?:day|week|fortnight|month|year)s?(?:'s?)? time"),
        r"\d\d?(?:days|weeks|months|years|hours|hrs|mins)",
        (r"(?:for|within|takes?|took|last(?:ed|s)|spen[dt]) ", _LENGTH),
    ],
    r"(?:thousand|\w+teen)$": [rf"(?<=the year ){_IN_WORDS}"],
    r"c$|circa|year$": [(r"(?:c\.|circa|the year) ", r"[1-9]\d\d(?![.,]\d| [a-z]+s\b)")],
    r"century": [rf"(?:the )?{_ORDINAL}[ -]century(?: {BC})?"],
    rf"{_PART}$|day$|noon|midnight": [
        rf"the {_PART} of the {ORDINAL_WORDS} day(?! of)",
        rf"the other (?:day|{PART})(?! of)",
        r"(?:the )?night before last|to-night|to-day|(?<!day )to day(?= ?[.,;]|$)",
        (
            rf"(?:yesterday|tomorrow|this|last|{WEEKDAY}) {PART} at {HOUR}"
            rf"(?![:.]?\d| [a-z]+s\b| ?{AM_PM})"
        ),
        rf"{HOUR} (?:in the {_PART}|at night)",
        (
            r"(?:at|about|around|after|before|until|till|by) ",
            rf"{HOUR} (?:this|that|last|yesterday|tomorrow|(?:the )?(?:next|following)) {PART}",
        ),
        rf"the (?:morning|afternoon|evening|night) before{_CLAUSE_GOES_ON}",
        (
            rf"(?:{HOUR}|{_PART_OF_HOUR})(?: o'clock)? (?:in|on) the {_PART} of "
            rf"(?:(?:the )?{_DAY} (?:of )?{_NAME}|{_NAME} (?:the )?{_DAY}){_OF_YEAR}?"
        ),
        (_LED, "noon|midnight"),
        ("(?-i:In) ", rf"the {_PART}(?! of| (?:before|after))"),
        ("(?-i:At) ", r"dawn|day-?break|sunrise|sunset|dusk|nightfall"),
    ],
    r"yesterday|(?:to)?morrow|tonight|tmr|tdy|nite": [
        rf"(?:(?:the )?day (?:before|after) )?(?:yesterday|to-?morrow|tmrw?)(?: {_PART})?",
        r"tonight|the morrow|tdy|last nite",
    ],
    r"(?:next|last|following|ensuing|previous|preceding|same|this|that)$": [
        (
            r"(?:(?:the )?(?:next|last|following|ensuing|previous|preceding|same)|this|that) "
            rf"(?:day|weekend|week|month|year|{PART}|{WEEKDAY}|{_NAME}|spring|summer|winter|autumn)"
            r"(?! of)"
        ),
    ],
    r"(?:next|last|following|same)$": [
        rf"(?:{WEEKDAY}|(?:the )?{_DAY} (?:of )?{_NAME}) (?:last|next)(?= ?[.,;]| (?:and|I|we)\b)",
        rf"the (?:{SEASON}|year|month|week) following{_CLAUSE_GOES_ON}",
        r"the same date|next (?:day|morning)",
    ],
    r"(?:every|each)$": [
        (
            rf"(?:every|each) (?:other |{_NUMBER} )?(?:{UNIT}s?|{WEEKDAY}(?: {PART})?|{PART}|"
            rf"{_NAME}|{SEASON})"
        ),
    ],
    r"fy$|fiscal|annually": [r"(?:q[1-4] )?(?:fy ?'?|fiscal (?:year )?)(?:20|19)?\d\d|annually"],
    r"(?:bce?|ad|ce|b|d)$": [_ERA_YEAR],
    r"(?:[ap]?m|past|quarter|o?clock)$": [
        rf"{HOUR}(?:[ -]{MINUTES})? {AM_PM}",
        rf"(?:\d\d?(?:[:.]\d\d?)? ?|1?\d[0-5]\d){AM_PM}",
        rf"(?:{_PART_OF_HOUR}|a quarter to {HOUR})(?: o'clock)?(?: in the {_PART}| {AM_PM})?",
        rf"{_NUMBER} o'? ?clock(?: in the {_PART}| at night)?",
    ],
}


def _compile(form: str | tuple[str, str]) -> re.Pattern[str]:
    before, pattern = ("", form) if isinstance(form, str) else form
    # A space may be several, but not in a class of characters or a look behind.
    spaces = r"(\[[^\]]*\]|\(\?<[=!][^)]*\))| "
    pattern = re.sub(spaces, lambda match: match[1] or "(?: {1,8})", pattern)
    numbered = pattern.replace(r"\1", r"\2")
    return re.compile(rf"(?<![\w$\u00a3\u20ac#./:]){before}({numbered})(?!\w)", re.IGNORECASE)


_SEARCHER = Searcher({key: list(map(_compile, forms)) for key, forms in _FORMS.items()})
_YEAR_HEADING = re.compile(rf"^[ \t]{{0,8}}({_YEAR})(?=[:.]|[ \t\r]*$)", re.MULTILINE)
RANGE_END = re.compile(rf"(?:{_DAY}(?:, {_YEAR})?|\d{{3,4}}|{_NAME})", re.IGNORECASE)
_COUNT_OPENS = re.compile(r"\d{3,4} [a-z]+s\b")


def is_line_apart(space: Token) -> bool:
    """Say whether this line break parts two lines, and does not just wrap one."""
    if "\n" not in space.text:
        return False
    following = space.doc[space.i + 1 : space.i + 3]
    if space.text.count("\n") > 1 or _COUNT_OPENS.match(following.text):
        return True
    return bool(following and following[0].is_sent_start)


def _unwrapped(doc: Doc) -> str:
    """Blank the breaks that only wrap a line, and the ">" that then quotes the next."""
    words, spaces = spellings(doc).copy(), doc.to_array(SPACY).tolist()
    for index, word in enumerate(words):
        if word.isspace() and not is_line_apart(doc[index]):
            words[index] = " " * len(word)
            if "\n" in word and words[index + 1 : index + 2] == [">"]:
                words[index + 1] = " "
    return "".join(
        [f"{word} " if space else word for word, space in zip(words, spaces, strict=True)]
    )


def pattern_spans(doc: Doc) -> list[Span]:
    text = PlainText(_unwrapped(doc))
    matches = (*_SEARCHER.search(text.text), *_YEAR_HEADING.finditer(text.text))
    offsets = (map(text.offset, each) for each in {match.span(1) for match in matches})
    spans = (doc.char_span(start, end, alignment_mode="expand") for start, end in offsets)
    return filter_spans(span for span in spans if span)
