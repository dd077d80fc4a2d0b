"""When an event starts and ends, by its own words, its neighbours, its section and the story."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from spacy.tokens import Doc, Span, Token

from ..annotations.storage import HAPPENED, TimeLink
from ..annotations.tables import read_spans
from ..annotations.whens import OPEN, TIME_ZONES, Bounds, get_doubts
from ..grammar import clauses
from .claims import Claim, are_apart, ending, has_days, time_bounds
from .lives import all_lives, retold_lives
from .offsets import companion, find_offsets, moved
from .weighing import Weigher

__all__ = ["Claim", "Dater", "ending"]

_MIN_STATED_SCORE = 0.8
_OFFSET_STRENGTH = 1.0
_STAMPED = ("line", "row")
_NOTES = ("entry", "heading", "message")
_NOTE_WORDS = 16  # One of those that is this short is read as a stamped line.


def _width(bounds: Bounds) -> timedelta:
    return bounds.latest - bounds.earliest if bounds.earliest and bounds.latest else timedelta.max


class Dater(Weigher):
    """Reads one Doc's times, and then gives each event's claim."""

    def __init__(self, doc: Doc, min_link_score: float) -> None:
        super().__init__(doc, min_link_score)
        self._zones = {span.start: span.kb_id_ for span in read_spans(doc, TIME_ZONES)}
        self._doubts = {doubt.time.start: doubt for doubt in get_doubts(doc)}
        self._lives = {event.start: when for event, when in all_lives(doc)}
        self._retold = {word.i: when for word, when in retold_lives(doc)}
        self._offsets = defaultdict(list)
        for offset in find_offsets(doc):
            self._offsets[offset.word.i].append(offset)
            if isinstance(offset.origin, Token):
                self._offsets[offset.origin.i].append(offset)

    def claim(self, event: Span, status: str, link: TimeLink | None) -> Claim:
        """Date an event, or any verb."""
        if event.start in self._lives:
            return Claim(self._lives[event.start])
        if event.start in self._retold and not self.stated(event).when.earliest:
            return Claim(self._retold[event.start])
        claim, word = self._direct(event, status, link), event.root
        found = self._by_offset(word, status, claim.when)
        if not (found or claim.when.basis == "stated" or claim.when.clock or claim.until.latest):
            found = self._by_stamp(word, status, claim.when)
            found = found or self._by_companion(word, status, claim.when)
        if found:
            claim = replace(claim, when=found, strength=_OFFSET_STRENGTH)
        when, until = (self._timed(self._doubted(each), word) for each in (claim.when, claim.until))
        return replace(claim, when=when, until=until)

    def _by_offset(self, word: Token, status: str, own: Bounds) -> Bounds | None:
        """Of two things a known distance apart, date one by the other.

        A stated date leads. Otherwise the narrower does. Of two on one date, today is the main
        verb's, and any other day is that of the first in the text.
        """
        for main, length, sign, origin in self._offsets.get(word.i, ()):
            if isinstance(origin, Span):
                found = moved(time_bounds(origin), length, sign)
                return found._replace(basis="stated") if found is not OPEN else None
            if own.basis == "stated":
                continue
            other = origin if word == main else main
            known = self._direct(word.doc[other.i : other.i + 1], status, None).when
            leader = origin if origin.i < main.i and own[:2] != self.now(word) else main
            if known.basis == "stated" or (_width(known), other != leader) < (_width(own), True):
                found = moved(known, length, sign if word == main else -sign)
                return found if found is not OPEN else None
        return None

    def _by_stamp(self, word: Token, status: str, own: Bounds) -> Bounds | None:
        """A dated line, row or note fixes its events, unless its own words put them elsewhere."""
        section = self._sections.at(word.i)
        if not (section and section.when.latest and status == HAPPENED):
            return None
        span, stamp, kind = section
        body = stamp.time.end if stamp.time else span.start
        is_stamped = kind in _STAMPED or (kind in _NOTES and span.end - body < _NOTE_WORDS)
        is_moved = own.time and body <= own.time.start < span.end
        times = (each.time for each in self._attached.get(word.i, ()))
        has_own = any(time.label_ != "DURATION" and time.start >= body for time in times)
        is_logged = kind in _STAMPED and stamp.clock  # A log's terse lines parse badly.
        is_elsewhen = clauses.is_past_perfect(word) or (clauses.is_aside(word) and not is_logged)
        if not is_stamped or is_moved or has_own or is_elsewhen:
            return None
        return Bounds(stamp.earliest, stamp.latest, "carried", stamp.time)

    def _by_companion(self, word: Token, status: str, own: Bounds) -> Bounds | None:
        if other := companion(word):
            known = self._direct(word.doc[other.i : other.i + 1], status, None).when
            if known.earliest and known.latest and not are_apart(known, own):
                return known._replace(basis="carried", clock=None)
        return None

    def _doubted(self, bounds: Bounds) -> Bounds:
        """A date that rests on a doubtful value is not `stated`, and takes in its likely rivals."""
        doubt = self._doubts.get(bounds.time.start) if bounds.time else None
        if not doubt or doubt.score >= _MIN_STATED_SCORE:
            return bounds
        with suppress(OverflowError):
            earliest = bounds.earliest and bounds.earliest - timedelta(doubt.before)
            latest = bounds.latest and bounds.latest + timedelta(doubt.after)
            return bounds._replace(earliest=earliest, latest=latest, basis="inferred")
        return bounds

    def _timed(self, bounds: Bounds, word: Token) -> Bounds:
        """Add the zone of a clock time. A log's line gives its own clock time to its events."""
        if bounds.clock and bounds.time:
            return bounds._replace(zone=self._zones.get(bounds.time.start))
        section = self._sections.at(word.i)
        is_logged = section and section.kind in _STAMPED and has_days(bounds)
        if section and is_logged and bounds[:2] == section.when[:2]:
            return bounds._replace(clock=section.when.clock, zone=section.when.zone)
        return bounds
