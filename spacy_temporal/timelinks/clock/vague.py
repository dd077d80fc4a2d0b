"""Vague distances as dates: "a few days ago", "some weeks later"."""

import re
from contextlib import suppress
from datetime import timedelta

from spacy.tokens import Span

from ...expressions.values import Days

_VAGUE = re.compile(
    r"(?:a )?(?:few|some|several|some few)\s+(?P<unit>hour|day|week|month)s\s+"
    r"(?:(?P<ago>ago|since)|later|after(?:wards?)?)",
    re.IGNORECASE,
)
_REACH_DAYS = {"hour": (0, 1), "day": (2, 8), "week": (14, 49), "month": (45, 240)}


def vague_days(time: Span, today: Days | None, story: Days | None) -> Days | None:
    """What is "ago" counts back from today, and what is "later" on from the story's date."""
    if match := _VAGUE.fullmatch(time.text):
        least, most = map(timedelta, _REACH_DAYS[match["unit"].lower()])
        with suppress(OverflowError):
            if match["ago"]:
                return today and (today[0] - most, today[1] - least)
            return story and (story[0] + least, story[1] + most)
    return None
