"""The verbs above an event without which its row would be no statement, or a false one."""

from spacy.tokens import Token

from ...annotations.storage import HAPPENED
from ...grammar.clauses import auxiliaries, has_subject, is_verb, lemma, shares_auxiliaries
from ...grammar.status import status_of
from .cutting import Words, is_stop
from .words import DOUBTING, FALSELY, FINITE

_MAX_STEPS = 5
_REACH = 40


def is_finite(verb: Token) -> bool:
    first = (auxiliaries(verb) or [verb])[0]
    return first.tag_ in FINITE or (verb.tag_ == "VBN" and first == verb and has_subject(verb))


def withholds(governor: Token) -> bool:
    """Say whether a clause under this word is doubted, denied or unsaid."""
    is_false = any(child.lower_ in FALSELY for child in governor.children)
    is_unsaid = is_verb(governor) and status_of(governor) != HAPPENED
    return lemma(governor) in DOUBTING or is_false or is_unsaid


def _is_marked(verb: Token) -> bool:
    return any(child.lower_ in ("that", "to") for child in verb.lefts if child.dep_ != "nsubj")


def _governor(verb: Token) -> Token | None:
    own = verb
    while own.dep_ == "conj" and is_verb(own.head) and (shares_auxiliaries(own) or _is_marked(own)):
        own = own.head
    above = next((each for each in own.ancestors if is_verb(each)), None)
    if above is None or not 0 < verb.i - above.i <= _REACH or own.dep_ == "conj":
        return None
    if any(map(is_stop, verb.doc[above.i : own.i])):
        return None
    if is_finite(own):
        is_content = own.dep_ in ("ccomp", "acl", "pcomp")
        is_doubted = any(lemma(w) in DOUBTING for w in (own.head, *above.rights) if w.i < own.i)
        return above if is_content and (is_doubted or withholds(above)) else None
    is_participle = own.tag_ in ("VBG", "VBN") and not any(w.tag_ == "TO" for w in own.lefts)
    if is_participle and own.dep_ not in ("xcomp", "ccomp") and status_of(verb) == HAPPENED:
        return None
    return above


def path_up(verb: Token) -> Words:
    """Return the verb and its governors: "sail" and "refused", for "refused to sail"."""
    path = [verb]
    while len(path) < _MAX_STEPS and (above := _governor(path[-1])) is not None:
        path.append(above)
    return path
