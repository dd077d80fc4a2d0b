"""Times of day and their zones, from text in lower case with its numbers in digits."""

import re
from collections.abc import Callable

from .expression import Expression
from .words import AM_PM

# Hours from UTC. CST is taken as America's and BST as Britain's; IST, which has three meanings, is
# left out.
_OFFSETS = {
    0: "utc gmt zulu",
    1: "bst cet",
    2: "cest eet sast",
    3: "eest msk",
    5: "pkt",
    7: "wib",
    8: "awst hkt sgt",
    9: "jst kst",
    9.5: "acst",
    10: "aest",
    10.5: "acdt",
    11: "aedt",
    12: "nzst",
    13: "nzdt",
    -3: "adt brt",
    -4: "edt",
    -5: "est cdt",
    -6: "cst mdt",
    -7: "mst pdt",
    -8: "pst akdt",
    -9: "akst",
    -10: "hst",
}
_ZONES = {name: round(60 * hours) for hours, names in _OFFSETS.items() for name in names.split()}
ZONE = rf"(?:(?:utc|gmt) ?[+\u2212-]\d\d?(?::?\d\d)?|(?:{'|'.join(_ZONES)}))\b"
MILITARY = r"(?:[01]\d|2[0-3])[0-5]\d"
_ZONE = re.compile(
    rf"\b(?:utc|gmt) ?(?P<named>[+\u2212-]\d\d?(?::?\d\d)?)\b|\b(?P<name>{'|'.join(_ZONES)})\b"
    r"|(?<=\d:\d\d)(?:\.\d+)?(?:(?P<z>z)\b| ?(?P<bare>\+\d\d:?\d\d|-[01]\d[03]0)\b)"
    r"|(?<=\d:\d\d:\d\d)(?:\.\d+)?(?P<after_seconds>-[01]\d:\d\d)\b"
)
_TWELVE_HOURS = re.compile(r"o.clock|past|quarter|^[1-5][.:]\d\d$", re.IGNORECASE)
_NAMES_HALF = re.compile(r"morning|noon|evening|night|[ap]\.? ?m\b", re.IGNORECASE)
_LAST_LIKELY_AFTERNOON = 5  # "Two o'clock" is seldom the night's.
_LATE = "afternoon|evening"
_HALF_OF_DAY = rf"{AM_PM}|(?:o'clock,? )?(?:in the (?:morning|{_LATE})|at night)"
_HOUR = r"(?<![\d:])(?P<hour>\d\d?)"
_MINUTES = r"(?P<minutes>[:.]\d\d(?::\d\d)?)"
CLOCK_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\bforenoon\b", "morning"),
    (r"(?<=\d) ?(?:o'? ?clock|a clock)", " o'clock"),
    (
        r"^(1[0-2]|[1-9]) (?=(?:this|that|last|yesterday|tomorrow|(?:the )?(?:next|following)) "
        rf"(?:morning|{_LATE}|night)$)",
        r"\1 o'clock ",
    ),
    (r"(?<=past )midnight|(?<=to )midnight", "12 at night"),
    (r"\bhalf (?:past|after) (\d\d?)\b", r"\1:30"),
    (r"\b(?:a )?quarter past (\d\d?)\b", r"\1:15"),
    (r"\b([1-5]\d|5)(?: minutes)? past (\d\d?)\b", lambda m: f"{m[2]}:{int(m[1]):02}"),
    (r"\b(?:a )?quarter (?:to|before) (\d\d?)\b", lambda m: f"{(int(m[1]) - 2) % 12 + 1}:45"),
    (r"\b([01]?\d|2[0-3])h([0-5]\d)\b", r"\1:\2"),
    (r"\b([01]\d|2[0-3])[.:]?(\d\d) ?(?:hrs|hr|h)\b\.?", r"\1:\2"),
    (rf"\b(?={MILITARY})(\d\d)(\d\d)(?= ?(?:z\b|local\b|{ZONE}))", r"\1:\2"),
    (rf"(?:^|(?<=\bat ))(?={MILITARY})(\d\d)(\d\d)(?: hours)?(?=,? on )", r"\1:\2"),
    (
        rf"((?:\bat|\d,?)(?: about| around| approximately)|\bat) "
        rf"(?={MILITARY})(\d\d)(\d\d)(?: hours)?$",
        r"\1 \2:\3",
    ),
    (r"^(\d\d?)\.([0-5]\d)(?= on )|(?<=\bat )(\d\d?)\.([0-5]\d)$", r"\1\3:\2\4"),
    (rf"^(?={MILITARY})(0\d)(\d\d)(?: hours)?$", r"\1:\2"),
    (
        rf"\b(morning|{_LATE}|night),? at (?:about )?(\d\d?(?:[:.]\d\d)?)(?: o'clock)?$",
        lambda m: f"{m[1]} {m[2]} {'at' if m[1] == 'night' else 'in the'} {m[1]}",
    ),
    (
        rf"^(.*\d) o'clock (.*\b(morning|{_LATE}|night))$",
        lambda m: f"{m[1]} {'at' if m[3] == 'night' else 'in the'} {m[3]} {m[2]}",
    ),
]


def _clock(match: re.Match[str]) -> Expression:
    hour, minutes, half = int(match["hour"]), match["minutes"] or ":00", match["half"] or ""
    if half and hour <= 12:
        is_late = half[0] == "p" or re.search(_LATE, half) or ("night" in half and 5 < hour < 12)
        hour = hour % 12 + 12 * bool(is_late)
    elif "o'clock" in match[0] and hour <= _LAST_LIKELY_AFTERNOON:
        hour += 12
    return Expression(clock=f"{hour:02}:{minutes[1:]}")


CLOCK_RULES: list[tuple[str, Callable[[re.Match[str]], Expression]]] = [
    (rf"{_HOUR}{_MINUTES}? ?(?P<half>{_HALF_OF_DAY})", _clock),
    (rf"\b{_HOUR}{_MINUTES}?(?P<half>) o'clock", _clock),
    (rf"{_HOUR}(?P<minutes>:\d\d(?::\d\d)?)(?P<half>)(?:\.\d+)?(?:-\d\d:\d\d)?", _clock),
    (r"\b(?:12 )?(?:noon|mid ?day)\b", lambda m: Expression(clock="12:00")),
    (r"\b(?:12 )?midnight\b", lambda m: Expression(clock="24:00")),
]


def take_zone(text: str) -> tuple[str, str | None]:
    """Return the text without its zone, and the zone as +HH:MM."""
    if not (match := _ZONE.search(text)):
        return text, None
    minutes = _ZONES.get(match["name"], 0)
    if written := match["named"] or match["bare"] or match["after_seconds"]:
        digits = written[1:].replace(":", "")
        size = 60 * int(digits[:-2]) + int(digits[-2:]) if len(digits) > 2 else 60 * int(digits)
        minutes = size if written[0] == "+" else -size
    zone = "{}{:02}:{:02}".format("-" if minutes < 0 else "+", *divmod(abs(minutes), 60))
    rest = f"{text[: match.start()]} {text[match.end() :]}".strip()
    return rest, zone if abs(minutes) <= 14 * 60 else None


def lacks_half_of_day(text: str) -> bool:
    """Say whether these words, as they are written, fit both a morning's hour and an evening's."""
    return bool(_TWELVE_HOURS.search(text)) and not _NAMES_HALF.search(text)


def minutes_of(clock: str) -> int:
    """Return the minutes in HH:MM, or in a zone's +HH:MM."""
    hours, minutes = map(int, clock.lstrip("+-").split(":")[:2])
    return (60 * hours + minutes) * (-1 if clock[0] == "-" else 1)
