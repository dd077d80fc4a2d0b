"""Stream an mbox, and know mail that has no suffix."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise

from ....errors import TemporalError
from ..records import MAX_BYTES, Options
from ..sources import Source
from .mail import HEADER

_POSTMARK = re.compile(rb"(\xef\xbb\xbf)?From \S.*\d:\d\d|From - ?\r?$")
_ESCAPED = re.compile(rb">+From ")


def mail_suffix(start: bytes) -> str | None:
    """Return the suffix that a file which starts so should have, if it is mail."""
    head = re.split(rb"\n\r?\n", start)[0]
    has_headers = all(re.search(rb"(?im)^%s:" % name, head) for name in (b"from", b"(date|to)"))
    if _POSTMARK.match(head) and HEADER.match(head.partition(b"\n")[2]):
        return ".mbox"
    is_mail = HEADER.match(head) and has_headers
    return (
        ".eml" if is_mail or re.match(rb"(?i)(return-path|received|delivered-to):", head) else None
    )


def read_mailbox(source: Source, options: Options) -> Iterator[Source]:
    """The standard library's reader needs a path, and splits at any "From " left unescaped."""
    number, message = 0, bytearray()
    with source.open() as file:
        lines = chain(iter(partial(file.readline, 2**20), b""), [b""])
        for line, following in pairwise(lines):
            if _POSTMARK.match(line[:200]) and HEADER.match(following):
                if number:
                    yield Source(f"{source.name}:{number}", ".eml", bytes(message))
                number, message = number + 1, bytearray()
            elif not number and line.strip():
                raise TemporalError(
                    'This is no mbox, which starts with a "From " line. One message is an .eml.'
                )
            elif len(message) <= MAX_BYTES:  # A larger one is refused when it is read.
                message += line[1:] if _ESCAPED.match(line) else line
    if number:
        yield Source(f"{source.name}:{number}", ".eml", bytes(message))
