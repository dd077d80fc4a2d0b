"""Give each finding its dates, its speaker and its words."""

import bisect
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ...annotations.people import speakers_by_token
from ...annotations.sentences import sentence_numbers
from ...annotations.storage import get_whereabouts
from ...annotations.structure import get_sections
from ...annotations.whens import OPEN, Bounds, Dating, get_datings
from ...grammar import clauses
from ...grammar.status import status_of
from ..claims import ending, has_days
from ..dating import Dater
from .beliefs import Finding
from .sites import PRESENCE, Site
from .ties import Mention
from .timing import OwnTimes

_MIN_LINK_SCORE = 0.7
_FRESH_SENTENCES = 8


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
    more_words: tuple[Span, ...] = ()  # Those that name the person, if they are elsewhere.


def _own_words(mention: Mention) -> Span:
    """Return the words from a mention of someone to its verb."""
    span, word = mention.span, mention.verb or mention.head
    return span.doc[min(span.start, word.i) : max(span.end, word.i + 1)]


class Witness:
    """Reads one Doc's dates, claims and whereabouts records."""

    def __init__(self, doc: Doc, sites: list[Site]) -> None:
        self.doc, self.sentence = doc, sentence_numbers(doc)
        self._speakers, self._own_times = speakers_by_token(doc), OwnTimes(doc, sites)
        self._datings = {token.i: each for each in get_datings(doc) for token in each.event}
        self._events = sorted(self._datings)
        self._sections = get_sections(doc)
        self._section_starts = [section.span.start for section in self._sections]
        self._records = defaultdict(list)
        for record in get_whereabouts(doc):
            for token in record.place:
                self._records[token.i].append(record)

    @cached_property
    def _dater(self) -> Dater:
        return Dater(self.doc, _MIN_LINK_SCORE)

    def _heading(self, word: int) -> Bounds:
        """Return the date of the section that holds the word."""
        n = bisect.bisect(self._section_starts, word) - 1
        is_dated = n >= 0 and word < self._sections[n].span.end and has_days(self._sections[n].when)
        return self._sections[n].when._replace(basis="carried") if is_dated else OPEN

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
        nearest = min(near, key=lambda i: abs(i - at), default=None)
        return site.verb or (site.governor if nearest is None else self.doc[nearest])

    def _is_stale(self, when: Bounds, word: Token) -> bool:
        """A life's story goes on for pages after a date, which is then only an earliest day."""
        if when.time is None or when.earliest is None or self._heading(word.i) is not OPEN:
            return False
        return self.sentence[word.i] - self.sentence[when.time.start] > _FRESH_SENTENCES

    def told_by(self, word: Token, site: Site, role: str) -> Sighting:
        span, _, when, until, length = self.dating(word)
        if self._is_stale(when, word):
            when = when._replace(latest=None, basis="inferred")
        elif when.basis != "stated" and has_days(heading := self._heading(word.i)):
            tense = clauses.tense(word)
            if tense == clauses.PRESENT and (role == PRESENCE or not has_days(when)):
                when = heading
            elif tense == clauses.PAST and not has_days(when):
                when = heading._replace(earliest=None, basis="inferred")
        return Sighting(site, role, when, word, span, until, length, self._speakers.get(word.i))

    def _of_site(self, site: Site, role: str) -> Sighting:
        if site.heading and (site.is_dateline or not site.verb):
            return Sighting(site, role, self._heading(site.span.start), site.span.root, site.span)
        found = self.told_by(word := self._telling_word(site), site, role)
        claim = self._own_times.claim(site, word)
        return found._replace(when=claim.when, until=claim.until) if claim else found

    def sighting(self, finding: Finding) -> Sighting:
        site, candidate = finding.site, finding.candidate
        found = self._of_site(site, finding.role)._replace(is_sure=finding.is_sure)
        edges = [found.word.i, site.span.start, site.span.end - 1]
        evidence = []
        if candidate.beside and not site.is_dateline:
            mention = candidate.beside[0].span
            edges += [mention.start, mention.end - 1]
            evidence = [
                tuple(record[:3])
                for record in self._records[site.span.root.i]
                if any(
                    record.entity.start <= m.head.i < record.entity.end for m in candidate.beside
                )
            ]
        elif candidate.mentions and not candidate.is_writer:
            under = (m for m in candidate.mentions if site.heading and m.head.i > site.span.start)
            found = found._replace(more_words=(_own_words(next(under, candidate.mentions[0])),))
        return found._replace(words=self.doc[min(edges) : max(edges) + 1], evidence=tuple(evidence))
