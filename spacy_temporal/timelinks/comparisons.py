"""Times that only say what a figure is compared with: "rose to 9 from 7 a year earlier"."""

import re

from spacy.tokens import Span

from ..expressions.words import NUMBER_WORDS
from ..grammar.clauses import is_verb

_REACH_WORDS = 50
_FIGURE = (
    rf"(?:about |nearly |only )?(?:[a-z]{{0,2}}[$\u00a3\u20ac#] ?)?(?:\d|(?:{NUMBER_WORDS})\b)"
)
_CHANGE = r"(?:\bup|\bdown|%|\bper ?cent),?"
_MARKER = re.compile(
    r"\bcompared (?:with|to)"
    rf"|(?:{_CHANGE}|\bto {_FIGURE}.*) from (?={_FIGURE})"
    r"|\bthan (?=(?:in|on) $)"
    r"|(?<!later)(?<!sooner)(?<!earlier)(?<=er) than $"
)
_BARE_FROM = re.compile(rf"{_CHANGE} from $")
_LOOKS_BACK = re.compile(r"\b(?:ago|earlier|last|previous)\b", re.IGNORECASE)
_RESULT = re.compile(rf"\bto {_FIGURE}")


def only_compares(time: Span, word: int) -> bool:
    """Say whether the time is in a comparison that the token at `word` stands outside."""
    doc, start = time.doc, time.start
    while start > max(0, time.start - _REACH_WORDS) and not doc[start].is_sent_start:
        before = doc[start - 1]
        if before.i == word or (is_verb(before) and before.lower_ != "compared"):
            break
        start -= 1
    lead = " ".join(doc[start : time.start].text.lower().split()) + " "
    if _BARE_FROM.search(lead):  # Not so in "will rise 5% from 1 May".
        return bool(_LOOKS_BACK.search(time.text))
    marker = _MARKER.search(lead)
    # In "up from 7 to 9 in May", the time is the new figure's.
    return marker is not None and not _RESULT.search(lead, marker.end())
