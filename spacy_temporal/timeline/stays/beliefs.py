"""From the head's beliefs about pairs, to the mentions that are taken to show someone somewhere."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from ...annotations.people import Person
from ...annotations.storage import HYPOTHETICAL, SCHEDULED
from ...errors import TemporalError
from . import bystanders
from .candidates import Candidate
from .sites import ABSENCE, ARRIVAL, DEPARTURE, ELSEWHERE, PRESENCE, Site, is_proper
from .statements import BOUND, places_a_source

_ROLES = (ARRIVAL, PRESENCE, DEPARTURE)
# With no name, each of these is a part of a house, or some place that the text names elsewhere.
_VAGUE = set(
    "balcony bed bedside door gallery gate house kitchen parlor parlour roof room stairs window "
    "capital city country place spot town village".split()
)
_LIKELY, _SURE = 0.5, 0.8
_MOSTLY = 0.8
_UNREAL = 0.5  # What a mention is worth in a plan or a wish.
# What a chance counts for against `min_score`, by how the person stands to the place's words.
_IN_CLAUSE, _UNMENTIONED_WRITER = 2.0, 0.7


class Belief(NamedTuple):
    site: Site
    candidate: Candidate
    chances: dict[str, float]
    is_stated: bool = False

    @property
    def shown(self) -> float:
        return sum(self.chances.get(role, 0.0) for role in _ROLES)

    @property
    def there(self) -> float:
        """The chance that the person is at the place, here or at another of its mentions."""
        return self.shown + self.chances.get(ELSEWHERE, 0.0)


class Finding(NamedTuple):
    site: Site
    candidate: Candidate
    role: str
    is_sure: bool = True  # Only such a one can end a stay somewhere else.


@dataclass(frozen=True)
class Thresholds:
    """`main` is for a named person or the writer, and `minor` for anyone else."""

    main: float
    minor: float

    def __post_init__(self) -> None:
        if not (0 < self.main <= 1 and 0 < self.minor <= 1):
            raise TemporalError(
                f"`min_score` and `min_minor_score` must be above 0 and at most 1, not {self.main} "
                f"and {self.minor}."
            )


def _is_only_its_members(group: Person) -> bool:
    """A "we" or an "Ann and Tom" needs no itinerary beside Ann's and Tom's."""
    n_pronouns = sum(each.root.pos_ == "PRON" for each in group.mentions) if group.members else -1
    return group.kind == "group" and n_pronouns >= _MOSTLY * len(group.mentions)


def _with_grammar(beliefs: list[Belief]) -> Iterator[Belief]:
    """At one site, a dateline or a plain statement settles the matter, whatever the head says."""
    site = beliefs[0].site
    is_taken = site.is_dateline or any(each.candidate.stated for each in beliefs)
    is_sources = places_a_source(site)
    weight = _UNREAL if site.status in (SCHEDULED, HYPOTHETICAL) else 1.0
    for belief in beliefs:
        candidate = belief.candidate
        if candidate.is_writer and site.is_dateline:
            yield belief._replace(chances={PRESENCE: 1.0}, is_stated=True)
        elif candidate.stated:
            yield belief._replace(chances={candidate.stated: 1.0}, is_stated=True)
        elif is_sources:
            if site.governor in (candidate.own or ()):
                yield belief
        elif candidate.is_at_hand or not is_taken:
            chances = {label: chance * weight for label, chance in belief.chances.items()}
            yield belief._replace(chances=chances)


def _without_bystanders(beliefs: list[Belief]) -> list[Belief]:
    """At one site, leave out those whom the head would send along with someone else."""
    site = beliefs[0].site
    writer = next((each.candidate for each in beliefs if each.candidate.is_writer), None)
    if writer and bystanders.is_in_signature(site, writer):
        return []
    has_traveller = any(
        (each.shown >= _SURE or each.candidate.stated in _ROLES)
        and bystanders.takes_part(each.candidate, site)
        for each in beliefs
    )
    return [
        each
        for each in _with_grammar(beliefs)
        if not bystanders.is_wrongly_included(each.candidate, site)
        and (each.is_stated or not bystanders.is_bystander(each.candidate, site, has_traveller))
    ]


def _weight(belief: Belief) -> float:
    site, candidate = belief[:2]
    if bystanders.takes_part(candidate, site):
        return _IN_CLAUSE
    is_implied = candidate.is_at_hand or bystanders.is_with_the_writer(site)
    return _UNMENTIONED_WRITER if candidate.is_writer and not is_implied else 1.0


def _is_there(beliefs: list[Belief], thresholds: Thresholds) -> bool:
    """Say whether one person is at one place, by all its mentions."""
    site, candidate = beliefs[0][:2]
    is_stated = any(each.is_stated and each.shown for each in beliefs)
    if not any(map(is_proper, site.place.mentions)):
        # The head is mostly wrong about these.
        return is_stated and site.place.name.split()[-1].lower() not in _VAGUE
    person = candidate.person
    is_main = person.kind == "person" and (candidate.is_writer or candidate.is_named)
    chances = [each.there * (_weight(each) if is_main else 1.0) for each in beliefs]
    threshold = thresholds.main if is_main else thresholds.minor
    return is_stated or (max(chances) + fmean(chances)) / 2 >= threshold


def decide(beliefs: Iterable[Belief], thresholds: Thresholds) -> Iterator[Finding]:
    """Yield each absence and setting out, and the mentions that show someone at a place."""
    by_pair = defaultdict(list)
    for _, at_site in groupby(beliefs, key=lambda belief: id(belief.site)):
        for belief in _without_bystanders(list(at_site)):
            by_pair[belief.candidate.person, belief.site.place].append(belief)
    left_out = set(filter(_is_only_its_members, {person for person, _ in by_pair}))
    for (person, _), own in by_pair.items():
        if person in left_out:
            continue
        best, is_there = max(own, key=lambda belief: belief.shown), _is_there(own, thresholds)
        for belief in own:
            site, candidate, chances, _ = belief
            if other := next((r for r in (ABSENCE, BOUND) if chances.get(r, 0) > _LIKELY), None):
                yield Finding(site, candidate, other)
            elif is_there and (belief is best or belief.shown >= _LIKELY):
                role = max(_ROLES, key=lambda each: chances.get(each, 0.0))
                yield Finding(site, candidate, role, belief.shown >= _SURE)
