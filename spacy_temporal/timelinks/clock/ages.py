"""Ages as dates: "at the age of sixteen", once the text has said when someone was born."""

import re
from collections.abc import Iterator
from contextlib import suppress

from dateutil.relativedelta import relativedelta
from spacy.tokens import Doc, Span

from ...annotations.sentences import sentence_numbers
from ...annotations.storage import get_times
from ...expressions.values import Days, days_of
from ...expressions.words import NUMBER_WORDS, with_digits

_LEAD_WORDS = 40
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


def find_ages(doc: Doc) -> Iterator[tuple[Span, Days]]:
    """The text's first dated birth is taken to be its subject's."""
    sentence = sentence_numbers(doc)
    births = {sentence[t.i]: t.i for t in doc if t.lower_ == "born"}
    told = (
        time
        for time in get_times(doc)
        if time.start > births.get(sentence[time.start], len(doc)) or _opens_life_dates(time)
    )
    if not (born := next(filter(None, (days_of(time.kb_id_) for time in told)), None)):
        return
    for match in _AGE.finditer(doc.text):
        if span := doc.char_span(*match.span(), alignment_mode="expand"):
            with suppress(ValueError, OverflowError):
                age = int(with_digits((match[match.lastindex or 0]).lower()))
                last = born[1] + relativedelta(years=age + 1, days=-1)
                yield span, (born[0] + relativedelta(years=age), last)
