"""What an event's own sentence, or an earlier one, says of when it starts and ends."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

from spacy.tokens import Doc, Span, Token

from ..annotations.sentences import sentence_numbers
from ..annotations.storage import HAPPENED, SCHEDULED, TimeLink, get_frames, get_times
from ..annotations.whens import OPEN, Bounds
from ..expressions.values import days_of, length_of
from ..grammar import clauses
from ..grammar.status import is_denied
from ..sections.index import SectionIndex
from ..timelinks.attachment import Attachment, attach_times, signal_of
from ..timelinks.comparisons import only_compares

_LASTING = {"last", "spend", "take", "wait", "stay", "live", "serve", "remain", "continue"}
# An ARGM-TMP with none of these words puts its event at some other time than the story's.
_SAME_TIME = set(
    "immediately meanwhile instantly promptly quickly suddenly then when while as that same "
    "minutes seconds moments again first simultaneously".split()
)
_FORESEEING = set("anticipate call expect forecast foresee predict project set".split())
_SECTION_STRENGTH = 0.9
_ENDINGS = {"until", "till", "to", "through", "thru"}


@dataclass(frozen=True)
class Claim:
    when: Bounds = OPEN
    until: Bounds = OPEN
    length: str | None = None
    strength: float = 2.0  # Above any classifier's score.


def _bounds(time: Span) -> Bounds:
    days = days_of(time.kb_id_)
    return Bounds(*days, "stated", time) if days else OPEN


def _read_range(attachment: Attachment) -> Claim:
    time, signal, partner, link = attachment
    first, _, last = time.kb_id_.partition("/")
    start, end = days_of(first), days_of(partner.kb_id_ if partner else last)
    if not (start and end) or end[1] < start[0]:
        return Claim()
    if signal == "between" or link in ("and", "or") or signal in ("in", "on", "during"):
        return Claim(Bounds(start[0], end[1], "stated", time))
    return Claim(Bounds(*start, "stated", time), Bounds(*end, "stated", partner or time))


def _read(attachment: Attachment, word: Token, today: date | None) -> Claim:
    time, signal, partner, _ = attachment
    if time.label_ == "DURATION":
        length = length_of(time.kb_id_)
        if signal == "in" and length and today and clauses.tense(word) == clauses.FUTURE:
            with suppress(OverflowError, ValueError):  # "will open in three weeks"
                return Claim(Bounds(today, today + length, "stated", time))
        # "A three-day visit" and "a visit of three days", but not "a pension of 100 pounds a year".
        is_modifier = time.end <= word.i or word.doc[time.start - 1].lower_ == "of"
        is_lasting = clauses.lemma(word) in _LASTING if clauses.is_verb(word) else is_modifier
        following = word.doc[time.end : time.end + 1].text.lower()
        is_gap = following in ("after", "before", "later", "earlier", "into", "prior", "ago")
        is_length = signal == "for" or (is_lasting and not signal and not is_gap)
        return Claim(length=time.kb_id_ or None) if is_length else Claim()
    if partner or "/" in time.kb_id_:
        return _read_range(attachment)
    if (bounds := _bounds(time)) is OPEN:
        return Claim()
    before = word.doc[max(0, time.start - 2) : time.start].text.lower()
    if signal in _ENDINGS and not (is_denied(word) or before == "not until"):
        return Claim(bounds._replace(earliest=None), bounds)
    if signal in ("by", "before"):
        return Claim(bounds._replace(earliest=None))
    return Claim(bounds._replace(latest=None) if signal == "after" else bounds)


def _narrower(old: Bounds, new: Bounds) -> Bounds:
    """Return what both say, or the first if they disagree."""
    earliest = max(filter(None, (old.earliest, new.earliest)), default=None)
    latest = min(filter(None, (old.latest, new.latest)), default=None)
    if new is OPEN or (earliest and latest and earliest > latest):
        return old
    kept = old if (earliest, latest) == old[:2] or (old.earliest and not new.earliest) else new
    return kept._replace(earliest=earliest, latest=latest)


class Dater:
    """Reads one Doc's times, and then gives each event's claim."""

    def __init__(self, doc: Doc, min_link_score: float) -> None:
        written = days_of(doc._.document_date)
        self.today = written[0] if written and written[0] == written[1] else None
        self.min_link_score = min_link_score
        self._attached, self._sentence = attach_times(doc), sentence_numbers(doc)
        self._sections = SectionIndex(doc)
        self._values = {time.start: time for time in get_times(doc)}
        self._elsewhen = {
            predicate.start
            for predicate, roles in get_frames(doc)
            for role in roles
            if role.label_ == "ARGM-TMP"
            # A bare "when" asks for the time, or points to another clause's.
            and (role.text.lower() == "when" or not _SAME_TIME & {token.lower_ for token in role})
        }

    def stated(self, span: Span) -> Claim:
        claim = Claim()
        for word in span:
            for attachment in self._attached.get(word.i, ()):
                new = _read(attachment, word, self.today)
                claim = Claim(
                    _narrower(claim.when, new.when),
                    _narrower(claim.until, new.until),
                    claim.length or new.length,
                )
        return claim

    def claim(self, event: Span, status: str, link: TimeLink | None) -> Claim:
        claim = self.stated(event)
        if claim.when is OPEN and link and link.time and self._carries(link, status):
            is_own = self._sentence[link.time.start] == self._sentence[event.start]
            bounds = _bounds(self._values.get(link.time.start, link.time))
            if bounds is not OPEN:
                when = bounds._replace(basis="stated" if is_own else "carried")
                claim = replace(claim, when=when, strength=link.score or 1.0)
        if claim.when is OPEN and status == HAPPENED and (when := self._from_section(event.root)):
            claim = replace(claim, when=when, strength=_SECTION_STRENGTH)
        return Claim(length=claim.length) if self._foresees(event.root, claim.when) else claim

    def _from_section(self, word: Token) -> Bounds | None:
        """An entry tells of its own day, and a letter or a message of any day until then."""
        section = self._sections.at(word.i)
        if not (section and section.when.latest) or word.i in self._attached:
            return None
        when = section.when._replace(basis="carried")
        if section.kind not in ("line", "row"):
            when = when._replace(clock=None, zone=None)
        is_background = clauses.is_aside(word) or clauses.is_past_perfect(word)
        if is_background or word.i in self._elsewhen or section.kind in ("letter", "quoted"):
            return when._replace(earliest=None)
        return when

    def _foresees(self, word: Token, when: Bounds) -> bool:
        """In "it expects growth next year", the date is not that of the expecting."""
        if not (self.today and when.earliest and when.earliest > self.today):
            return False
        is_active = clauses.is_verb(word) and any(c.dep_ == "nsubj" for c in word.children)
        is_future = clauses.tense(word) == clauses.FUTURE
        return clauses.lemma(word) in _FORESEEING and is_active and not is_future

    def _carries(self, link: TimeLink, status: str) -> bool:
        """Say whether the linker's time can be trusted for an event that it does not modify."""
        word, time = link.event.root, link.time
        if time is None or link.label != "IS_INCLUDED" or (link.score or 1.0) < self.min_link_score:
            return False
        is_later = self._sentence[time.start] > self._sentence[word.i]
        is_limit = signal_of(time) in {"by", "before", "after", "since", "between", *_ENDINGS}
        is_background = clauses.is_aside(word) or clauses.is_past_perfect(word)
        is_future = clauses.tense(time.root) == clauses.FUTURE
        return status == (SCHEDULED if is_future else HAPPENED) and not (
            is_later
            or is_limit
            or is_background
            or word.i in self._elsewhen
            or only_compares(time, word.i)
        )


def ending(claim: Claim, when: Bounds) -> Bounds:
    """Return when the event ends: as stated, a stated length after its start, or no sooner."""
    if claim.until is not OPEN:
        return claim.until
    if length := length_of(claim.length):
        with suppress(OverflowError, ValueError):
            # Hours from an unknown time of day may run into the next day.
            spare = timedelta(1 if "T" in (claim.length or "") else 0)
            earliest = when.earliest and when.earliest + length
            latest = when.latest and when.latest + length + spare
            if earliest or latest:
                return Bounds(earliest, latest, "inferred", when.time)
    return Bounds(when.earliest, None, "inferred", when.time) if when.earliest else OPEN
