"""What is labelled in a passage. Offsets count characters of its `text`, end exclusive.

A field that names a person, place, section, time or event holds its index in the passage's list.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Span(NamedTuple):
    start: int
    end: int


class Window(NamedTuple):
    """The earliest and latest possible day, as YYYY-MM-DD. None is an open bound."""

    earliest: str | None = None
    latest: str | None = None

    @property
    def is_closed(self) -> bool:
        return bool(self.earliest and self.latest)


class Anchor(NamedTuple):
    """What a time counts from, or what an event's date rests on.

    `own` is a time that dates the event directly, and `time` one that is carried over to it.
    `target` indexes the times, sections or events, and is None for `document` and `none`.
    """

    kind: Literal["own", "time", "section", "event", "document", "none"] = "none"
    target: int | None = None


@dataclass
class Section:
    """A stretch with a date or a writer of its own. `time` is the expression that heads it."""

    start: int
    end: int
    window: Window
    time: int | None
    writer: int | None
    addressee: int | None
    place: int | None


@dataclass
class Person:
    name: str
    kind: Literal["person", "group", "vessel"]
    is_named: bool
    is_narrator: bool
    members: list[int]
    mentions: list[Span]


@dataclass
class Place:
    """`lat` and `lon` are from the labeller's memory, so they are approximate."""

    name: str
    is_named: bool
    within: int | None
    lat: float | None
    lon: float | None
    mentions: list[Span]


@dataclass
class Time:
    """`value` is TIMEX3's, or None if the passage does not settle it."""

    start: int
    end: int
    value: str | None
    window: Window
    anchor: Anchor


@dataclass
class Event:
    """`window` bounds the day on which the event starts."""

    start: int
    end: int
    window: Window
    anchor: Anchor
    status: Literal["happened", "scheduled", "negated", "hypothetical"]
    said_by: int | None


class Support(NamedTuple):
    """Words that show a stay. `event` is None if they are not an event."""

    start: int
    end: int
    role: Literal["arrival", "presence", "departure"]
    event: int | None


@dataclass
class Stay:
    """One visit. `window` runs from the earliest possible arrival to the last day shown there."""

    person: int
    place: int
    window: Window
    is_main: bool
    is_absence: bool
    said_by: int | None
    support: list[Support]


@dataclass
class Labels:
    """Each entry lists the events that tell one happening, its plainest telling first."""

    sections: list[Section] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    times: list[Time] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    stays: list[Stay] = field(default_factory=list)
    entries: list[list[int]] = field(default_factory=list)


@dataclass
class Passage:
    """`date`, which may be just a year, and `author` are what a user would supply."""

    id: str
    work: str
    split: str
    genre: str
    date: str | None
    author: str | None
    text: str
    labels: Labels
    second_labels: Labels | None = None

    @property
    def is_invented(self) -> bool:
        return self.work == "invented"
