"""Give each finding its dates, its speaker and its words."""

import bisect
from collections import defaultdict
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ...annotations.people import speakers_by_token
from ...annotations.sentences import sentence_numbers
from ...annotations.storage import get_times, get_whereabouts
from ...annotations.structure import get_sections
from ...annotations.whens import OPEN, Bounds, Dating, get_datings
from ...grammar.status import status_of
from ...timelinks.attachment import Attachment, signal_of
from ..claims import ending, read_attachment
from ..dating import Dater
from .beliefs import Finding
from .sites import Site

_MIN_LINK_SCORE = 0.7
_FRESH_SENTENCES = 8
# What may stand between a place and its own time: "Rome in 1895", "in 1895 to Rome".
_BEFORE_A_TIME = {"in", "on", "during", "(", "the"}
_AFTER_A_TIME = {"to", "at", "in", "the"}


class Sighting(NamedTuple):
    site: Site
    role: str
    when: Bounds
    word: Token  # The one that tells it.
    words: Span
    until: Bounds = OPEN
    length: str | None = None
    speaker: Span | None = None
    evidence: tuple[tuple[Span, ...], ...] = ()
    is_sure: bool = True


class Witness:
    """Reads one Doc's dates, claims and whereabouts records."""

    def __init__(self, doc: Doc) -> None:
        self.doc, self.sentence = doc, sentence_numbers(doc)
        self._dater, self._speakers = Dater(doc, _MIN_LINK_SCORE), speakers_by_token(doc)
        self._datings = {token.i: each for each in get_datings(doc) for token in each.event}
        self._events = sorted(self._datings)
        self._times = [time for time in get_times(doc) if time.label_ in ("DATE", "TIME")]
        self._time_starts = [time.start for time in self._times]
        self._headings = {section.span.start: section.when for section in get_sections(doc)}
        self._records = defaultdict(list)
        for record in get_whereabouts(doc):
            for token in record.place:
                self._records[token.i].append(record)

    def dating(self, word: Token) -> Dating:
        if word.i in self._datings:
            return self._datings[word.i]
        span, status = self.doc[word.i : word.i + 1], status_of(word)
        claim = self._dater.claim(span, status, None)
        return Dating(span, status, claim.when, ending(claim, claim.when), claim.length)

    def _telling_word(self, site: Site) -> Token:
        """Return the event or verb above the place, or else its sentence's nearest event."""
        if site.governor.i in self._datings and any(self.dating(site.governor).when[:2]):
            return site.governor
        at = site.span.start
        n = bisect.bisect(self._events, at)
        near = [
            i for i in self._events[max(0, n - 1) : n + 1] if self.sentence[i] == self.sentence[at]
        ]
        return site.verb or self.doc[min(near, key=lambda i: abs(i - at), default=site.governor.i)]

    def _own_time(self, place: Span) -> Span | None:
        """One verb may tell of many dated stays: "moved to Pisa in 1890 and to Rome in 1895"."""

        def only(words: set[str], start: int, end: int) -> bool:
            return 0 < end - start < 4 and all(each.lower_ in words for each in self.doc[start:end])

        n = bisect.bisect_left(self._time_starts, place.end)
        if n < len(self._times) and only(_BEFORE_A_TIME, place.end, self._times[n].start):
            return self._times[n]
        is_led = n and only(_AFTER_A_TIME, self._times[n - 1].end, place.start)
        return self._times[n - 1] if is_led else None

    def _is_stale(self, when: Bounds, word: Token) -> bool:
        """A life's story goes on for pages after a date, which is then only an earliest day."""
        if when.time is None or when.earliest is None or self._headings:
            return False
        return self.sentence[word.i] - self.sentence[when.time.start] > _FRESH_SENTENCES

    def told_by(self, word: Token, site: Site, role: str) -> Sighting:
        span, _, when, until, length = self.dating(word)
        if self._is_stale(when, word):
            when = when._replace(latest=None, basis="inferred")
        return Sighting(site, role, when, word, span, until, length, self._speakers.get(word.i))

    def sighting(self, finding: Finding) -> Sighting:
        site, mention, role = finding.site, finding.candidate.through, finding.role
        if site.heading and (site.is_dateline or not site.verb):
            when = self._headings[site.heading.start]
            when = when._replace(basis="carried") if any(when[:2]) else OPEN
            return Sighting(site, role, when, site.span.root, site.span, is_sure=finding.is_sure)
        found = self.told_by(word := self._telling_word(site), site, role)
        time = self._own_time(site.span)
        if time and time not in (found.when.time, found.until.time):
            claim = read_attachment(Attachment(time, signal_of(time), None, ""), word, None)
            if any(claim.when[:2]):
                found = found._replace(when=claim.when, until=claim.until)
        edges = [word.i, site.span.start, site.span.end - 1]
        if mention and self.sentence[mention.start] == self.sentence[site.span.start]:
            edges += [mention.start, mention.end - 1]
        evidence = tuple(
            tuple(record[:3])
            for record in self._records[site.span.root.i]
            if mention and record.entity.start <= mention.root.i < record.entity.end
        )
        words = self.doc[min(edges) : max(edges) + 1]
        return found._replace(words=words, evidence=evidence, is_sure=finding.is_sure)
