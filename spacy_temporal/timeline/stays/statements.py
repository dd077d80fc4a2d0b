"""The plainest ways to say that someone is, or is not, at a place."""

from spacy.tokens import Token

from ...annotations.storage import HAPPENED, NEGATED
from ...grammar.clauses import lemma
from .sites import ABSENCE, ARRIVAL, DEPARTURE, PRESENCE, Site

_AT = ("in", "at", "advmod")  # The last is "there".
_TRAVELLING = (
    "come cycle drive emigrate flee fly go journey march move relocate retire return ride sail "
    "travel walk"
)
# A verb, and its link to the place, with what the two show of the verb's subject.
_SHOWN = {
    (verb, link): role
    for verbs, links, role in [
        ("reach enter visit", ["dobj"], ARRIVAL),
        ("arrive land settle", _AT, ARRIVAL),
        (_TRAVELLING, ["to", "into", "advmod"], ARRIVAL),
        ("be bear die live lodge remain reside sleep stay stop study teach work", _AT, PRESENCE),
        ("leave quit depart flee", ["dobj"], DEPARTURE),
        (f"{_TRAVELLING} depart", ["from"], DEPARTURE),
    ]
    for verb in verbs.split()
    for link in links
}
# "Did not work in Leeds" and "did not leave Leeds" deny nothing of being there.
_DENIABLE = {"be", "come", "go", "travel", "visit", "enter", "reach", "arrive"}
_BEING_THERE = ("present", "foot")  # "was not present at", "never set foot in"


def _is_passive(verb: Token) -> bool:
    return any(child.dep_ in ("auxpass", "nsubjpass") for child in verb.children)


def stated_role(site: Site) -> str | None:
    """Return what the clause states of its subject and the place, if it is of a plain kind."""
    if (verb := site.verb) is None:
        return None
    word, link = lemma(verb), site.link
    if site.governor.lower_ in _BEING_THERE or (word, link) == ("be", "to"):
        word, link = "be", "in"
    elif site.governor != verb or _is_passive(verb) != (word == "bear"):
        return None
    role = _SHOWN.get((word, link))
    if site.status == NEGATED and role in (ARRIVAL, PRESENCE) and word in _DENIABLE:
        return ABSENCE
    return role if site.status == HAPPENED else None
