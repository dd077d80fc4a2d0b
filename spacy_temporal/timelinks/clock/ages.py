"""Ages as dates: "at the age of sixteen", once the text has said when someone was born."""

import bisect
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from dateutil.relativedelta import relativedelta
from spacy.attrs import LOWER
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span

from ...expressions.values import Days, days_of
from ...expressions.words import NUMBER_WORDS, with_digits

_LEAD_WORDS = 40
_BORN = get_string_id("born")
_YEARS = rf"(\d\d?\b|{NUMBER_WORDS})"
_WHEN = r"when(?: (?:s?he|I) was(?: (?:but|only|just|about))?| (?:but|only|just|about))"
_AGE = re.compile(
    rf"\b(?:(?:(?:the (?:early )?|at )age(?: of)?|aged) {_YEARS}"
    rf"|(?:at|{_WHEN}) {_YEARS} years (?:old|of age)"
    rf"|{_WHEN} {_YEARS}(?= ?[.,;]| (?:s?he|I)\b))",
    re.IGNORECASE,
)


def _opens_life_dates(time: Span) -> bool:
    before, after = time.doc[: time.start][-2:], time.doc[time.end : time.end + 1]
    is_bracketed = 0 < time.start < _LEAD_WORDS and before[-1].text in "(;"
    return is_bracketed and after.text in ("-", "\u2013") and before[0].pos_ == "PROPN"


def _births(doc: Doc, times: list[Span], sentence: list[int]) -> Iterator[tuple[int, Days | None]]:
    """Yield the first dated birth, and each later "Born ..." that opens another life."""
    found = (doc.to_array(LOWER) == _BORN).nonzero()[0].tolist()
    born = {sentence[index]: doc[index] for index in found}
    told: dict[int, tuple[int, Days | None]] = {}
    for time in times:
        word, days = born.get(sentence[time.start]), days_of(time.kb_id_)
        if days and ((word is not None and word.i < time.start) or _opens_life_dates(time)):
            told.setdefault(sentence[time.start], (time.start, days))
    openings = {number: (word.i, None) for number, word in born.items() if word.text == "Born"}
    for number in sorted({*openings, *islice(told, 1)}):
        yield told.get(number) or openings[number]


def find_ages(doc: Doc, times: list[Span], sentence: list[int]) -> Iterator[tuple[Span, Days]]:
    """An age is taken to be that of the life's subject."""
    if not (births := list(_births(doc, times, sentence))):
        return
    starts = [start for start, _ in births]
    for match in _AGE.finditer(doc.text):
        span = doc.char_span(*match.span(), alignment_mode="expand")
        if span and (born := births[max(0, bisect.bisect(starts, span.start) - 1)][1]):
            with suppress(ValueError, OverflowError):
                age = int(with_digits((match[match.lastindex or 0]).lower()))
                last = born[1] + relativedelta(years=age + 1, days=-1)
                yield span, (born[0] + relativedelta(years=age), last)
