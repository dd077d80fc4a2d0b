"""Whom a mention of a place cannot show there, because its words are about something else."""

import math
from itertools import takewhile

from ...grammar import clauses
from .candidates import Candidate
from .sites import VITAL, Site, climb
from .statements import REPORTING
from .ties import Mention, is_subject

_POINTING_HOME = {"here", "hither", "this"}
_THIRD_PERSON = {"they", "them", "their", "his", "her"}
_FIRST_PERSON = {"we", "us", "our", "ourselves"}
_PAIR, _FAMILY = 2, 4
_NAMED_TOKENS, _UNNAMED_TOKENS = 120, 30  # How far from their own mention members go along.
_MOVING = {"to", "into", "from", "for"}
_FIGHTING = set(
    "assault attack battle besiege blockade bombard bombardment capture defeat engagement evacuate "
    "evacuation fall fight retake shell siege surrender victory".split()
)
_SIGNATURE_WORDS = 40
_FINITE = ("VBD", "VBP", "VBZ", "MD")


def is_news(site: Site) -> bool:
    """Say whether this tells what befell a place: "Lille has fallen", "the siege of Metz"."""
    word = clauses.lemma(site.governor)
    return (
        site.link.startswith("nsubj") or word in _FIGHTING or (word, site.link) == ("take", "dobj")
    )


def _is_in_clause(mention: Mention, site: Site) -> bool:
    """A possessor is if it owns a word above the place: "his visit to Cork", not "his son left"."""
    if is_subject(mention, site):
        return True
    if mention.head.dep_ == "poss":
        return mention.head.head in site.line
    return next(filter(clauses.is_verb, climb(mention.head)[1:]), None) == site.verb


def _is_a_side(mention: Mention, site: Site) -> bool:
    """In "our victory at Sedan" and "we have taken Metz", the group is a whole side in a war."""
    is_told = site.verb is not None and site.verb.tag_ == "VBD" and is_subject(mention, site)
    return mention.head.lower_ in ("we", "our") and not is_told and is_news(site)


def takes_part(candidate: Candidate, site: Site) -> bool:
    """Say whether the place's own clause names the person, or a group that they are in.

    Whoever is glad of a victory somewhere, or hears of it, takes no part in it.
    """
    event = site.governor
    if event.dep_ == "pobj" and event.head.lower_ in ("of", "about") and is_news(site):
        return any(
            each.head.head == event and not _is_a_side(each, site) for each in candidate.beside
        )
    return any(_is_in_clause(m, site) and not _is_a_side(m, site) for m in candidate.beside)


def is_with_the_writer(site: Site) -> bool:
    return site.span[0].lower_ in _POINTING_HOME


def _has_parted(candidate: Candidate, site: Site) -> bool:
    """ "The guides", or one of many, are not taken along once the text says no more of them."""
    if candidate.through is candidate.own or candidate.is_writer:
        return False
    group, own = candidate.mentions[0], candidate.own
    gap = abs(own.start - site.span.start) if own else math.inf
    if not candidate.is_main:
        return gap > _UNNAMED_TOKENS
    if group.word in _FIRST_PERSON:
        return own is None and len(group.person.members) > _FAMILY
    return gap > _NAMED_TOKENS and len(group.person.members) > _PAIR


def is_wrongly_included(candidate: Candidate, site: Site) -> bool:
    """A writer is never one of "them" or of "his men", whoever `people` has put in that group."""
    through = candidate.through
    if _has_parted(candidate, site):
        return True
    if not candidate.is_writer or through is None or through == candidate.own:
        return False
    return through[0].lower_ in _THIRD_PERSON and not (site.heading or is_with_the_writer(site))


def is_only_an_owner(candidate: Candidate, site: Site) -> bool:
    """In "his niece settled in Duluth", he is named only to say whose niece."""
    owning = (m.head.dep_ == "poss" and m.head.head == site.subject for m in candidate.beside)
    return bool(candidate.beside) and all(owning)


def _only_tells_of_it(candidate: Candidate, site: Site) -> bool:
    """In "Ann claims that Tom visited Cork", Ann is named only as the source."""
    tellers = {word.head.i for word in site.line if word.dep_ == "ccomp"}
    return bool(candidate.beside) and all(
        each.is_a_subject
        and each.governor.i in tellers
        and clauses.lemma(each.governor) in REPORTING
        for each in candidate.beside
    )


def is_bystander(candidate: Candidate, site: Site, has_traveller: bool) -> bool:
    """`has_traveller` says whether the clause surely puts someone whom it names at the place."""
    if site.link == "for" and site.governor == site.verb and not site.is_told_of:
        return True  # "Three teams passed us for Oregon"
    if site.is_in_a_life:
        return all(each.head.i > site.span.start for each in candidate.mentions)
    if site.heading or takes_part(candidate, site):
        return False
    if candidate.is_writer and is_with_the_writer(site):
        return False
    if candidate.is_writer and not candidate.mentions and site.verb and not site.is_subjectless:
        return True  # A biographer, who does not come into the story.
    is_a_move = site.governor == site.verb and site.link in _MOVING
    is_outside = not candidate.beside or is_only_an_owner(candidate, site)
    if _only_tells_of_it(candidate, site) and not (candidate.is_writer or is_with_the_writer(site)):
        return True
    is_vital = site.governor.lower_ in VITAL  # Whoever else is named need not have been there.
    return (
        is_news(site)
        or (is_vital and candidate.is_at_hand)
        or (has_traveller and (is_a_move or is_outside))
    )


def is_in_signature(site: Site, writer: Candidate) -> bool:
    """Say whether the place is on a line under the writer's name, with no verb and no date."""
    doc, at, names = site.span.doc, site.span.start, writer.person.name.split()
    breaks = [each.i for each in doc[max(0, at - _SIGNATURE_WORDS) : at] if "\n" in each.text]
    signed = [i + 1 for i in breaks[:-1] if doc[i + 1].is_title and doc[i + 1].text in names]
    if site.heading or site.is_dateline or not signed:
        return False
    rest = takewhile(lambda each: "\n" not in each.text, doc[at : at + _SIGNATURE_WORDS])
    return not any(
        (each.is_lower and each.tag_ in _FINITE) or (each.is_alpha and each.ent_type_ == "DATE")
        for each in (*doc[signed[-1] : at], *rest)
    )
