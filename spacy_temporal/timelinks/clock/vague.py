"""Vague distances as dates: "a few days ago", "some weeks later", "after two years"."""

import re
from contextlib import suppress
from datetime import timedelta

from spacy.tokens import Span

from ...expressions.values import Days, length_of
from ...grammar import clauses
from ..attachment import signal_of

_VAGUE = re.compile(
    r"(?:a )?(?:few|some|several|some few)\s+(?P<unit>hour|day|week|month)s\s+"
    r"(?:(?P<ago>ago|since)|later|after(?:wards?)?)",
    re.IGNORECASE,
)
_SLACK_DAYS = {"W": 1, "M": 15, "Y": 182}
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


def elapsed_days(time: Span, story: Days | None) -> Days | None:
    """In a story, "in eight days" and "after four years" count on from its date."""
    is_step = (
        "T" not in time.kb_id_
        and signal_of(time) in ("in", "after")
        and clauses.tense(time.root) == clauses.PAST
    )
    if not (story and is_step and (length := length_of(time.kb_id_))):
        return None
    slack = timedelta(_SLACK_DAYS.get(time.kb_id_[-1], 0) * ((story[1] - story[0]).days < 27))
    with suppress(OverflowError, ValueError):
        return story[0] + length - slack, story[1] + length + slack
    return None
