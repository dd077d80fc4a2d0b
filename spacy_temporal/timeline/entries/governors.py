"""The verbs above an event without which its row would be no statement, or a false one."""

from spacy.tokens import Token

from ...annotations.storage import HAPPENED
from ...grammar.clauses import (
    PAST,
    auxiliaries,
    has_subject,
    is_verb,
    lemma,
    shares_auxiliaries,
    tense,
)
from ...grammar.status import status_of
from .cutting import Words, is_stop
from .words import DOUBTING, FALSELY, FINITE, SAYING, UNFOUNDED

_MAX_STEPS = 5
_REACH = 40
_FALSE = FALSELY | UNFOUNDED
_QUANTIFIERS = ("all", "any", "each", "every", "no")
_UNREAL = {"if", "instead", "never", "not", "than", "unless", "without"}
_SEQUENCED = {("pcomp", word) for word in ("after", "before", "on", "since", "upon", "while")}


def is_finite(verb: Token) -> bool:
    first = (auxiliaries(verb) or [verb])[0]
    return first.tag_ in FINITE or (verb.tag_ == "VBN" and first == verb and has_subject(verb))


def withholds(governor: Token) -> bool:
    """Say whether a clause under this word is doubted, denied or unsaid."""
    is_false = any(lemma(child) in _FALSE for child in governor.children)
    is_unsaid = is_verb(governor) and status_of(governor) != HAPPENED
    helpers = [each.lower_ for each in governor.lefts if each.dep_ in ("nsubj", "aux", "neg")]
    if lemma(governor) in SAYING and helpers in (["i", "must"], ["i", "should"], ["i", "may"]):
        return False
    return lemma(governor) in DOUBTING or is_false or is_unsaid


def _is_marked(verb: Token) -> bool:
    return any(child.lower_ in ("that", "to") for child in verb.lefts if child.dep_ != "nsubj")


def _is_set_off(verb: Token) -> bool:
    before = [word for word in verb.doc[max(0, verb.i - 3) : verb.i] if word.pos_ != "ADV"]
    is_apart = bool(before) and (before[-1].text == "," or is_stop(before[-1]))
    return is_apart and verb.dep_ in ("conj", "dep", "xcomp")


def is_past_participle(verb: Token) -> bool:
    """Say whether this is "leaving" in "he sailed, leaving her": it can be told in the past."""
    own = verb
    while own.dep_ == "conj" and own.head.tag_ == own.tag_:
        own = own.head
    helpers = [each.lower_ for each in auxiliaries(verb)]
    if verb.tag_ not in ("VBG", "VBN") or helpers[:1] not in ([], ["having"], ["being"]):
        return False
    before = {each.lower_ for each in verb.doc[max(0, own.i - 3) : verb.i]}
    if before & _UNREAL or status_of(verb) != HAPPENED:
        return False
    if own.dep_ == "acl":  # Not "a chance of the pope being elected".
        has_governor = any(map(is_verb, own.ancestors))
        is_free = verb.tag_ == "VBN" or own.head.dep_ != "pobj"
        is_free = is_free and not any(w.lower_ in _QUANTIFIERS for w in own.head.lefts)
        is_free = (
            is_free and not helpers and (has_governor or any(c.dep_ == "agent" for c in own.rights))
        )
    else:
        is_free = own.dep_ == "advcl" or (own.dep_, own.head.lower_) in _SEQUENCED
        is_free = is_free or (verb.tag_ == "VBG" and _is_set_off(own))
    is_over = helpers == ["having"] or (verb.tag_ == "VBN" and not helpers)
    return is_free and (is_over or tense(own.head) == PAST)


def _is_called_false(verb: Token, above: Token) -> bool:
    is_content = verb.dep_ in ("acl", "ccomp", "csubj", "relcl")
    return is_content and any(lemma(child) in UNFOUNDED for child in above.children)


def _governor(verb: Token) -> Token | None:
    own = verb
    while own.dep_ == "conj" and is_verb(own.head) and (shares_auxiliaries(own) or _is_marked(own)):
        own = own.head
    above = next((each for each in own.ancestors if is_verb(each)), None)
    if above is not None and 0 < above.i - verb.i <= _REACH and _is_called_false(own, above):
        return above
    if above is None or not 0 < verb.i - above.i <= _REACH or own.dep_ == "conj":
        return None
    if any(map(is_stop, verb.doc[above.i : own.i])):
        return None
    if is_finite(own):
        is_content = own.dep_ in ("ccomp", "acl", "pcomp") and own.head.lower_ != "fact"
        is_doubted = any(lemma(w) in DOUBTING for w in (own.head, *above.rights) if w.i < own.i)
        return above if is_content and (is_doubted or withholds(above)) else None
    return None if is_past_participle(verb) else above


def path_up(verb: Token) -> Words:
    """Return the verb and its governors: "sail" and "refused", for "refused to sail"."""
    path = [verb]
    while len(path) < _MAX_STEPS and (above := _governor(path[-1])) is not None:
        path.append(above)
    return path
