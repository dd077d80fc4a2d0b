"""The time that stands right beside a place. One verb may tell of many stays, each with its own."""

import bisect
from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from spacy.tokens import Doc, Span, Token

from ...annotations.storage import get_times
from ...timelinks.attachment import Attachment, signal_of
from ..claims import Claim, read_attachment, time_bounds
from .sites import Site

# What may stand between them: "Rome in 1895", "in 1895 to Rome", "the office Wednesday".
_BEFORE_A_TIME = {"in", "on", "during", "until", "till", "from", "(", "the"}
_AFTER_A_TIME = {"to", "at", "in", "the"}
_RANGING = {"to", "till", "until", "through", "-", "\u2013"}
_MAX_WORDS = 3


def _is_next_day(first: Span, second: Span) -> bool:
    a, b = time_bounds(first), time_bounds(second)
    is_daily = a.earliest == a.latest and b.earliest == b.latest
    return bool(is_daily and a.latest and b.latest and b.latest - a.latest == timedelta(1))


class OwnTimes:
    def __init__(self, doc: Doc, sites: Iterable[Site]) -> None:
        self._lists = defaultdict(list)
        for site in sites:
            self._lists[site.head.i].append(site.span)
        self._doc = doc
        self._times = [time for time in get_times(doc) if time.label_ in ("DATE", "TIME")]
        self._starts = [time.start for time in self._times]

    def _only(self, words: set[str], start: int, end: int) -> bool:
        between = self._doc[start:end]
        return 0 <= end - start <= _MAX_WORDS and all(
            w.is_space or w.lower_ in words for w in between
        )

    def _partner(self, n: int) -> Span | None:
        """Return the far end of "Monday to Friday", or of "Monday and Tuesday"."""
        time, following = self._times[n], self._times[n + 1 : n + 2]
        if not following or following[0].start != time.end + 1:
            return None
        link = self._doc[time.end].lower_
        is_range = link in _RANGING or (link == "and" and _is_next_day(time, following[0]))
        return following[0] if is_range else None

    def _following(self, place: Span) -> int | None:
        n = bisect.bisect_left(self._starts, place.end)
        is_own = n < len(self._times) and self._only(_BEFORE_A_TIME, place.end, self._starts[n])
        return n if is_own else None

    def _leading(self, place: Span) -> int | None:
        n = bisect.bisect_left(self._starts, place.start) - 1
        end = self._times[n].end if n >= 0 else place.start
        return n if end < place.start and self._only(_AFTER_A_TIME, end, place.start) else None

    def _of_item(self, place: Span, word: Token) -> int | None:
        """Return the one time between the semicolons round the place, if its verb is outside."""
        sentence = place.sent
        stops = [sentence.start, *(w.i for w in sentence if w.text == ";"), sentence.end]
        n = bisect.bisect(stops, place.start)
        first, last = (bisect.bisect_left(self._starts, each) for each in stops[n - 1 : n + 1])
        return first if last - first == 1 and not stops[n - 1] <= word.i < stops[n] else None

    def claim(self, site: Site, word: Token) -> Claim | None:
        """Return what the place's own time says of the stay, which `word` tells."""
        place, listed = site.span, self._lists[site.head.i]
        found = (
            self._following(place),
            self._leading(listed[0]),
            self._following(listed[-1]),
            self._of_item(place, word),
        )
        if (n := next((each for each in found if each is not None), None)) is None:
            return None
        time, partner = self._times[n], self._partner(n)
        signal = "from" if partner else signal_of(time)
        claim = read_attachment(Attachment(time, signal, partner, ""), word, None)
        return claim if any(claim.when[:2]) else None
