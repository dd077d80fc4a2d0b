"""What an event's own sentence, its section and the story say of when it starts and ends."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from spacy.tokens import Doc, Span, Token

from ..annotations.storage import HAPPENED, TimeLink
from ..annotations.tables import read_spans
from ..annotations.whens import (
    OPEN,
    PLACINGS,
    TIME_ZONES,
    Bounds,
    Placing,
    get_doubts,
    get_placings,
)
from ..expressions.parsing import parse
from ..expressions.values import Days, days_of
from ..grammar import clauses
from ..sections.index import SectionIndex
from ..timelinks.attachment import Attachment, attach_times, time_phrases
from ..timelinks.comparisons import only_compares
from .carrying import Carrier
from .claims import Claim, are_apart, ending, narrower, read_attachment, time_bounds
from .lives import find_lives
from .offsets import companion, find_offsets, moved

__all__ = ["Claim", "Dater", "ending"]

_FORESEEING = set("anticipate call expect forecast foresee predict project set".split())
_MIN_STATED_SCORE = 0.8
_OFFSET_STRENGTH = 1.0
_STAMPED = ("line", "row")


def _has_days(bounds: Bounds) -> bool:
    return bool(bounds.earliest or bounds.latest)


class Dater:
    """Reads one Doc's times, and then gives each event's claim."""

    def __init__(self, doc: Doc, min_link_score: float) -> None:
        self._written = days_of(doc._.document_date)
        self._attached, self._sections = attach_times(doc), SectionIndex(doc)
        self._phrases = {
            time.start: each for each in time_phrases(doc) for time in each[::2] if time
        }
        self._zones = {span.start: span.kb_id_ for span in read_spans(doc, TIME_ZONES)}
        self._placings = {each.word.start: each for each in get_placings(doc)}
        self._carrier = None if PLACINGS.is_set(doc) else Carrier(doc, min_link_score)
        self._doubts = {doubt.time.start: doubt for doubt in get_doubts(doc)}
        self._lives = {event.start: when for event, when in find_lives(doc)}
        self._offsets = defaultdict(list)
        for offset in find_offsets(doc):
            self._offsets[offset.word.i].append(offset)
            if isinstance(offset.origin, Token):
                self._offsets[offset.origin.i].append(offset)

    def now(self, word: Token) -> Days | None:
        """Return the days within which the word was written."""
        section = self._sections.at(word.i)
        if section and (first := section.when.earliest) and (last := section.when.latest):
            # A row or a heading may be written long after its date, but hardly before it.
            is_later = self._written and last > self._written[1]
            if section.kind in ("entry", "letter", "message", "quoted") or is_later:
                return first, last
        return self._written

    def _today(self, word: Token) -> date | None:
        days = self.now(word)
        return days[0] if days and days[0] == days[1] else None

    def _read(self, word: Token, attachments: list[Attachment]) -> Claim:
        claim = Claim()
        for attachment in attachments:
            new = read_attachment(attachment, word, self._today(word))
            when, until = narrower(claim.when, new.when), narrower(claim.until, new.until)
            claim = Claim(when, until, claim.length or new.length)
        return claim

    def stated(self, span: Span) -> Claim:
        """Return what the times that modify these words say."""
        return self._read(span.root, [a for word in span for a in self._attached.get(word.i, ())])

    def claim(self, event: Span, status: str, link: TimeLink | None) -> Claim:
        """Date an event, or any verb."""
        if event.start in self._lives:
            return Claim(self._lives[event.start])
        claim = self._direct(event, status, link)
        if when := self._by_offset(event.root, status, claim.when):
            claim = replace(claim, when=when, strength=_OFFSET_STRENGTH)
        elif claim.when.basis != "stated" and (when := self._by_company(event.root, status, claim)):
            claim = replace(claim, when=when, strength=_OFFSET_STRENGTH)
        when, until = (
            self._timed(self._doubted(each), event.root) for each in (claim.when, claim.until)
        )
        return replace(claim, when=when, until=until)

    def _direct(self, event: Span, status: str, link: TimeLink | None) -> Claim:
        claim, word = self.stated(event), event.root
        if placing := self._placings.get(word.i):
            claim = self._weighed(claim, placing)
            time = claim.when.time
            if time and word.i < time.start and only_compares(time, word.i):
                return Claim(length=claim.length)
        elif self._carrier and not _has_days(claim.when):
            when, strength = self._carrier.carry(event, status, link)
            claim = replace(claim, when=narrower(when, claim.when), strength=strength)
        return Claim(length=claim.length) if self._foresees(word, claim.when) else claim

    def _weighed(self, claim: Claim, placing: Placing) -> Claim:
        """A date is `stated` if the story's clock takes it from the event's own time."""
        word, when, score = placing.word.root, placing.when, placing.score or 0.0
        phrase = self._phrases.get(placing.own.start) if placing.own else None
        own = phrase and phrase.time
        is_other = own and _has_days(claim.when) and are_apart(claim.when, time_bounds(own))
        is_other = is_other and not any(a == phrase for a in self._attached.get(word.i, ()))
        if phrase and (is_other or claim == Claim(length=claim.length)):
            found = self._read(word, [phrase])
            claim = replace(found, length=claim.length)
        if not _has_days(claim.when):
            if when.basis == "carried" and self._is_unresolved(word):
                when = OPEN
            return replace(claim, when=narrower(when, claim.when), strength=score)
        if are_apart(claim.when, when) and not own:
            return Claim(when, length=claim.length, strength=score)
        is_closed = claim.when.earliest and claim.when.latest
        limit = claim.when.time and time_bounds(claim.when.time)
        # "By 1900" is no reason to think that it was in 1900.
        joined = narrower(claim.when, when)
        is_echo = limit and limit[:2] == joined[:2] and limit.earliest != limit.latest
        if (own and is_closed) or (is_echo and not is_closed):
            return claim
        if own or joined[:2] == claim.when[:2]:
            return replace(claim, when=joined._replace(basis="stated", time=claim.when.time))
        return replace(claim, when=joined._replace(clock=claim.when.clock), strength=score)

    def _is_unresolved(self, word: Token) -> bool:
        """Say whether its own time names a day or a month that the text does not place."""
        times = (each.time for each in self._attached.get(word.i, ()) if not each.time.kb_id)
        return any((e := parse(t.text)) and (e.weekday or e.month) for t in times)

    def _by_offset(self, word: Token, status: str, own: Bounds) -> Bounds | None:
        """Of two things a known distance apart, date one by the other.

        A stated date leads. Otherwise the one that the text gives first does.
        """
        for main, length, sign, origin in self._offsets.get(word.i, ()):
            if isinstance(origin, Span):
                found = moved(time_bounds(origin), length, sign)
                return found._replace(basis="stated") if found is not OPEN else None
            if own.basis == "stated":
                continue
            other = origin if word == main else main
            known = self._direct(word.doc[other.i : other.i + 1], status, None).when
            if known.basis == "stated" or other.i < word.i:
                found = moved(known, length, sign if word == main else -sign)
                return found if found is not OPEN else None
        return None

    def _by_company(self, word: Token, status: str, claim: Claim) -> Bounds | None:
        """Date a word by the line that it stands in, or by a verb of the same moment."""
        section, own = self._sections.at(word.i), claim.when
        if own.clock or claim.until is not OPEN:
            return None
        if section and section.kind in _STAMPED and section.when.latest:
            is_elsewhen = clauses.is_past_perfect(word) or clauses.is_aside(word)
            is_counted = any(a.time.label_ != "DURATION" for a in self._attached.get(word.i, ()))
            is_in_line = own.time is not None and section.span.start <= own.time.start
            is_in_line = is_in_line and own.time.start < section.span.end
            is_moved = is_in_line and own.time != section.when.time
            if status == HAPPENED and not (is_elsewhen or is_counted or is_moved):
                return section.when._replace(basis="carried")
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
        is_logged = section and section.kind in _STAMPED and _has_days(bounds)
        if section and is_logged and bounds[:2] == section.when[:2]:
            return bounds._replace(clock=section.when.clock, zone=section.when.zone)
        return bounds

    def _foresees(self, word: Token, when: Bounds) -> bool:
        """In "it expects growth next year", the date is not that of the expecting."""
        today = self._today(word)
        if not (today and when.earliest and when.earliest > today):
            return False
        is_active = clauses.is_verb(word) and any(c.dep_ == "nsubj" for c in word.children)
        is_future = clauses.tense(word) == clauses.FUTURE
        return clauses.lemma(word) in _FORESEEING and is_active and not is_future
