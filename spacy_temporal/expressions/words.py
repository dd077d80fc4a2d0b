"""The words of time expressions, and numbers that are spelt out."""

import re

MONTHS = (
    "january february march april may june july august september october november december"
).split()
ROMAN_MONTHS = "i ii iii iv v vi vii viii ix x xi xii".split()
WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
SEASONS = {"spring": "SP", "summer": "SU", "autumn": "FA", "fall": "FA", "winter": "WI"}
PARTS_OF_DAY = {
    **dict.fromkeys(("morning", "dawn", "daybreak", "daylight", "sunrise"), "MO"),
    "afternoon": "AF",
    **dict.fromkeys(("evening", "dusk", "nightfall", "sundown", "sunset"), "EV"),
    **dict.fromkeys(("night", "overnight"), "NI"),
}

# Old letters also have "Febry", "Augt", "Novr" and "Octob."
_SHORT_MONTH = (
    r"(?:jan|feb)(?:r?y)?|mar|apr|ju[nl]|aug(?:s?t)?|sep|(?:sept|oct|nov|dec)(?:r|ob|emb)?"
)
MONTH = rf"(?:{'|'.join(MONTHS)}|(?:{_SHORT_MONTH})\b\.?)"
WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)})"
SHORT_WEEKDAY = r"(?:mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\b\.?"
SEASON = rf"(?:{'|'.join(SEASONS)})"
PART = rf"(?:{'|'.join(PARTS_OF_DAY)})"
UNIT = (
    r"(?:second|sec|minute|min|hour|hr|day|night|weekend|week|fortnight|month|quarter|year|yr"
    r"|decade|centur(?:y|ie)|millenni(?:um|a))"
)
BC = r"(?:bce?\b|b\.\s?c\.(?:e\.)?)"
AD = r"(?:ad\b|ce\b|a\.\s?d\.)"
AM_PM = r"(?:[ap]\.\s?m\b\.?|[ap]m\b)"

HOUR = r"(?:\d\d?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b"
MINUTES = r"(?:ten|fifteen|(?:twenty|thirty|forty|fifty)(?:[ -]five)?)"

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_CARDINALS = {word: n for n, word in enumerate(_SMALL)} | {
    word: 10 * n for n, word in enumerate(_TENS, start=2)
}
_IRREGULAR = {1: "first", 2: "second", 3: "third", 5: "fifth", 8: "eighth", 9: "ninth"}
_ORDINALS = {
    _IRREGULAR.get(n) or re.sub("ve$", "f", re.sub("y$", "ie", word)) + "th": n
    for word, n in _CARDINALS.items()
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}
DECADES = {word[:-1] + "ies": _CARDINALS[word] for word in _TENS}

_WORD = "(?:" + "|".join(sorted([*_CARDINALS, *_SCALES], key=len, reverse=True)) + r")\b"
NUMBER_WORDS = rf"{_WORD}(?:(?:[\s-]+|(?<=[dr]ed|and)\s+and\s+){_WORD}){{0,6}}"
ORDINAL_WORDS = rf"(?:(?:twenty|thirty)[\s-])?(?:{'|'.join(_ORDINALS)})\b"
# "second" is a unit, except in "twenty-second" and before or after what it can count.
_ORDINAL = re.compile(
    rf"\b(?!second\b(?![ -](?:of|quarter|half|day|week|century|{MONTH}))){ORDINAL_WORDS}"
)


def _cardinal(match: re.Match[str]) -> str:
    words = [word for word in re.split(r"[\s-]+", match[0]) if word != "and"]
    values = [_CARDINALS.get(word, 0) for word in words]
    if len(words) > 1 and 11 <= values[0] <= 20 and values[1] >= 10:  # nineteen ninety-four
        return str(100 * values[0] + sum(values[1:]))
    total = group = 0
    for word, value in zip(words, values, strict=True):
        if scale := _SCALES.get(word):
            group = max(group, 1) * scale
            if scale >= 1000:
                total, group = total + group, 0
        group += value
    return str(total + group)


def _ordinal(match: re.Match[str]) -> str:
    words = re.split(r"[\s-]", match[0])
    return f"{sum(_CARDINALS.get(word) or _ORDINALS.get(word, 0) for word in words)}th"


def with_digits(text: str) -> str:
    """Write a lower-case text's numbers in digits. Every ordinal ends in `th`."""
    text = re.sub(r"(?<=\d)(?:st|nd|rd|d)\b", "th", _ORDINAL.sub(_ordinal, text))
    text = re.sub(r"\ba (?=dozen|hundred|thousand|million)", "", text)
    return re.sub(rf"\b{NUMBER_WORDS}", _cardinal, re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))


def month_number(word: str) -> int:
    return [month[:3] for month in MONTHS].index(word[:3]) + 1


def weekday_number(word: str) -> int:
    """Monday is 1."""
    return [day[:3] for day in WEEKDAYS].index(word[:3]) + 1
