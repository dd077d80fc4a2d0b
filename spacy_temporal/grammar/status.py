"""Whether a text presents an event as fact."""

from spacy.tokens import Token

from ..annotations.memo import once_a_token
from ..annotations.storage import HAPPENED, HYPOTHETICAL, NEGATED, SCHEDULED
from . import clauses
from .clauses import auxiliaries, is_verb, lemma

_NOTHING = {"no", "nobody", "none", "neither", "nothing", "nowhere"}
# A word of each list gives its status to what it governs.
_GOVERNORS = {
    NEGATED: set(
        "avert avoid bar cancel decline fail forget neglect omit prevent refrain refuse scrap "
        "unable unwilling without instead thwart foil".split()
    ),
    SCHEDULED: clauses.ARRANGED | {"agree", "intend", "prepare", "promise", "pledge", "vow"},
    HYPOTHETICAL: set(
        "accuse allege anticipate consider contemplate demand deny doubt dream envisage fear hope "
        "imagine predict pretend propose recommend request risk seek suggest suppose suspect "
        "threaten urge want wish wonder".split()
    ),
}
_BELIEFS = {"believe", "think", "expect", "assume", "possible", "likely", "unlikely", "unclear"}
# If these happened, so did their complement: "managed to escape".
_IMPLYING = set(
    "able appear begin cause cease choose come compel continue dare discover end find finish "
    "first force get happen hear help keep last lead let live make manage oblige proceed prove "
    "remember report return say see seem start stop turn use watch know glad sorry happy".split()
)
_CAUSING = {"cause", "compel", "force", "happen", "manage", "oblige"}
_ADJECTIVES = {
    NEGATED: {"no", "cancelled", "canceled", "aborted", "failed", "abortive"},
    SCHEDULED: {"planned", "scheduled", "upcoming", "forthcoming", "impending", "next", "expected"},
    HYPOTHETICAL: {"any", "possible", "potential", "proposed", "alleged", "hypothetical", "future"},
}
_QUESTION_WORDS = set("did do does has have had was were is are will would can could".split())
_MAX_DEPTH = 12


def has_until(verb: Token) -> bool:
    """Say whether the verb has an "until", so that "did not leave until May" means that it did."""
    below = (each for child in verb.children for each in (child, *child.children))
    return any(each.lower_ in ("until", "till") for each in below if each.dep_ in ("prep", "mark"))


@once_a_token
def is_denied(verb: Token) -> bool:
    for child in verb.children:
        if child.dep_ == "neg" or child.lower_ in ("never", "nor", "almost", "nearly"):
            following = verb.doc[child.i + 1 : child.i + 2].text.lower()
            if child.dep_ in ("neg", "advmod", "cc") and following not in ("only", "just"):
                return True
        if child.dep_ in ("nsubj", "nsubjpass", "dobj", "attr", "preconj"):
            if any(each.lower_ in _NOTHING for each in (child, *child.lefts)):
                return True
        elif child.lower_ == "longer" and child.left_edge.lower_ == "no":
            return True
    is_or = any(each.dep_ == "cc" and each.lower_ != "but" for each in verb.head.rights)
    return (
        is_or and verb.tag_ != "VBD" and clauses.shares_auxiliaries(verb) and is_denied(verb.head)
    )


def _marks(verb: Token) -> set[str]:
    return {child.lower_ for child in verb.children if child.dep_ in ("mark", "advmod")}


def _is_supposed(verb: Token) -> bool:
    """Say whether the clause is a condition, a question or an order."""
    if _marks(verb) & {"if", "unless", "whether", "lest", "perhaps", "maybe", "possibly"}:
        return True
    if verb.dep_ != "ROOT":
        return False
    is_question = any(child.text == "?" for child in verb.rights)
    is_order = verb.tag_ == "VB" and not clauses.has_subject(verb) and not auxiliaries(verb)
    return is_order or (is_question and not verb.left_edge.tag_.startswith("W"))


def _governed(word: Token) -> str | None:
    return next((status for status, words in _GOVERNORS.items() if lemma(word) in words), None)


def _is_bare_had(had: Token) -> bool:
    """Whoever "had to leave" did leave. Whoever "had a train to catch" may not have."""
    return had.doc[had.i + 1 : had.i + 2].text == "to"


