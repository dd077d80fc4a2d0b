"""Holidays that English texts use as dates. Where countries differ, the date is the US's."""

from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, SU, TH, relativedelta

_FIXED = {
    r"new year'?s eve": (12, 31),
    r"new year'?s day": (1, 1),
    r"candlemas(?: day)?": (2, 2),
    r"valentine'?s day": (2, 14),
    r"patrick'?s day": (3, 17),
    r"lady day": (3, 25),
    r"april fools?'?s? day": (4, 1),
    r"anzac day": (4, 25),
    r"may day": (5, 1),
    r"midsummer day": (6, 24),
    r"independence day": (7, 4),
    r"bastille day": (7, 14),
    r"lammas(?: day)?": (8, 1),
    r"michaelmas(?: day)?": (9, 29),
    r"hallowe'?en": (10, 31),
    r"all (?:hallows|saints'? day)": (11, 1),
    r"(?:bonfire|guy fawkes'?) (?:night|day)": (11, 5),
    r"(?:(?:armistice|remembrance|veterans'?) day|martinmas)": (11, 11),
    r"christmas eve": (12, 24),
    r"christmas(?: day)?": (12, 25),
    r"boxing day": (12, 26),
}
_FROM_EASTER = {
    r"shrove tuesday": -47,
    r"ash wednesday": -46,
    r"palm sunday": -7,
    r"(?:maundy|holy) thursday": -3,
    r"good friday": -2,
    r"easter monday": 1,
    r"easter(?: sunday| day)?": 0,
    r"ascension day": 39,
    r"(?:pentecost|whit ?sunday)": 49,
    r"whit ?monday": 50,
}
_BY_WEEKDAY = {
    r"memorial day": relativedelta(month=5, day=31, weekday=MO(-1)),
    r"father'?s'? day": relativedelta(month=6, day=1, weekday=SU(3)),
    r"mother'?s'? day": relativedelta(month=5, day=1, weekday=SU(2)),
    r"labor day": relativedelta(month=9, day=1, weekday=MO(1)),
    r"thanksgiving(?: day)?": relativedelta(month=11, day=1, weekday=TH(4)),
}
HOLIDAYS = [*_FIXED, *_FROM_EASTER, *_BY_WEEKDAY]


def holiday_in(holiday: str, year: int) -> date:
    """`holiday` is one of the patterns in HOLIDAYS."""
    if holiday in _FIXED:
        return date(year, *_FIXED[holiday])
    if holiday in _FROM_EASTER:
        return easter(year) + timedelta(_FROM_EASTER[holiday])
    return date(year, 1, 1) + _BY_WEEKDAY[holiday]
