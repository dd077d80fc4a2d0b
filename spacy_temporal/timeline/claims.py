"""What a time that modifies an event says of its start, its end and its length."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from spacy.tokens import Span, Token

from ..annotations.whens import OPEN, Bounds
from ..expressions.clocks import lacks_half_of_day
from ..expressions.parsing import parse
from ..expressions.values import clock_of, days_of, length_of
from ..grammar import clauses
from ..grammar.status import is_denied
from ..timelinks.attachment import ENDINGS, Attachment
from ..timex.extents import days_of_time
from .offsets import LASTING, moved


@dataclass(frozen=True)
class Claim:
    when: Bounds = OPEN
    until: Bounds = OPEN
    length: str | None = None
    strength: float = 2.0  # Above any classifier's score.


def _clock(time: Span) -> str | None:
    """Return the time of day, even if the day is unknown. "Two o'clock" could be either of two."""
    if lacks_half_of_day(time.text):
        return None
    found = None if time.kb_id else parse(time.text)
    return clock_of(f"0T{found.clock}" if found else time.kb_id_)


def time_bounds(time: Span) -> Bounds:
    days, clock = days_of_time(time), _clock(time)
    first, last = days or (None, None)
    return Bounds(first, last, "stated", time, clock) if days or clock else OPEN


def _read_range(attachment: Attachment) -> Claim:
    time, signal, partner, link = attachment
    first, _, last = time.kb_id_.partition("/")
    start, end = days_of(first), days_of(partner.kb_id_ if partner else last)
    if not (start and end) or end[1] < start[0]:
        return Claim()
    if signal == "between" or link in ("and", "or") or signal in ("in", "on", "during"):
        return Claim(Bounds(start[0], end[1], "stated", time))
    return Claim(
        Bounds(*start, "stated", time, _clock(time)),
        Bounds(*end, "stated", partner or time, _clock(partner) if partner else None),
    )


def read_attachment(attachment: Attachment, word: Token, today: date | None) -> Claim:
    time, signal, partner, _ = attachment
    if time.label_ == "DURATION":
        length = length_of(time.kb_id_)
        if (
            signal in ("in", "within")
            and length
            and today
            and clauses.tense(word) == clauses.FUTURE
        ):
            when = moved(Bounds(today, today, None, None), time, 1)  # "will open in three weeks"
            if when is not OPEN:
                first = today if signal == "within" else when.earliest
                return Claim(when._replace(earliest=first, basis="stated"))
        # "A three-day visit" and "a visit of three days", but not "a pension of 100 pounds a year".
        is_modifier = time.end <= word.i or word.doc[time.start - 1].lower_ == "of"
        is_lasting = clauses.lemma(word) in LASTING if clauses.is_verb(word) else is_modifier
        following = word.doc[time.end : time.end + 1].text.lower()
        is_gap = following in ("after", "before", "later", "earlier", "into", "prior", "ago")
        is_length = signal == "for" or (is_lasting and not signal and not is_gap)
        return Claim(length=time.kb_id_ or None) if is_length else Claim()
    if partner or "/" in time.kb_id_:
        return _read_range(attachment)
    if (bounds := time_bounds(time)) is OPEN:
        return Claim()
    before = word.doc[max(0, time.start - 2) : time.start].text.lower()
    limit = bounds._replace(clock=None)
    if signal in ENDINGS and not (is_denied(word) or before == "not until"):
        return Claim(limit._replace(earliest=None) if limit.latest else OPEN, bounds)
    if signal in ("by", "before", "after"):
        side = {"latest" if signal == "after" else "earliest": None}
        # "By noon" and "after 6 pm" are on that day.
        return Claim(
            OPEN if not limit.latest else limit if bounds.clock else limit._replace(**side)
        )
    return Claim(bounds)


def has_days(bounds: Bounds) -> bool:
    return bool(bounds.earliest or bounds.latest)


def are_apart(a: Bounds, b: Bounds) -> bool:
    return any(x.latest and y.earliest and x.latest < y.earliest for x, y in ((a, b), (b, a)))


def narrower(old: Bounds, new: Bounds) -> Bounds:
    """Return what both say, or the first if they disagree."""
    earliest = max(filter(None, (old.earliest, new.earliest)), default=None)
    latest = min(filter(None, (old.latest, new.latest)), default=None)
    if new is OPEN or are_apart(old, new):
        return old
    kept = old if (earliest, latest) == old[:2] or (old.earliest and not new.earliest) else new
    timed = old if old.clock else new if new.clock else kept
    return kept._replace(earliest=earliest, latest=latest, time=timed.time, clock=timed.clock)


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
