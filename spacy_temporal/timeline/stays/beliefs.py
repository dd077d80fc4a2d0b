"""From the head's beliefs about pairs, to the mentions that are taken to show someone somewhere."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

from ...annotations.people import Person
from ...annotations.places import Place
from ...errors import TemporalError
from ...grammar.lexicon import PLACE, is_a
from . import bystanders
from .candidates import Candidate
from .scenes import Signs
from .sites import ABSENCE, PRESENCE, ROLES, Site, is_proper
from .statements import BOUND

# With no name, each of these is a part of a house, or some place that the text names elsewhere.
_VAGUE = set(
    "balcony bed bedside door gallery gate house kitchen parlor parlour roof room stairs window "
    "capital city country destination here land place quarters spot there town village".split()
)
_IN_LIST, _LIKELY, _SURE = 0.25, 0.5, 0.8
_MOSTLY = 0.8
_IN_CLAUSE = 0.7  # The share of `min_score` that will do, if the place's own clause names someone.
_UNTOLD = 1.25  # The same, for a plan or a phrase with no verb.
_STATED = 0.2  # The least score, where a plain clause states the stay.


class Belief(NamedTuple):
    site: Site
    candidate: Candidate
    signs: Signs
    chances: dict[str, float]  # What the readers take this mention to show.
    verdict: float  # The chance that the person is at the place, by the whole scene.

    @property
    def shown(self) -> float:
        return sum(self.chances.get(role, 0.0) for role in ROLES)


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


def _is_named(place: Place) -> bool:
    """A capital alone makes no name of "the Lake" or "the Cathedral"."""
    names = (each for each in place.mentions if is_proper(each))
    return any(place.geo or len(each) > 1 or not is_a(each[0], PLACE) for each in names)


def _is_vague(place: Place) -> bool:
    return place.name.split()[-1].lower() in _VAGUE and not _is_named(place)


def _with_grammar(belief: Belief) -> Belief | None:
    """A dateline or a plain statement settles the matter, whatever the head says."""
    site, candidate, signs, _, _ = belief
    if candidate.is_writer and site.is_dateline:
        return belief._replace(chances={PRESENCE: 1.0})
    if candidate.stated:
        return belief._replace(chances={candidate.stated: 1.0})
    if signs.is_a_source:
        return belief if site.governor in (candidate.own or ()) else None
    return belief if candidate.is_at_hand or not site.is_dateline else None


def _without_bystanders(beliefs: list[Belief]) -> list[Belief]:
    """At one site, leave out those whom the head would send along with someone else."""
    site = beliefs[0].site
    writer = next((each.candidate for each in beliefs if each.candidate.is_writer), None)
    if writer and bystanders.is_in_signature(site, writer):
        return []
    has_traveller = any(
        (each.shown >= _SURE or each.signs.is_stated) and each.signs.takes_part for each in beliefs
    )
    return [
        each
        for each in filter(None, map(_with_grammar, beliefs))
        if not bystanders.is_wrongly_included(each.candidate, site)
        and (
            each.candidate.stated
            or not bystanders.is_bystander(each.candidate, site, has_traveller)
        )
    ]


def _least_score(beliefs: list[Belief], thresholds: Thresholds) -> float:
    """Return what the head must give someone whom no plain clause puts at a named place."""
    site, candidate, signs, _, _ = max(beliefs, key=lambda belief: belief.shown)
    least = thresholds.main if candidate.is_main else thresholds.minor
    if candidate.is_main and any(each.signs.takes_part for each in beliefs):
        least *= _IN_CLAUSE
    if signs.is_unreal or not site.verb:
        least *= _UNTOLD
    return least


def _is_there(beliefs: list[Belief], thresholds: Thresholds) -> bool:
    """Say whether one person is at one place, by all its mentions in a scene."""
    site, candidate = beliefs[0][:2]
    if any(each.candidate.is_writer and each.site.is_dateline for each in beliefs):
        return True
    is_stated = any(each.signs.is_stated for each in beliefs)
    # The head alone would fill a diary with "a hill" and "the river".
    if not (_is_named(site.place) or (is_stated and candidate.is_main)):
        return False
    least = min(_STATED, thresholds.main) if is_stated else _least_score(beliefs, thresholds)
    return max(each.verdict for each in beliefs) >= least


def _decide(beliefs: list[Belief], thresholds: Thresholds) -> Iterator[Finding]:
    possible = [each for each in beliefs if not each.signs.is_gainsaid]
    is_there = bool(possible) and _is_there(possible, thresholds)
    best = max(possible, key=lambda belief: belief.shown, default=None)
    for belief in beliefs:
        site, candidate, _, chances, _ = belief
        if other := next((r for r in (ABSENCE, BOUND) if chances.get(r, 0) > _LIKELY), None):
            yield Finding(site, candidate, other)
        elif is_there and (belief is best or belief.shown >= _LIKELY):
            role = max(ROLES, key=lambda each: chances.get(each, 0.0))
            yield Finding(site, candidate, role, belief.shown >= _LIKELY)


def _with_lists(beliefs: list[Belief]) -> Iterator[Belief]:
    """Whoever was at one place of a list was likely at the rest, so each nears the surest."""
    best: dict[tuple[Person, int], float] = defaultdict(float)
    for each in beliefs:
        if each.shown >= _IN_LIST:  # Otherwise its verdict comes from another mention.
            key = each.candidate.person, each.site.head.i
            best[key] = max(best[key], each.verdict)
    for each in beliefs:
        surest = best[each.candidate.person, each.site.head.i]
        yield each._replace(verdict=max(each.verdict, (each.verdict + 2 * surest) / 3))


class Decider:
    """Decides the scenes of one Doc."""

    def __init__(self, thresholds: Thresholds) -> None:
        self._thresholds, self._is_left_out = thresholds, cache(_is_only_its_members)

    def decide(self, beliefs: list[Belief]) -> Iterator[Finding]:
        """Yield each absence and setting out, and the mentions that show someone at a place."""
        by_question = defaultdict(list)
        for _, at_site in groupby(_with_lists(beliefs), key=lambda belief: id(belief.site)):
            for belief in _without_bystanders(list(at_site)):
                by_question[belief.candidate.person, belief.site.place].append(belief)
        for (person, place), own in by_question.items():
            if not (self._is_left_out(person) or _is_vague(place)):
                yield from _decide(own, self._thresholds)
