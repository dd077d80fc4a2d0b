"""Windows of days: reading them, joining them and saying them."""

import calendar
import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from ..errors import TemporalError

FIRST_DAY, LAST_DAY = 1, date.max.toordinal()
STATED, CARRIED, INFERRED = _BASES = ("stated", "carried", "inferred")

_STATED_VOTES = 4  # A carried date is often only the day on which the source was written.
_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:[ T]([01]?\d|2[0-3]):([0-5]\d))?")
_RANGE = re.compile(r"\s*(?:\.\.|/|\bto\b|\u2013|(?<=^\d{4})-(?=\d{4}$))\s*")
_MONTHS = (
    "January February March April May June July August September October November December"
).split()


@lru_cache(maxsize=2**16)
def _ordinal(day: str) -> int:
    return date.fromisoformat(day).toordinal()


@lru_cache(maxsize=2**16)
def _iso(day: int) -> str:
    return date.fromordinal(day).isoformat()


class Window(NamedTuple):
    """The days within which something falls, as ordinals. The calendar's ends are open bounds."""

    first: int = FIRST_DAY
    last: int = LAST_DAY
    basis: str | None = None
    clock: str | None = None
    zone: str | None = None

    @classmethod
    def from_json(cls, when: Mapping[str, Any]) -> "Window":
        earliest, latest = when["earliest"], when["latest"]
        try:
            first = _ordinal(earliest) if earliest else FIRST_DAY
            last = _ordinal(latest) if latest else LAST_DAY
        except ValueError as error:
            raise TemporalError(f"A result has a day that does not exist: {when}.") from error
        found = cls(first, last, when["basis"], when.get("clock"), when.get("zone"))
        return OPEN if found == OPEN else found

    def to_json(self) -> dict[str, Any]:
        return {
            "earliest": _iso(self.first) if self.first > FIRST_DAY else None,
            "latest": _iso(self.last) if self.last < LAST_DAY else None,
            "basis": self.basis,
            "time": None,
            "clock": self.clock,
            "zone": self.zone,
        }

    @property
    def is_known(self) -> bool:
        return self.first > FIRST_DAY or self.last < LAST_DAY

    @property
    def is_closed(self) -> bool:
        return self.first > FIRST_DAY and self.last < LAST_DAY

    @property
    def is_firm(self) -> bool:
        """Whether the text gives these days, rather than only allowing them."""
        return self.is_closed and self.basis != INFERRED

    @property
    def n_days(self) -> int:
        return self.last - self.first + 1

    @property
    def minutes(self) -> int | None:
        return int(self.clock[:2]) * 60 + int(self.clock[3:]) if self.clock else None

    @property
    def offset(self) -> int | None:
        """The zone, in minutes east of Greenwich."""
        return int(self.zone[:3]) * 60 + int(self.zone[0] + self.zone[4:]) if self.zone else None

    @property
    def order(self) -> tuple[int, int, str]:
        """Sorts by the first day known, narrow before wide, then by the clock. Undated is last."""
        return self.first if self.first > FIRST_DAY else self.last, self.n_days, self.clock or "~"

    def overlaps(self, other: "Window") -> bool:
        return self.first <= other.last and other.first <= self.last


OPEN = Window()


def minutes_apart(a: Window, b: Window) -> int:
    """Return how far two clock times differ, or 0 if one is unknown."""
    if a.minutes is None or b.minutes is None:
        return 0
    if a.offset is None or b.offset is None:
        return abs(a.minutes - b.minutes)
    apart = abs(a.minutes - a.offset - b.minutes + b.offset) % 1440
    return min(apart, 1440 - apart)


def narrowest(windows: Iterable[Window]) -> Window:
    """Return the days that all the windows allow. If they disagree, the most and firmest win."""
    votes: dict[Window, int] = {}
    for window in windows:
        votes[window] = votes.get(window, 0) + (_STATED_VOTES if window.basis == STATED else 1)
    if len(votes) < 2:
        return next(iter(votes), OPEN)

    def rank(window: Window) -> tuple[bool, int, int, int]:
        agreeing = sum(n for other, n in votes.items() if other.is_firm and window.overlaps(other))
        return not window.is_firm, -agreeing, window.n_days, _BASES.index(window.basis or INFERRED)

    best, *others = sorted(votes, key=rank)
    for other in others:
        first, last = max(best.first, other.first), min(best.last, other.last)
        if first <= last and (first, last) != best[:2]:
            basis = other.basis if (first, last) == other[:2] else INFERRED
            best = Window(first, last, basis)
    timed = [window for window in votes if window.clock and window.overlaps(best)]
    if not timed:
        return best
    chosen = max(timed, key=lambda a: sum(votes[b] for b in timed if not minutes_apart(a, b)))
    return best._replace(clock=chosen.clock, zone=chosen.zone)


def _period(text: str) -> Window:
    if not text:
        return OPEN
    if not (found := _DATE.fullmatch(text)):
        raise ValueError(text)
    year, month, day = (int(part) if part else None for part in found.groups()[:3])
    assert year is not None
    first = date(year, 1 if month is None else month, 1 if day is None else day)
    last = date(year, month or 12, day or calendar.monthrange(year, month or 12)[1])
    clock = f"{found[4]:0>2}:{found[5]}" if found[4] else None
    return Window(first.toordinal(), last.toordinal(), STATED, clock)


def read_window(text: str | int | date) -> Window:
    """Read a year, a month, a day or a range, such as `1893`, `1893-03-04 14:20` or `1914..1918`.

    A range may be open at one end, and an empty text is open at both.
    """
    written = text.isoformat()[:10] if isinstance(text, date) else str(text).strip()
    try:
        start, *rest = map(_period, _RANGE.split(written, maxsplit=1))
        window = Window(start.first, rest[0].last, STATED, start.clock) if rest else start
        if window.first > window.last:
            raise ValueError(written)
    except ValueError:
        raise TemporalError(
            f"'{written}' is no date. Write such as 1893, 1893-03, 1893-03-04 or 1914..1918."
        ) from None
    return window if window.is_known else OPEN


def _say_bound(ordinal: int, n_parts: int) -> str:
    day = date.fromordinal(ordinal)
    return " ".join((str(day.day), _MONTHS[day.month - 1], str(day.year))[-n_parts:])


def _parts_needed(first_day: int) -> int:
    day = date.fromordinal(first_day)
    return 3 if day.day > 1 else 2 if day.month > 1 else 1


def say_days(window: Window) -> str:
    """Return such as `14 March 2023`, `March 1893`, `1914 to 1918` or `by 1871`."""
    bounds = [_parts_needed(day) for day in (window.first, window.last + 1) if day <= LAST_DAY]
    first, last = (_say_bound(day, max(bounds)) for day in window[:2])
    if window.is_closed:
        return first if first == last else f"{first} to {last}"
    if not window.is_known:
        return "an unknown date"
    return f"{first} or later" if window.first > FIRST_DAY else f"by {last}"


def say_when(window: Window) -> str:
    """Return the days as they follow a verb, such as `on 14 March 2023` or `in 1893`."""
    days = say_days(window)
    if " to " in days:
        return f"between {days.replace(' to ', ' and ')}"
    return days if days.startswith("by") else f"{'on' if days.count(' ') > 1 else 'in'} {days}"
