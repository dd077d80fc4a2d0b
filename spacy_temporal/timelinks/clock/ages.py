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

_YEARS = rf"(\d\d?\b|{NUMBER_WORDS})"
_AGE = re.compile(
    rf"\b(?:the (?:early )?age of {_YEARS}"
    rf"|(?:at|when (?:s?he|I) was) {_YEARS} years (?:old|of age))",
    re.IGNORECASE,
)


def find_ages(doc: Doc) -> Iterator[tuple[Span, Days]]:
    """The text's first dated birth is taken to be its subject's."""
    sentence = sentence_numbers(doc)
    births = {sentence[t.i]: t.i for t in doc if t.lower_ == "born"}
    told = (t for t in get_times(doc) if t.start > births.get(sentence[t.start], len(doc)))
    if not (born := next(filter(None, (days_of(time.kb_id_) for time in told)), None)):
        return
    for match in _AGE.finditer(doc.text):
        if span := doc.char_span(*match.span(), alignment_mode="expand"):
            with suppress(ValueError, OverflowError):
                age = int(with_digits((match[1] or match[2]).lower()))
                last = born[1] + relativedelta(years=age + 1, days=-1)
                yield span, (born[0] + relativedelta(years=age), last)
