"""The plainest ways to say that someone is, is not, or is not yet at a place."""

from spacy.tokens import Token

from ...annotations.storage import HAPPENED, HYPOTHETICAL, NEGATED, SCHEDULED
from ...grammar.clauses import auxiliaries, lemma
from .sites import ABSENCE, ARRIVAL, DEPARTURE, NONE, PRESENCE, Site

BOUND = "bound"  # Setting out for a place, which is no arrival until the text says so.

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
        ("arrive bear land settle", _AT, ARRIVAL),
        (_TRAVELLING, ["to", "into", "advmod"], ARRIVAL),
        ("be live lodge remain reside sleep stay stop study teach work", _AT, PRESENCE),
        ("marry", ["in", "at"], PRESENCE),
        ("leave quit depart flee", ["dobj"], DEPARTURE),
        (f"{_TRAVELLING} depart", ["from"], DEPARTURE),
        ("die", _AT, DEPARTURE),
        (f"{_TRAVELLING} depart embark head leave set start", ["for", "toward", "towards"], BOUND),
        ("cable phone telegraph telephone write", ["to"], NONE),
        ("gaze glance look point stare", ["at", "toward", "towards"], NONE),
        ("dream hear read speak talk think write", ["about", "of"], NONE),
    ]
    for verb in verbs.split()
    for link in links
}
# "Did not work in Leeds" and "never returned to Leeds" do not deny having been there.
_DENIABLE = {"be", "come", "go", "travel", "visit", "enter", "reach", "arrive"}
_SENDING = set("banish bring deport exile post rush send take transfer".split())
_AHEAD = {"tomorrow", "to-morrow", "morrow", "next"}
_BEING_THERE = ("present", "foot")  # "was not present at", "never set foot in"

REPORTING = set("allege announce claim confirm report say state tell testify write".split())


def places_a_source(site: Site) -> bool:
    """Say whether this is where a report comes from: "according to the embassy in Lima"."""
    source = site.governor
    if source.dep_ == "pobj":
        return source.head.head.lower_ == "according"
    return source.dep_ == "nsubj" and lemma(source.head) in REPORTING


def _is_passive(verb: Token) -> bool:
    return any(child.dep_ in ("auxpass", "nsubjpass") for child in verb.children)


def _is_yet_to_come(verb: Token) -> bool:
    """The present tense also tells of plans: "I am going to Pisa", "we ride to Pisa tomorrow"."""
    helpers = [each.tag_ for each in auxiliaries(verb)]
    if verb.tag_ == "VBG" or "VBG" in helpers:
        return helpers[:1] in (["VBP"], ["VBZ"]) and "VBN" not in helpers
    return verb.tag_ in ("VBP", "VBZ") and any(each.lower_ in _AHEAD for each in verb.subtree)


def stated_role(site: Site) -> str | None:
    """Return what the clause states of its subject and the place, if it is of a plain kind.

    That is NONE for a move that is only planned or not made, and for a place that is far off.
    """
    if site.link == "about" and site.governor.pos_ == "NOUN":
        return NONE
    if (verb := site.verb) is None:
        return None
    word, link = lemma(verb), site.link
    if site.governor.lower_ in _BEING_THERE or (word, link, site.governor) == ("be", "to", verb):
        word, link = "be", "in"
    elif site.governor != verb:
        return None
    elif word != "bear" and _is_passive(verb):
        is_sent = word in _SENDING and link == "to" and site.status == HAPPENED
        return ARRIVAL if is_sent and not _is_yet_to_come(verb) else None
    role = _SHOWN.get((word, link)) if word != "bear" or verb.lower_ == "born" else None
    is_alleged = verb.tag_ == "VBD" and verb.dep_ == "ccomp" and lemma(verb.head) == "allege"
    if site.status == HAPPENED or (site.status == HYPOTHETICAL and is_alleged):
        if role == BOUND and site.is_told_of:
            return None
        return NONE if role == ARRIVAL and _is_yet_to_come(verb) else role
    if role in (None, DEPARTURE):
        return None  # Whoever has not left, or will leave, may well be there.
    if site.status == NEGATED:
        if any(each.tag_ == "MD" for each in auxiliaries(verb)) and word == "be":
            return None  # "Cannot have been long at Eton"
        return ABSENCE if word in _DENIABLE and role != BOUND else NONE
    return NONE if role != PRESENCE or site.status == SCHEDULED else None
