"""A time's TIMEX3 attributes, by TimeML 1.2.1's guidelines."""

import re

from .chronology import Json

_UNKNOWN = {"DURATION": "PXX", "SET": "PXX"}
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()
_COUNT = rf"(\d+|{'|'.join(_NUMBERS)}|several|many|few)"
_UNIT = r"(?:minute|hour|day|week|fortnight|month|year|decade|centur)\w*"
# Words, and their `mod` on a duration and on a point that lies that far back, or at that date.
_MODS = [
    (r"no (?:less|fewer) than|at least", "EQUAL_OR_MORE", "ON_OR_BEFORE"),
    (r"no (?:more|longer) than|at most|up to(?= \w+ \w+s\b)", "EQUAL_OR_LESS", "ON_OR_AFTER"),
    (r"(?:more|longer) than|over(?! the\b)", "MORE_THAN", "BEFORE"),
    (r"(?:less|fewer) than|under|nearly|almost", "LESS_THAN", "AFTER"),
]
_POINT_MODS = {
    "ON_OR_BEFORE": r"no later than|on or before",
    "ON_OR_AFTER": r"no earlier than|on or after",
    "START": r"early(?! on)|earlier(?= th)|(?:beginning|start|dawn) of",
    "MID": r"mid(?![nd])\w*|middle of",
    "END": r"late|later(?= th)|(?:end|close) of",
}
_APPROXIMATE = r"about|around|approximately|roughly|circa|ca?\.|some(?= \d)"
_OPPOSITES = {"BEFORE": "AFTER", "ON_OR_BEFORE": "ON_OR_AFTER"}
_OPPOSITES |= {later: earlier for earlier, later in _OPPOSITES.items()}
_MODIFIERS = "|".join([*(row[0] for row in _MODS), *_POINT_MODS.values(), _APPROXIMATE])
_LEAD = re.compile(rf"(?:\b(?:{_MODIFIERS}|the|every|each)[\s-]*)*$")


def split_lead(text: str, time: Json) -> tuple[str, str]:
    """Return the words before a time, and the time with any modifiers that its span leaves out."""
    before = text[max(time["start"] - 60, 0) : time["start"]].lower()
    start = found.start() if (found := _LEAD.search(before)) else len(before)
    return " ".join(before[:start].split()), " ".join(
        (before[start:] + time["text"].lower()).split()
    )


def _mod(words: str, kind: str) -> str | None:
    def has(pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})(?![a-z])", words))

    is_offset = has("ago|earlier|before|later|after|hence|from now") and has(_UNIT)
    for pattern, of_length, of_point in _MODS:
        if has(pattern) and kind == "DURATION":
            return of_length
        if has(pattern) and is_offset:
            return of_point if has("ago|earlier|before") else _OPPOSITES[of_point]
    if kind != "DURATION" and (mod := next((m for m, x in _POINT_MODS.items() if has(x)), None)):
        return mod
    return "APPROX" if has(_APPROXIMATE) else None


def _recurrence(words: str) -> dict[str, str]:
    """A SET has a quantifier, a frequency, or both. "Daily" and "on Mondays" mean every one."""
    found = {}
    if quantifier := re.search(r"\b(every|each|some|most)\b", words):
        found["quant"] = quantifier[1].upper()
    counted = (
        re.sub(r"\bonce", "1 time", words).replace("twice", "2 times").replace("thrice", "3 times")
    )
    if count := re.search(rf"\b{_COUNT}[ -](time|day|night|hour|week)s? (?=\w)", counted):
        number = str(_NUMBERS.index(count[1]) + 1) if count[1] in _NUMBERS else count[1]
        unit = {"day": "D", "hour": "H", "week": "W"}.get(count[2], "X")
        if not counted[: count.start()].endswith(
            ("every ", "each ")
        ):  # "Every 3 days" is a period.
            found["freq"] = (number if number.isdigit() else "X") + unit
    return found or {"quant": "EVERY"}


def clean_value(value: str) -> str:
    """The schema has no season or time of day BC."""
    return re.sub(r"(?<=^BC\d{4})-[A-Z].*", "", value)


def time_attributes(time: Json, text: str) -> dict[str, str]:
    kind = time["type"] if time["type"] in ("TIME", "DURATION", "SET") else "DATE"
    value = clean_value((time["value"] or "").partition("/")[0])  # A range gives its start.
    attributes = {
        "tid": time["id"],
        "type": kind,
        "value": value or _UNKNOWN.get(kind, "XXXX-XX-XX"),
    }
    words = split_lead(text, time)[1]
    if kind == "SET":
        attributes |= _recurrence(words)
    elif mod := _mod(words, kind):
        attributes["mod"] = mod
    return attributes