def _complement_status(verb: Token, depth: int) -> str:
    """Return the status of an infinitive, a gerund or another verb with no tense of its own."""
    head = verb.head
    while head.dep_ in ("prep", "pcomp") and not is_verb(head) and not _governed(head):
        head = head.head
    is_infinitive = clauses.is_infinitive(verb)
    is_purpose = is_infinitive and verb.dep_ == "advcl" and lemma(head) not in _CAUSING
    if verb.head.lower_ == "from" and lemma(head) in ("stop", "keep", "ban"):
        return NEGATED
    governed = None if verb.dep_ in ("advcl", "acl", "conj") and is_verb(head) else _governed(head)
    if head.lower_ == "went" or (lemma(head) == "go" and head.tag_ != "VBG"):
        if any(child.lower_ == "on" for child in head.children):
            return _status(head, depth + 1)
        governed = None
    if governed == NEGATED:
        return HYPOTHETICAL if is_denied(head) else NEGATED
    if governed == SCHEDULED or (is_infinitive and lemma(head) == "be" and verb.dep_ == "xcomp"):
        above = _status(head, depth + 1) if is_verb(head) else HAPPENED
        is_off = above in (NEGATED, HYPOTHETICAL) or clauses.is_past_perfect(head)
        return HYPOTHETICAL if is_off else SCHEDULED
    if head.lower_ == "had" and verb.dep_ == "xcomp" and _is_bare_had(head):
        return HAPPENED if _status(head, depth + 1) == HAPPENED else HYPOTHETICAL
    if governed or (is_infinitive and (is_purpose or lemma(head) not in _IMPLYING)):
        return HYPOTHETICAL
    governor = clauses.governing_verb(head)
    if governor is None or governor == verb or verb.dep_ in ("acl", "relcl"):
        return HAPPENED
    above = _status(governor, depth + 1)
    return HAPPENED if above == NEGATED and verb.dep_ not in ("xcomp", "ccomp") else above


def _verb_status(verb: Token, depth: int) -> str:
    if _is_supposed(verb):
        return HYPOTHETICAL
    helpers = {each.lower_ for each in auxiliaries(verb) if each.tag_ == "MD"}
    if is_denied(verb) and not has_until(verb):
        return HYPOTHETICAL if helpers & {"may", "might", "should", "must"} else NEGATED
    if helpers:
        is_conditional = any(_is_supposed(c) for c in verb.children if c.dep_ == "advcl")
        if helpers == {"would"} and _marks(verb) & {"later", "eventually", "often", "soon"}:
            return HAPPENED
        is_promised = helpers == {"would"} and verb.dep_ == "ccomp" and not _governed(verb.head)
        is_sure = (helpers & clauses.WILL or is_promised) and not is_conditional
        return SCHEDULED if is_sure else HYPOTHETICAL
    if verb.dep_ == "ROOT":
        return HAPPENED
    if clauses.shares_auxiliaries(verb) or (verb.dep_ == "conj" and _is_supposed(verb.head)):
        above = _status(verb.head, depth + 1)
        return HAPPENED if above == NEGATED and is_denied(verb.head) else above
    if clauses.is_infinitive(verb) or not (auxiliaries(verb) or verb.tag_ in ("VBD", "VBZ", "VBP")):
        return _complement_status(verb, depth)
    is_content = verb.dep_ in ("ccomp", "acl") and verb.i > verb.head.i
    if is_content and (_governed(verb.head) == HYPOTHETICAL or lemma(verb.head) in _BELIEFS):
        return HYPOTHETICAL
    if verb.dep_ == "advcl" and clauses.tense(verb) == clauses.PRESENT:  # "when it reopens"
        above = _status(verb.head, depth + 1)
        if above != HAPPENED and _marks(verb) & {"when", "once", "until", "before", "after"}:
            return SCHEDULED if above == SCHEDULED else HYPOTHETICAL
    return HAPPENED


def _noun_status(noun: Token, depth: int) -> str:
    modifiers = {child.lower_ for child in noun.lefts}
    if status := next((s for s, words in _ADJECTIVES.items() if modifiers & words), None):
        return status
    head = noun.head
    if noun.dep_ == "conj":
        return _status(head, depth + 1)
    if noun.dep_ == "pobj":
        is_wanted = head.lower_ == "for" and lemma(head.head) in ("call", "ask", "push", "wait")
        governed = _governed(head.head) if head.lower_ in ("of", "for") else _governed(head)
        is_cause = head.lower_ in ("due", "about") or head.head.lower_ == "due"
        return HYPOTHETICAL if is_wanted else HAPPENED if is_cause else governed or HAPPENED
    if noun.dep_ not in ("dobj", "nsubjpass", "nsubj", "acomp", "attr") or not is_verb(head):
        return HAPPENED
    above = _status(head, depth + 1)
    if noun.dep_ in ("dobj", "nsubjpass"):
        is_called_off = lemma(head) == "call" and any(c.lower_ == "off" for c in head.children)
        if governed := NEGATED if is_called_off else _governed(head):
            return governed if above == HAPPENED else HYPOTHETICAL
    # "The talks will resume" says that of the talks; "will probe the crash" nothing of the crash.
    is_staged = lemma(head) in ("hold", "take", "begin", "start", "occur", "happen", "be", "launch")
    return above if is_staged or noun.dep_ == "acomp" or modifiers & {"a", "an"} else HAPPENED


def _status(token: Token, depth: int) -> str:
    if depth > _MAX_DEPTH:
        return HAPPENED
    return _verb_status(token, depth) if is_verb(token) else _noun_status(token, depth)


@once_a_token
def status_of(token: Token) -> str:
    """Return happened, scheduled, negated or hypothetical. Reported speech counts as true."""
    root = [token, *token.ancestors][-1]
    is_question = root.right_edge.text == "?" and root.left_edge.lower_ in _QUESTION_WORDS
    return HYPOTHETICAL if is_question else _status(token, 0)
