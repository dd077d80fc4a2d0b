"""Weigh dates and relations against each other, into datings and one order."""

import math
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..annotations.storage import HAPPENED, SCHEDULED, VAGUE, get_events, get_links, get_time_links
from ..annotations.whens import OPEN, Bounds, Dating
from ..grammar import clauses
from ..grammar.status import status_of
from .dating import Claim, Dater, ending
from .instants import Instants
from .order import Constraints

_TENSE_STRENGTH = 0.7
_CLOCK_STRENGTH = 1.5  # Below a stated date, and above any classifier.
# VAGUE is rare, so its scores are low. Chosen on MATRES's dev data.
_VAGUE_WEIGHT = 1.3


class Schedule(NamedTuple):
    datings: list[Dating]
    timeline: list[Span]
    precedences: list[tuple[Span, Span]]


def _day(ordinal: float) -> date | None:
    return date.fromordinal(int(ordinal)) if math.isfinite(ordinal) else None


def ordinals(bounds: Bounds) -> tuple[float, float]:
    earliest, latest = bounds[:2]
    return (
        earliest.toordinal() if earliest else -math.inf,
        latest.toordinal() if latest else math.inf,
    )


class _Dated(NamedTuple):
    strength: float
    event: int
    bounds: Bounds  # With no basis, they come from the tense and the document's date.

    def add_to(self, network: Constraints[Span]) -> bool:
        return network.add_date(self.event, *ordinals(self.bounds), self.bounds.time)


class _Ordered(NamedTuple):
    strength: float
    first: int
    second: int

    def add_to(self, network: Constraints[Span]) -> bool:
        return network.add_order(self.first, self.second)


class _Vague(NamedTuple):
    strength: float
    a: int
    b: int

    def add_to(self, network: Constraints[Span]) -> bool:
        network.add_vague(self.a, self.b)
        return True


def _relations(doc: Doc, events: list[Span]) -> Iterator[_Ordered | _Vague]:
    number = {(event.start, event.end): index for index, event in enumerate(events)}
    for source, target, label, score in get_links(doc, "start"):
        pair = [number.get((span.start, span.end)) for span in (source, target)]
        first, second = pair if label == "BEFORE" else pair[::-1]
        if first is None or second is None:
            continue
        if label in ("BEFORE", "AFTER"):
            yield _Ordered(1.0 if score is None else score, first, second)
        elif label == VAGUE and score is not None:
            yield _Vague(_VAGUE_WEIGHT * score, first, second)


def _tense_evidence(events: list[Span], statuses: list[str], dater: Dater) -> Iterator[_Dated]:
    for index, word in enumerate(event.root for event in events):
        if not (now := dater.now(word)):
            continue
        # "Would" and "was due to" look ahead from some earlier day, and "will" from this one.
        if any(each.lower_ in clauses.WILL for each in clauses.auxiliaries(word)):
            yield _Dated(_TENSE_STRENGTH, index, OPEN._replace(earliest=now[0]))
        elif statuses[index] == HAPPENED and _is_past(word):
            yield _Dated(_TENSE_STRENGTH, index, OPEN._replace(latest=now[1]))


def _is_past(word: Token) -> bool:
    return clauses.is_verb(word) and clauses.tense(word) == clauses.PAST


def _settle(network: Constraints[Span], index: int, own: Bounds) -> Bounds:
    earliest, latest = _day(network.low[index]), _day(network.high[index])
    if own is not OPEN:
        return own._replace(earliest=earliest, latest=latest)
    time = network.low_source[index] or network.high_source[index]
    return Bounds(earliest, latest, "inferred", time) if earliest or latest else OPEN


def _claims(doc: Doc, events: list[Span], dater: Dater) -> tuple[list[str], list[Claim]]:
    """Return each event's status, and what the text says of its dates."""
    links = {link.event.start: link for link in get_time_links(doc)}
    statuses = [status_of(event.root) for event in events]
    claims = [dater.claim(e, s, links.get(e.start)) for e, s in zip(events, statuses, strict=True)]
    for index, (event, claim) in enumerate(zip(events, claims, strict=True)):
        now, when = dater.now(event.root), claim.when
        is_ahead = now and when.basis == "stated" and when.earliest and when.earliest > now[1]
        if is_ahead and statuses[index] == HAPPENED and event.root.tag_ != "VBD":
            statuses[index] = SCHEDULED
    return statuses, claims


def _bound(claims: list[Claim], evidence: list[_Dated | _Ordered]) -> list[Bounds]:
    """Pass dates along the relations. The evidence has no conflicts."""
    network = Constraints[Span](len(claims))
    by_tense = [each for each in evidence if isinstance(each, _Dated) and not each.bounds.basis]
    for each in evidence:
        if isinstance(each, _Ordered) or each.bounds.basis:
            each.add_to(network)
    whens = [_settle(network, index, claim.when) for index, claim in enumerate(claims)]
    # The document's date closes open bounds, and narrows no other.
    for each in by_tense:
        each.add_to(network)
    return [
        _settle(network, index, old)._replace(
            **{side: day for side in ("earliest", "latest") if (day := getattr(old, side))}
        )
        for index, old in enumerate(whens)
    ]


def schedule(doc: Doc, dater: Dater, min_bound_score: float) -> Schedule:
    """Take the evidence from the strongest to the weakest, and drop what conflicts.

    Only relations between facts that score `min_bound_score` pass dates on. The others still
    order the timeline, where they agree with the dates.
    """
    events = get_events(doc)
    statuses, claims = _claims(doc, events, dater)
    instants = Instants([claim.when for claim in claims])
    evidence: list[_Dated | _Ordered | _Vague] = [
        _Dated(claim.strength, index, instants.at_home(index, claim.when))
        for index, claim in enumerate(claims)
        if claim.when is not OPEN
    ]
    evidence += _tense_evidence(events, statuses, dater)
    evidence += (_Ordered(_CLOCK_STRENGTH, *pair) for pair in instants.pairs())
    evidence += _relations(doc, events)
    network = Constraints[Span](len(events))
    ranked = sorted(evidence, key=lambda each: -each.strength)
    kept = [each for each in ranked if each.add_to(network) and not isinstance(each, _Vague)]

    own = {each.event for each in kept if isinstance(each, _Dated) and each.bounds.basis}
    claims = [
        c if n in own or c.when is OPEN else Claim(length=c.length) for n, c in enumerate(claims)
    ]
    sure = [
        each._replace(bounds=claims[each.event].when)
        if isinstance(each, _Dated) and each.bounds.basis
        else each
        for each in kept
        if isinstance(each, _Dated)
        or (
            min_bound_score <= each.strength < _CLOCK_STRENGTH
            and statuses[each.first] == statuses[each.second] == HAPPENED
        )
    ]
    whens = _bound(claims, sure)
    return Schedule(
        [
            Dating(event, status, when, ending(claim, when), claim.length)
            for event, status, when, claim in zip(events, statuses, whens, claims, strict=True)
        ],
        [events[index] for index in network.timeline()],
        [(events[first], events[n]) for first, own in enumerate(network.later) for n in own],
    )
