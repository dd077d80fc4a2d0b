"""A document to analyse, the settings for reading one, and the limits on input."""

from dataclasses import dataclass, field
from typing import Any

from ...errors import TemporalError

STDIN = "-"
MAX_CHARACTERS = 5_000_000  # In one document. War and Peace has 3.2 million.
MAX_BYTES = 200_000_000  # In a file that is read whole, once unpacked.
MAX_DEPTH = 100  # Of nested JSON or XML.


@dataclass(frozen=True)
class Options:
    date: str | None = None
    day_first: bool | None = None  # None refuses a date that could be either.
    text_column: str | None = None
    date_column: str | None = None
    id_column: str | None = None


@dataclass
class Record:
    id: Any
    text: str
    date: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    events: list[tuple[int, int, str]] | None = None  # The user's own, by character offsets.

    def __post_init__(self) -> None:
        check_length(self.text)


@dataclass
class Fault:
    """A file or a record that cannot be read. The others still can."""

    where: str
    message: str


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise TemporalError(
            f"The text is over the limit of {MAX_CHARACTERS:,} characters. Split it, for instance "
            "by chapter."
        )


def check_size(n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise TemporalError(
            f"The file's contents are over the limit of {MAX_BYTES // 10**6} MB. Save the text "
            "alone, or split the file."
        )


def too_deep() -> TemporalError:
    return TemporalError(f"This is nested over the limit of {MAX_DEPTH} levels. Flatten it.")
