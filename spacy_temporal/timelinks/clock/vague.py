"""Vague distances as dates: "a few days ago", "some weeks later", "after two years"."""

import re
from contextlib import suppress
from datetime import timedelta

from spacy.tokens import Span

from ...expressions.values import Days, length_of
from ...expressions.words import PART
from ...grammar import clauses
from ..attachment import signal_of

_UNIT = "hour|day|week|month"
_VAGUE = re.compile(
    rf"(?:(?:a )?(?:few|some|several|some few) (?P<unit>{_UNIT})s"
    rf"|an? (?P<one>{_UNIT}) or (?:two|so)) "
    r"(?:(?P<ago>ago|since|back)|(?P<back>before|earlier|previously)|later|after(?:wards?)?)"
    rf"|(?P<other>the other) (?:day|{PART})",
)
_SLACK_DAYS = {"W": 1, "M": 15, "Y": 182}
_REACH_DAYS = {"hour": (0, 1), "day": (2, 8), "week": (14, 49), "month": (45, 240)}
_SHORT_REACH_DAYS = {"hour": (0, 0), "day": (1, 3), "week": (6, 16), "month": (25, 70)}


def vague_days(time: Span, today: Days | None, story: Days | None) -> Days | None:
    """What is "ago" counts from today, and what is "later" or "before" from the story's date."""
    if match := _VAGUE.fullmatch(" ".join(time.text.lower().split())):
        reach = _SHORT_REACH_DAYS.get(match["one"]) or _REACH_DAYS[match["unit"] or "day"]
        least, most = map(timedelta, reach)
        with suppress(OverflowError):
            if match["ago"] or match["other"]:
                return today and (today[0] - most, today[1] - least)
            if match["back"]:
                return story and (story[0] - most, story[1] - least)
            return story and (story[0] + least, story[1] + most)
    return None


def shifted_days(days: Days, value: str, sign: int) -> Days | None:
    """Move a date by a duration, which is seldom meant to the day."""
    if "T" in value or not (length := length_of(value)):
        return None
    slack = timedelta(_SLACK_DAYS.get(value[-1], 0) * ((days[1] - days[0]).days < 27))
    with suppress(OverflowError, ValueError):
        return days[0] + sign * length - slack, days[1] + sign * length + slack
    return None


def elapsed_days(time: Span, story: Days | None) -> Days | None:
    """In a story, "in eight days" and "after four years" count on from its date."""
    if not (story and time.kb_id_.startswith("P") and signal_of(time) in ("in", "after")):
        return None
    return shifted_days(story, time.kb_id_, 1) if clauses.tense(time.root) == clauses.PAST else None
