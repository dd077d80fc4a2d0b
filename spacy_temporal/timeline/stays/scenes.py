"""The stretches of a Doc, each about as long as a labelled passage, that are judged one by one."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc

from ...annotations.people import Person
from ...annotations.places import Place, get_places
from ...annotations.storage import HYPOTHETICAL, SCHEDULED
from . import bystanders
from .candidates import Candidate, Company
from .namesakes import people_and_places
from .nesting import Nesting
from .sites import ROLES, Site, find_sites
from .statements import places_a_source

# A scene ends at the first heading after the former, and at any rate by the latter.
_USUAL_TOKENS, _MAX_TOKENS = 1000, 1600
_MAX_SITES = 128


class Signs(NamedTuple):
    """What the grammar alone says of someone and a mention of a place."""

    is_stated: bool  # By a plain clause, or by their own dateline.
    is_gainsaid: bool  # A plain clause has them absent, or only bound there.
    takes_part: bool
    is_at_hand: bool
    is_by_group: bool
    is_unreal: bool
    is_news: bool
    is_a_source: bool
    is_in_heading: bool
    is_with_the_writer: bool


class Pair(NamedTuple):
    site: Site
    candidate: Candidate
    signs: Signs

    @property
    def question(self) -> tuple[Person, Place]:
        """All of a scene's pairs that ask whether one person was at one place share this."""
        return self.candidate.person, self.site.place


Scene = list[Pair]  # Site by site, and never empty.


def _pairs(site: Site, candidates: list[Candidate]) -> Iterator[Pair]:
    shared = (
        site.status in (SCHEDULED, HYPOTHETICAL),
        bystanders.is_news(site),
        places_a_source(site),
        site.heading is not None,
        bystanders.is_with_the_writer(site),
    )
    for each in candidates:
        signs = Signs(
            each.stated in ROLES or (each.is_writer and site.is_dateline),
            each.stated not in (None, *ROLES),
            bool(each.beside) and bystanders.takes_part(each, site),
            each.is_at_hand,
            each.through is not each.own,
            *shared,
        )
        yield Pair(site, each, signs)


def _cut(sites: Iterable[Site]) -> Iterator[list[Site]]:
    run: list[Site] = []
    for site in sites:
        length = site.span.start - run[0].span.start if run else 0
        is_fresh = run and site.heading is not None and site.heading != run[-1].heading
        if length > (_USUAL_TOKENS if is_fresh else _MAX_TOKENS) or len(run) == _MAX_SITES:
            yield run
            run = []
        run.append(site)
    yield run


class Survey:
    """One Doc's mentions of places, and who might be at each."""

    def __init__(self, doc: Doc) -> None:
        people, places = people_and_places(doc)
        self.sites = list(find_sites(doc, places)) if people and places else []
        self.doc, self.people = doc, people

    @cached_property
    def nesting(self) -> Nesting:
        return Nesting(get_places(self.doc))

    def scenes(self) -> Iterator[Scene]:
        if not self.sites:
            return
        company = Company(self.doc, self.people, self.sites)
        for run in _cut(self.sites):
            if scene := [p for site in run for p in _pairs(site, company.candidates(site))]:
                yield scene
