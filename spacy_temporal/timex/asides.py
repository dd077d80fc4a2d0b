"""Times that stand apart from the story's own line, and so do not move it on."""

import re

from spacy.tokens import Span

from ..grammar import clauses
from .reading import words_before
from .story import direction_of

_MESSAGES = set(
    "cable despatch dispatch email favor favour letter message note telegram your".split()
)
_GLANCES_BACK = {"ago", "before", "earlier", "previously"}
_RECORD = re.compile(r"\b(?:best|worst|most|first|(?:high|low|larg|bigg|small|great)est)\b[^,;]*$")
_RECORD_WORDS = 14


def dates_a_message(time: Span) -> bool:
    """ "Your letter of the 6th" is read and answered later."""
    noun, _, link = words_before(time, 2).partition(" ")
    return "dated" in (noun, link) or (link == "of" and noun.removesuffix("s") in _MESSAGES)


def is_yardstick(time: Span) -> bool:
    """Nothing happens in 1958 in "their first win since 1958"."""
    if "since" not in words_before(time, 2).split():
        return False
    words = time.doc[max(time.root.sent.start, time.start - _RECORD_WORDS) : time.start]
    before, _, _ = words.text.lower().rpartition("since")
    return bool(_RECORD.search(before))


def aside_of(time: Span, enclosure: str) -> str:
    """Name the way, if any, in which a time stands apart."""
    verb = clauses.governing_verb(time.root)
    if enclosure or clauses.is_aside(time.root):
        return enclosure or "clause"
    is_back = (verb and clauses.is_past_perfect(verb)) or "since" in words_before(time, 2).split()
    if is_back or time[-1].lower_ in _GLANCES_BACK or dates_a_message(time):
        return "back"
    is_ahead = direction_of(time) == clauses.FUTURE and clauses.is_still_ahead(time.root)
    return "ahead" if is_ahead else ""
