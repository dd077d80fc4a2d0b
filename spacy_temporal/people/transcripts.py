"""The turns of an interview or a transcript, each of which opens with a name and a colon."""

import re
from collections import Counter

from spacy.tokens import Doc, Token

from .mentions import NAME, Mention
from .quotations import Quotation, is_break

_BEFORE = re.compile(r"(?:^|\n)[ \t]*(?:\[?\d\d?:\d\d(?::\d\d)?\]?\s*)?$")
_AFTER = re.compile(r" ?(?:\([^()\n]{1,30}\))?:\s+(?=\S)")
_FIELDS = set(
    "a action answer attendees bcc cc date from image item location note present ps q question re "
    "sent source status subject summary time to update".split()
)
_MIN_TURNS, _MAX_TOKENS = 3, 600


def _words_start(label: Mention) -> int | None:
    """Return the token at which the label's words begin, if it is a label."""
    doc, span = label.span.doc, label.span
    if label.form != NAME or label.text.lower() in _FIELDS:
        return None
    after = doc[span.end : span.end + 12]
    if not after or after[0].text[0] not in ":(":
        return None
    found = _AFTER.match(after.text)
    if not (found and _BEFORE.search(doc[max(0, span.start - 4) : span.start].text_with_ws)):
        return None
    return next(token.i for token in after if token.idx - after.start_char >= found.end())


def _ends_turn(token: Token, labels: set[int], is_last: bool) -> bool:
    """A turn goes on over paragraphs, but not into a question, nor past the last label's."""
    if not (token.is_space and "\n" in token.text):
        return False
    line = token.doc[token.i + 1 : token.i + 13]
    if ":" in line.text.partition("\n")[0] or any(each.i in labels for each in line[:4]):
        return True
    return is_break(token) and (is_last or line[0].sent[-2:].text.rstrip().endswith("?"))


def find_turns(doc: Doc, mentions: list[Mention]) -> list[Quotation]:
    """Someone must speak twice, which tells a transcript from a form."""
    starts = {m: start for m in mentions if (start := _words_start(m)) is not None}
    if len(starts) < _MIN_TURNS or max(Counter(m.name for m in starts).values()) < 2:
        return []
    turns, labels = [], {label.span.start for label in starts}
    last = max(labels)
    for label, start in starts.items():
        words = doc[start : start + _MAX_TOKENS]
        ends = (t.i for t in words if _ends_turn(t, labels, label.span.start == last))
        turns.append(Quotation(doc[start : next(ends, words.end)], label.head))
    return turns
