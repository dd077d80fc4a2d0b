"""Clauses and their tense. With no parse, every answer is the neutral one."""

from spacy.tokens import Token

from ..annotations.memo import once_a_token

PAST, PRESENT, FUTURE = -1, 0, 1

WILL = {"will", "shall", "'ll", "\u2019ll", "wo"}
# What follows these with "to" or "for" is still to come.
ARRANGED = set(
    "due go set schedule slate plan expect book arrange poised about bound postpone reschedule "
    "delay adjourn fix".split()
)
_INTENDED = set(
    "aim agree forecast hope intend likely need pledge predict prepare promise propose vow "
    "want".split()
)
# Whoever does these does so before what they have in view.
_LOOKING_AHEAD = {"anticipate", "expect", "foresee", "plan", "project"} | _INTENDED
_ASIDES = {"relcl", "acl", "appos", "parataxis"}


def is_verb(token: Token) -> bool:
    return token.pos_ in ("VERB", "AUX") and token.dep_ not in ("aux", "auxpass", "amod", "prep")


def lemma(token: Token) -> str:
    return (token.lemma_ or token.text).lower()


def governing_verb(token: Token) -> Token | None:
    return token if is_verb(token) else next(filter(is_verb, token.ancestors), None)


@once_a_token
def has_subject(verb: Token) -> bool:
    return any(child.dep_.startswith(("nsubj", "csubj", "expl")) for child in verb.children)


def shares_auxiliaries(verb: Token) -> bool:
    """Say whether this is "drive" in "will pack and drive"."""
    if verb.dep_ != "conj" or has_subject(verb):
        return False
    has_own = any(child.dep_ in ("aux", "auxpass") for child in verb.children)
    return not has_own and (verb.tag_ == verb.head.tag_ or verb.tag_ == "VB")


@once_a_token
def _auxiliaries(verb: Token) -> list[int]:
    while shares_auxiliaries(verb):
        verb = verb.head
    if not (verb.n_lefts or verb.n_rights):  # Many times quicker than `children`.
        return []
    return [child.i for child in verb.children if child.dep_ in ("aux", "auxpass")]


def auxiliaries(verb: Token) -> list[Token]:
    return [verb.doc[i] for i in _auxiliaries(verb)]


def is_infinitive(verb: Token) -> bool:
    return any(each.lower_ == "to" for each in auxiliaries(verb))


@once_a_token
def is_past_perfect(verb: Token) -> bool:
    return any(each.lower_ == "had" for each in auxiliaries(verb))


def _own_tense(verb: Token) -> int | None:
    """Return the tense, or None for a form that takes it from the clause above."""
    helpers = auxiliaries(verb)
    words = {each.lower_ for each in helpers}
    if "to" in words:
        is_ahead = verb.head.lower_ in ("is", "are", "was", "were") or (
            lemma(verb.head) in ARRANGED | _INTENDED and verb.head.lower_ != "went"
        )
        return FUTURE if is_ahead else None
    if words & WILL:
        return FUTURE
    if words & {"have", "has", "had", "'ve", "was", "were", "did"}:
        return PAST
    if any(each.tag_ == "MD" for each in helpers):
        return PRESENT if "could" in words else FUTURE
    if helpers or verb.tag_ in ("VBZ", "VBP"):
        return PRESENT
    return PAST if verb.tag_ in ("VBD", "VBN") else None


@once_a_token
def tense(token: Token) -> int:
    """Return PAST, PRESENT or FUTURE for the clause that holds the token."""
    verbs = (each for each in (token, *token.ancestors) if is_verb(each))
    return next((found for found in map(_own_tense, verbs) if found is not None), PRESENT)


def is_still_ahead(token: Token) -> bool:
    """Say whether a future clause looks ahead from now, and not from some earlier day."""
    for verb in filter(is_verb, (token, *token.ancestors)):
        first = (auxiliaries(verb) or [verb])[0]
        if first.tag_ in ("VBD", "VBZ", "VBP", "MD"):
            return first.tag_ != "VBD" and first.lower_ != "would"
    return False


def looks_ahead(verb: Token) -> bool:
    """Say whether someone expects, intends or promises something, and does so by now."""
    is_active = is_verb(verb) and any(child.dep_ == "nsubj" for child in verb.children)
    return is_active and lemma(verb) in _LOOKING_AHEAD and tense(verb) != FUTURE


@once_a_token
def is_aside(token: Token) -> bool:
    """Say whether the token is in background, such as a relative clause or a bracket."""
    for each in (token, *token.ancestors):
        is_participle = each.dep_ == "advcl" and each.tag_ == "VBN" and not auxiliaries(each)
        if is_participle or (each.dep_ in _ASIDES and is_verb(each)):
            return True
    before = [each.text for each in token.doc[max(0, token.i - 12) : token.i]]
    return before.count("(") > before.count(")")
