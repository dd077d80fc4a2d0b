"""A document to analyse, the settings for reading one, and the limits on input."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...errors import TemporalError

STDIN = "-"
MAX_CHARACTERS = 5_000_000  # In one document. War and Peace has 3.2 million.
MAX_BYTES = 200_000_000  # In a file that is read whole, once unpacked.
MAX_DEPTH = 100  # Of nested JSON, XML, Markdown or mail.

_UNDECODED = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True)
class Options:
    date: str | None = None
    day_first: bool | None = None  # None refuses a date that could be either.
    text_column: str | None = None
    date_column: str | None = None
    id_column: str | None = None
    author: str | None = None
    author_column: str | None = None
    encoding: str | None = None


class Page(NamedTuple):
    start: int
    end: int
    label: str


class Section(NamedTuple):
    start: int
    end: int
    date: str | None
    author: str | None
    kind: str  # message, quoted, row or heading.


@dataclass
class Record:
    id: Any
    text: str
    date: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    events: list[tuple[int, int, str]] | None = None  # The user's own, by character offsets.
    author: str | None = None
    title: str | None = None
    pages: list[Page] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_length(len(self.text))
        check_decoded(self.text)


@dataclass
class Fault:
    """A file or a record that cannot be read. The others still can."""

    where: str
    message: str
    is_error: bool = True  # False for what merely lay among the documents, such as a photograph.


def check_length(n_characters: int) -> None:
    if n_characters > MAX_CHARACTERS:
        raise TemporalError(
            f"The text is over the limit of {MAX_CHARACTERS:,} characters. Split it, for instance "
            "by chapter."
        )


def check_decoded(text: str) -> None:
    if _UNDECODED.search(text):
        raise wrong_encoding()


def check_size(n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise TemporalError(
            f"The file's contents are over the limit of {MAX_BYTES // 10**6} MB. Save the text "
            "alone, or split the file."
        )


def too_deep(limit: int = MAX_DEPTH) -> TemporalError:
    return TemporalError(f"This is nested over the limit of {limit} levels. Flatten it.")


def wrong_encoding() -> TemporalError:
    return TemporalError(
        "Some bytes here do not fit the file's encoding. Name the right one with --encoding, or "
        "save the file as UTF-8."
    )
