"""Weigh the times in an event's own sentence against the story's clock."""

from dataclasses import replace
from datetime import date

from spacy.tokens import Doc, Span, Token

from ..annotations.storage import TimeLink
from ..annotations.whens import OPEN, PLACINGS, Placing, get_placings
from ..expressions.parsing import parse
from ..expressions.values import Days, days_of
from ..grammar import clauses
from ..sections.index import SectionIndex
from ..timelinks.attachment import Attachment, attach_times, time_phrases
from ..timelinks.comparisons import only_compares
from ..timex.asides import dates_a_message, is_yardstick
from .carrying import Carrier
from .claims import Claim, are_apart, has_days, narrower, read_attachment, time_bounds


def _is_listed(first: Span | None, later: Span | None) -> bool:
    """What was done "in 1868, in 1877 and again in 1884" starts with the first."""
    between = first.doc[first.end : later.start] if first and later else ()
    return any(t.dep_ == "cc" for t in between) and not any(map(clauses.is_verb, between))


class Weigher:
    """Dates each word alone."""

    def __init__(self, doc: Doc, min_link_score: float) -> None:
        self._written = days_of(doc._.document_date)
        self._attached, self._sections = attach_times(doc), SectionIndex(doc)
        self._phrases = {
            time.start: each
            for each in time_phrases(doc)
            if not is_yardstick(each.time)
            for time in (each.time, each.partner)
            if time
        }
        self._placings = {each.word.start: each for each in get_placings(doc)}
        self._carrier = None if PLACINGS.is_set(doc) else Carrier(doc, min_link_score)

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

    def _direct(self, event: Span, status: str, link: TimeLink | None) -> Claim:
        claim, word = self.stated(event), event.root
        if placing := self._placings.get(word.i):
            claim = self._weighed(claim, placing)
            time = claim.when.time
            if time and word.i < time.start and only_compares(time, word.i):
                return Claim(length=claim.length)
        elif self._carrier and not has_days(claim.when):
            when, strength = self._carrier.carry(event, status, link)
            claim = replace(claim, when=narrower(when, claim.when), strength=strength)
        today, first = self._today(word), claim.when.earliest
        if today and first and first > today and clauses.looks_ahead(word):
            return Claim(length=claim.length)  # The date is that of what is in view.
        return claim

    def _weighed(self, claim: Claim, placing: Placing) -> Claim:
        """A date is `stated` if the story's clock takes it from the event's own time."""
        word, when, score = placing.word.root, placing.when, placing.score or 0.0
        phrase = self._phrases.get(placing.own.start) if placing.own else None
        if phrase and dates_a_message(phrase.time) and word.lower_ != "dated":
            phrase = None
        own = phrase and phrase.time
        is_other = own and has_days(claim.when) and are_apart(claim.when, time_bounds(own))
        is_other = is_other and not _is_listed(claim.when.time, own)
        if phrase and (is_other or claim == Claim(length=claim.length)):
            found = self._read(word, [phrase])
            claim = replace(found, length=claim.length)
        if not has_days(claim.when):
            is_borrowed = when.time and (when.basis == "carried" or when.time.start > word.i)
            if is_borrowed and self._is_unresolved(word):
                when = OPEN
            return replace(claim, when=narrower(when, claim.when), strength=score)
        if are_apart(claim.when, when) and not own:
            return Claim(when, length=claim.length, strength=score)
        is_closed = claim.when.earliest and claim.when.latest
        limit = claim.when.time and time_bounds(claim.when.time)
        joined = narrower(claim.when, when)
        # "By 1900" is no reason to think that it was in 1900.
        is_echo = limit and limit[:2] == joined[:2] and limit.earliest != limit.latest
        is_same = when.time and self._phrases.get(when.time.start) in self._attached.get(word.i, ())
        if (own or is_same) if is_closed else is_echo:
            return claim
        if joined[:2] == claim.when[:2] or (limit and joined[:2] == limit[:2]):
            return replace(claim, when=joined._replace(basis="stated", time=claim.when.time))
        joined = joined._replace(
            basis=when.basis if is_closed else "inferred", clock=claim.when.clock
        )
        return replace(claim, when=joined, strength=claim.strength if own else score)

    def _is_unresolved(self, word: Token) -> bool:
        """Say whether its own time names a day or a month that the text does not place."""
        times = (each.time for each in self._attached.get(word.i, ()) if not each.time.kb_id)
        return any((e := parse(t.text)) and (e.weekday or e.month) for t in times)
