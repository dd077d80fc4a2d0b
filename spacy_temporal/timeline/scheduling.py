"""Weigh dates and relations against each other, into datings and one order."""

import math
from datetime import date
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotations.storage import HAPPENED, SCHEDULED, get_events, get_links, get_time_links
from ..annotations.whens import OPEN, Bounds, Dating
from ..grammar import clauses
from ..grammar.status import status_of
from .dating import Claim, Dater, ending
from .order import Constraints


class Schedule(NamedTuple):
    datings: list[Dating]
    timeline: list[Span]
    precedences: list[tuple[Span, Span]]


def _day(ordinal: float) -> date | None:
    return date.fromordinal(int(ordinal)) if math.isfinite(ordinal) else None


def _ordinals(bounds: Bounds) -> tuple[float, float]:
    earliest, latest = bounds[:2]
    return (
        earliest.toordinal() if earliest else -math.inf,
        latest.toordinal() if latest else math.inf,
    )


def _relations(doc: Doc, events: list[Span]) -> list[tuple[float, int, int]]:
    """Return the score, the earlier event and the later one of each start relation."""
    number = {(event.start, event.end): index for index, event in enumerate(events)}
    found = []
    for source, target, label, score in get_links(doc, "start"):
        pair = [number.get((span.start, span.end)) for span in (source, target)]
        first, second = pair if label == "BEFORE" else pair[::-1]
        if label in ("BEFORE", "AFTER") and first is not None and second is not None:
            found.append((1.0 if score is None else score, first, second))
    return sorted(found, key=lambda each: -each[0])


def _settle(network: Constraints[Span], index: int, own: Bounds) -> Bounds:
    earliest, latest = _day(network.low[index]), _day(network.high[index])
    if own is not OPEN:
        return own._replace(earliest=earliest, latest=latest)
    time = network.low_source[index] or network.high_source[index]
    return Bounds(earliest, latest, "inferred", time) if earliest or latest else OPEN


def schedule(doc: Doc, dater: Dater, min_bound_score: float) -> Schedule:
    """Take the evidence from the strongest to the weakest, and drop what conflicts.

    Only relations between facts that score `min_bound_score` pass dates on. The others still
    order the timeline, where they agree with the dates.
    """
    events, today = get_events(doc), dater.today
    links = {link.event.start: link for link in get_time_links(doc)}
    statuses = [status_of(event.root) for event in events]
    claims = [dater.claim(e, s, links.get(e.start)) for e, s in zip(events, statuses, strict=True)]
    for index, claim in enumerate(claims):
        is_ahead = today and claim.when.earliest and claim.when.earliest > today
        if is_ahead and statuses[index] == HAPPENED:
            statuses[index] = SCHEDULED

    strong: list[tuple[float, int, int | None]] = [
        (claim.strength, index, None)
        for index, claim in enumerate(claims)
        if claim.when is not OPEN
    ]
    weak = []
    for score, first, second in _relations(doc, events):
        if score >= min_bound_score and statuses[first] == statuses[second] == HAPPENED:
            strong.append((score, first, second))
        else:
            weak.append((first, second))
    network = Constraints[Span](len(events))
    for _, first, other in sorted(strong, key=lambda each: -each[0]):
        if other is not None:
            network.add_order(first, other)
        elif not network.add_date(first, *_ordinals(claims[first].when), claims[first].when.time):
            claims[first] = Claim(length=claims[first].length)
    whens = [_settle(network, index, claim.when) for index, claim in enumerate(claims)]

    if today:  # The document's date closes open bounds, and narrows no other.
        for index, event in enumerate(events):
            word = event.root
            # "Would" and "was due to" look ahead from some earlier day, and "will" from this one.
            if any(each.lower_ in clauses.WILL for each in clauses.auxiliaries(word)):
                network.add_date(index, today.toordinal(), math.inf)
            elif (
                statuses[index] == HAPPENED
                and clauses.is_verb(word)
                and clauses.tense(word) == clauses.PAST
            ):
                network.add_date(index, -math.inf, today.toordinal())
        for index, old in enumerate(whens):
            new = _settle(network, index, old)
            whens[index] = new._replace(
                earliest=old.earliest or new.earliest, latest=old.latest or new.latest
            )
    for first, second in weak:
        network.add_order(first, second)

    return Schedule(
        [
            Dating(event, status, when, ending(claim, when), claim.length)
            for event, status, when, claim in zip(events, statuses, whens, claims, strict=True)
        ],
        [events[index] for index in network.timeline()],
        [(events[first], events[n]) for first, own in enumerate(network.later) for n in own],
    )
