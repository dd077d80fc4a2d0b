"""What a time expression says by itself, before any context is known."""

from dataclasses import dataclass, fields, replace
from typing import Self

WEEK_OF = "W"  # The period of "the week of 6 March".
WEEKEND = "WE"


@dataclass(frozen=True)
class Expression:
    """Every part is optional. "May last year" has a month and a shift."""

    kind: str = "DATE"
    fixed: str | None = None  # A value that needs no anchor, such as P3D or PRESENT_REF.
    year: int | None = None  # Negative for BC.
    short_year: int | None = None  # The 21 of 6/23/21.
    decade: int | None = None  # The 60 of "the sixties".
    period: str | None = None  # A season, a quarter, a half, or WE for a weekend.
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    holiday: str | None = None
    clock: str | None = None  # 17:12, or a part of the day such as MO.
    shift: tuple[int, str] | None = None  # So many units from the anchor.
    side: int | None = None  # The last, this or next of "last March": -1, 0 or 1.
    in_story: bool | None = None  # True for "the next day", which hangs on the story's last date.
    nth: int | None = None  # The 2 of "the second Monday in May". The last is -1.
    week: int | None = None  # The 9 of "week 9 of 2020".
    zone: str | None = None  # +10:00
    plus: tuple[int, str] | None = None  # The 2 weeks of "two weeks from tomorrow".
    until: "Expression | None" = None  # The far end of a range that is one word: 1914-18.

    def joined(self, other: Self) -> Self | None:
        """Return both expressions' parts, or None if they both give the same one."""
        parts = {}
        if self.clock and other.clock and self.clock.isalpha() != other.clock.isalpha():
            clock = min(self.clock, other.clock)  # "11 pm last night" keeps its hour.
            return replace(self, clock=None).joined(replace(other, clock=clock))
        for field in fields(self)[1:]:
            if (value := getattr(other, field.name)) is not None:
                if getattr(self, field.name) is not None:
                    return None
                parts[field.name] = value
        return replace(self, **parts)

    @property
    def is_bare_clock(self) -> bool:
        return bool(self.clock) and self == Expression(clock=self.clock, zone=self.zone)

    @property
    def type(self) -> str:
        """The TIMEX3 type."""
        return "TIME" if self.kind == "DATE" and self.clock else self.kind
