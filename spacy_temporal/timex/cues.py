"""What the trained choices of dates see of words, clauses and gaps of days."""

import bisect
import zlib
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, pairwise

from spacy.attrs import ORTH
from spacy.tokens import Doc, Span

from ..annotations.memo import once_a_doc
from ..expressions.expression import Expression
from ..expressions.values import Days
from ..grammar import clauses

GAP_EDGES = (1, 2, 4, 8, 16, 32, 70, 130, 190, 280, 370, 750, 2000, 8000)  # In days.
NIGHT_WORDS = frozenset("awoke bed bivouacked camped encamped midnight night slept woke".split())
_OPENS, _CLOSES = "\u201c([", "\u201d)]"


@lru_cache(maxsize=2**16)
def _hash(cue: object) -> int:
    return zlib.crc32(repr(cue).encode())


def hashed(cues: Iterable[object], n_buckets: int) -> list[int]:
    return [_hash(cue) % n_buckets for cue in cues]


def gap_size(n_days: int) -> int:
    return bisect.bisect(GAP_EDGES, abs(n_days)) * (1 if n_days > 0 else -1)


def gap_between(own: Days, other: Days) -> int:
    """Return the size of the gap by which one date lies after another: 0 if they meet."""
    return gap_size(max(0, (own[0] - other[1]).days) + min(0, (own[1] - other[0]).days))


@once_a_doc
def spellings(doc: Doc) -> list[str]:
    """Return each token's text, several times quicker than the Tokens do."""
    strings = doc.vocab.strings
    return [strings[key] for key in doc.to_array(ORTH).tolist()]


def enclosures(words: list[str]) -> list[str]:
    """Return the quotation mark or bracket that each token is inside, if any."""
    found, inside = [], ""
    for mark in words:
        if mark.isalnum():
            pass
        elif mark.count("\n") > 1:
            inside = ""
        elif mark == '"':
            inside = "" if inside == '"' else '"'
        elif len(mark) == 1 and mark in _OPENS and not inside:
            inside = '"' if mark == "\u201c" else "("
        elif len(mark) == 1 and mark in _CLOSES and (mark == "\u201d") == (inside == '"'):
            inside = ""
        found.append(inside)
    return found


def enclosure_numbers(inside: list[str]) -> list[int]:
    """Count the edges of quotations and brackets before each token."""
    return [0, *accumulate(int(old != new) for old, new in pairwise(inside))]


def shape_of(expression: Expression) -> str:
    """Name the parts that an expression gives, without their numbers."""
    if expression.fixed or expression.kind != "DATE":
        return expression.kind if expression.kind != "DATE" else "fixed"
    parts = ("year", "short_year", "decade", "period", "month", "day", "weekday", "holiday")
    words = [part for part in parts if getattr(expression, part)]
    if expression.shift:
        amount, unit = expression.shift
        words.append(f"{max(-2, min(2, amount))}{unit}")
    if expression.side is not None:
        words.append(f"side {expression.side}")
    return " ".join(words + ["story"] * bool(expression.in_story)) or expression.type


def time_cues(time: Span, expression: Expression, enclosure: str) -> list[object]:
    """Describe a time by its words, its neighbours and its clause."""
    doc, root = time.doc, time.root
    verb = clauses.governing_verb(root)
    before = [t.lower_ for t in doc[max(0, time.start - 2) : time.start]]
    lead = ["", "", *before][-2:]
    cues = [
        shape_of(expression),
        expression.clock and expression.clock[0].isdigit(),
        time[0].lower_ if time[0].is_alpha else "0",
        lead[1],
        lead[0] if lead[1] in ("the", "of") else "",
        doc[time.end].tag_ if time.end < len(doc) else "",
        any(t.is_sent_start for t in doc[max(0, time.start - 2) : time.start + 1]),
        root.dep_,
        root.head.head.pos_ if root.dep_ == "pobj" else root.head.pos_,
        clauses.is_aside(root),
        enclosure,
        clauses.tense(root),
        None if verb is None else (verb.dep_, verb.i < time.start),
        None if verb is None else (verb.tag_, *(t.lower_ for t in clauses.auxiliaries(verb)[:1])),
    ]
    return [("time", number, cue) for number, cue in enumerate(cues)]
