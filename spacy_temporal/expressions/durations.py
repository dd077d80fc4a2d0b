"""Parse durations and sets, from text in lower case with its numbers in digits."""

import re

from .words import (
    MONTH,
    PART,
    PARTS_OF_DAY,
    SEASON,
    SEASONS,
    UNIT,
    WEEKDAY,
    month_number,
    weekday_number,
)

# Each unit as so many of ISO 8601's. A T marks those of the clock.
_ISO = {
    "sec": (1, "TS"),
    "min": (1, "TM"),
    "hou": (1, "TH"),
    "hr": (1, "TH"),
    "day": (1, "D"),
    "nig": (1, "D"),
    "wee": (1, "W"),
    "for": (2, "W"),
    "mon": (1, "M"),
    "qua": (3, "M"),
    "yea": (1, "Y"),
    "yr": (1, "Y"),
    "dec": (10, "Y"),
    "cen": (100, "Y"),
    "mil": (1000, "Y"),
}
_VAGUE = {"qua": "Q", "dec": "DE", "cen": "CE", "mil": "ML"}
_SMALLER = {"Y": (12, "M"), "D": (24, "TH"), "TH": (60, "TM"), "TM": (60, "TS")}
_ORDER = ("Y", "M", "W", "D", "TH", "TM", "TS")
_ADVERBS = {
    "hourly": "PT1H",
    "daily": "P1D",
    "nightly": "XXXX-XX-XXTNI",
    "weekly": "P1W",
    "fortnightly": "P2W",
    "monthly": "P1M",
    "quarterly": "P3M",
    **dict.fromkeys(("yearly", "annually", "annual"), "P1Y"),
}
_AMOUNT = re.compile(rf"(?:(?<![\d.])(\d{{1,9}}(?:\.\d+)?) (?:[a-z]+ )??)?\b({UNIT})(s?)\b")

Amounts = dict[str, float | None]  # By ISO unit. None is an unknown number, as in "several days".


def read_amounts(text: str) -> Amounts:
    amounts: Amounts = {}
    for number, word, plural in _AMOUNT.findall(text):
        factor, unit = (2, "D") if word == "weekend" else _ISO[word[:3]]
        if number or not (plural or word == "millennia"):
            if number or not amounts:  # Not the "day" of "an 8 hour day".
                amounts[unit] = float(number or 1) * factor
        elif not amounts:
            amounts[_VAGUE.get(word[:3], unit)] = None
    return amounts


def iso_duration(amounts: Amounts) -> str:
    whole = dict(amounts)
    for unit, (factor, smaller) in _SMALLER.items():
        if (amount := whole.get(unit)) and amount % 1:
            whole[smaller] = round(amount % 1 * factor)
            whole[unit] = amount // 1
    if len(whole) > 1 and (weeks := whole.pop("W", None)):  # Weeks cannot be mixed with the rest.
        whole["D"] = (whole.get("D") or 0) + 7 * weeks
    parts = {"": "", "T": ""}
    for unit in (*_ORDER, *_VAGUE.values()):
        if unit in whole and (whole[unit] != 0 or len(whole) == 1):
            number = "X" if whole[unit] is None else f"{whole[unit]:.12g}"
            parts["T" if unit[0] == "T" else ""] += number + unit.removeprefix("T")
    return f"P{parts['']}{'T' * bool(parts['T'])}{parts['T']}" if any(parts.values()) else "P0D"


def read_set(text: str) -> str | None:
    """Return the value of something that recurs, such as "every Thursday" or "twice a year"."""
    if found := next((value for word, value in _ADVERBS.items() if word in text.split()), None):
        return found
    is_plural = re.search(rf"\b({WEEKDAY}s|{WEEKDAY} {PART}s)\b|^(morning|evening|weekend)s$", text)
    if not (is_plural or re.search(r"\b(every|each|per|(once|twice|times) 1)\b", text)):
        return None
    part = re.search(PART, text)
    clock = f"T{PARTS_OF_DAY[part[0]]}" if part else ""
    if day := re.search(WEEKDAY, text):
        return f"XXXX-WXX-{weekday_number(day[0])}{clock}"
    if month := re.search(rf"\b{MONTH}", text):
        return f"XXXX-{month_number(month[0]):02}"
    if season := re.search(SEASON, text):
        return f"XXXX-{SEASONS[season[0]]}"
    if clock or "weekend" in text:
        return f"XXXX-XX-XX{clock}" if clock else "XXXX-WXX-WE"
    amounts = read_amounts(
        re.sub(r".*\btimes|\bof the .* (?=\w+s$)", "", text).replace("other", "2")
    )
    return iso_duration({unit: n or 1 for unit, n in amounts.items()}) if amounts else None
