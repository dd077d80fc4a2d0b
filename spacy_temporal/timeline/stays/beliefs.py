"""From the head's beliefs about pairs, to the mentions that are taken to show someone somewhere."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Doc

from ...annotations.structure import SECTION_PLACES
from ...annotations.tables import ends
from ...errors import TemporalError
from .candidates import Candidate, is_named
from .sites import ABSENCE, ARRIVAL, DEPARTURE, NONE, PRESENCE, Site, is_proper

_ROLES = (ARRIVAL, PRESENCE, DEPARTURE)
_STATED = 0.7


class Belief(NamedTuple):
    site: Site
    candidate: Candidate
    chances: dict[str, float]

    @property
    def there(self) -> float:
        """The chance that the person is at the place, here or at another of its mentions."""
        return 1 - self.chances[NONE] - self.chances[ABSENCE]

    @property
    def shown(self) -> float:
        return sum(self.chances[role] for role in _ROLES)


class Finding(NamedTuple):
    site: Site
    candidate: Candidate
    role: str


@dataclass(frozen=True)
class Thresholds:
    """`main` is for a named person or the writer at a named place, and `minor` for the rest."""

    main: float
    minor: float

    def __post_init__(self) -> None:
        if not (0 < self.main <= 1 and 0 < self.minor <= 1):
            raise TemporalError(
                f"`min_score` and `min_minor_score` must be above 0 and at most 1, not {self.main} "
                f"and {self.minor}."
            )

    def of(self, belief: Belief) -> float:
        person = belief.candidate.person
        is_someone = person.kind == "person" and (belief.candidate.is_writer or is_named(person))
        is_main = is_someone and any(map(is_proper, belief.site.place.mentions))
        return self.main if is_main else self.minor


def decide(doc: Doc, beliefs: Iterable[Belief], thresholds: Thresholds) -> Iterator[Finding]:
    """Yield each absence, and for each person who is at a place the mentions that show it."""
    datelines = {ends(place) for _, place in SECTION_PLACES.read(doc)}
    by_pair = defaultdict(list)
    for belief in beliefs:
        site, candidate, chances = belief
        if candidate.is_writer and ends(site.span) in datelines:
            belief = belief._replace(chances=dict.fromkeys(chances, 0.0) | {PRESENCE: 1.0})
        elif chances[ABSENCE] > 0.5 or candidate.stated == ABSENCE:
            yield Finding(site, candidate, ABSENCE)
            continue
        elif candidate.stated and chances[candidate.stated] < _STATED:
            rest = {label: chance * (1 - _STATED) for label, chance in chances.items()}
            belief = belief._replace(chances=rest | {candidate.stated: _STATED})
        by_pair[candidate.person, site.place].append(belief)
    for own in by_pair.values():
        best = max(own, key=lambda belief: belief.shown)
        threshold = thresholds.of(best)
        if max(belief.there for belief in own) >= threshold:
            for belief in own:
                if belief is best or belief.shown >= max(threshold, 0.5):
                    role = max(_ROLES, key=belief.chances.__getitem__)
                    yield Finding(belief.site, belief.candidate, role)
