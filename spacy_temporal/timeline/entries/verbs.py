"""A row's verb, with the words that say whether it happened."""

from spacy.tokens import Span, Token

from ...annotations.storage import HAPPENED
from ...grammar.clauses import auxiliaries, has_subject, lemma, shares_auxiliaries
from ...grammar.status import is_denied, status_of
from .context import Context
from .cutting import Words
from .governors import is_past_participle
from .words import COMPLETE, CONDITIONS, FALSELY, HEDGES, LINKERS, MOVES

_QUALIFIERS, _OPENERS = HEDGES | FALSELY, CONDITIONS | HEDGES
_SELF_MOVING = ("appear", "begin", "commence", "die", "end")


def _shared_passive(verb: Token, context: Context) -> Words:
    """Return "was" for the last verb of "was held, fined and released", however it is tagged."""
    first = verb
    while first.dep_ == "conj" and not has_subject(first):
        first = first.head
    roles = context.roles.get(verb.i, ())
    before = {role.label_ for role in roles if role.end <= verb.i}
    is_undergone = "ARG1" in before and "ARG0" not in before
    if not is_undergone or lemma(verb) in MOVES | COMPLETE or verb.tag_ not in ("VBD", "VBN"):
        return []
    return auxiliaries(first) if any(w.dep_ == "auxpass" for w in first.lefts) else []


def verb_group(verb: Token, subject: Span | None, context: Context) -> Words:
    """Return the verb after its auxiliaries, negation and adverbs, shared ones included."""
    group = {verb, *(w for w in auxiliaries(verb) if w.tag_ != "MD" or verb.tag_ != "VBD")}
    for word in reversed(verb.doc[max(0, verb.i - 5) : verb.i]):
        is_hyphenated = word.text == "-" or word.nbor().text == "-"
        if word.pos_ not in ("AUX", "ADV", "SPACE") and word.dep_ != "neg" and not is_hyphenated:
            break
        if word.pos_ != "AUX" and word.head not in (verb, *verb.lefts) and not is_hyphenated:
            break
        group.add(word)
    group.update(w for w in verb.lefts if w.dep_ == "neg" or w.lower_ in _QUALIFIERS)
    if not any(word.pos_ == "AUX" for word in group):
        group.update(_shared_passive(verb, context))
    first = verb
    while shares_auxiliaries(first):
        first = first.head
    if first != verb and is_denied(verb):
        group.update(w for w in first.lefts if w.dep_ == "neg")
    idle = {w for w in group if w.is_space or w.lower_ in LINKERS or w.lower_ in ("a.m.", "p.m.")}
    kept = group - idle | {verb}
    start = (
        subject.end
        if subject is not None and subject.end <= min(auxiliaries(verb) or [verb]).i
        else 0
    )
    return sorted(w for w in kept if w.i >= start and (w.tag_ != "WRB" or w == verb))


def opening(verb: Token, group: Words) -> Words:
    found = (w for w in verb.lefts if w.dep_ in ("mark", "advmod", "neg", "cc", "preconj"))
    return [w for w in found if w.lower_ in _OPENERS and w not in group]


def participle(verb: Token, subject: Span, group: Words, context: Context) -> Token | None:
    """Return the word of the group that must go into the past tense to make it a statement."""
    roles = context.roles.get(verb.i, ())
    has_by = any(role.label_ == "ARG0" and role[0].lower_ == "by" for role in roles)
    if has_by and verb.tag_ != "VBG" and not any(word.pos_ == "AUX" for word in group):
        return verb if status_of(verb) == HAPPENED else None
    if not is_past_participle(verb):
        return None
    first = next(word for word in group if word.pos_ == "AUX" or word == verb)
    if first.tag_ == "VBG":  # Not "the lunch", in "while mending it, the lunch was eaten".
        is_able = subject.root.i in context.people or subject.root.pos_ in ("PRON", "PROPN")
        return first if is_able or subject.end <= verb.i else None
    is_agent = any(role.label_ == "ARG0" and role.start == subject.start for role in roles)
    return None if is_agent or first != verb or lemma(verb) in (*MOVES, *_SELF_MOVING) else verb
