"""Signs that a row was cut wrongly from its sentence, or says more than it."""

from itertools import pairwise

from spacy.tokens import Token

from ...annotations.storage import HYPOTHETICAL, SCHEDULED
from ...grammar.clauses import auxiliaries, is_verb, lemma
from .context import Context
from .cutting import is_stop
from .governors import is_finite
from .wording import CLAUSE, Wording
from .words import DOUBTING, SAYING

_MAX_GAP = 30  # Tokens between a subject and its verb.
_UNSURE = set(
    "allegedly apparently maybe perhaps possibly presumably probably reportedly supposedly".split()
)


def has_far_subject(wording: Wording) -> bool:
    """A subject from beyond a semicolon, or from the middle of another phrase, is often wrong."""
    if not wording.subject:
        return False
    head, last = wording.head, wording.subject[-1]
    between = head.doc[last.i + 1 : head.i]
    has_rival = any(
        w.dep_.startswith("nsubj") and w.head == head and w.pos_ != "PRON" for w in between
    )
    return len(between) > _MAX_GAP or has_rival or any(map(is_stop, between))


def is_statement(wording: Wording) -> bool:
    """Say whether a stretch of the source has a main verb, with a subject before it."""
    words = wording.words
    subjects = (w for w in words if w.dep_.startswith("nsubj") and w.tag_[:1] != "W")
    verbs = (w.head for w in subjects if w.i < w.head.i and w.head in words and is_finite(w.head))
    is_whole = any(verb.dep_ in ("ROOT", "conj", "ccomp") for verb in verbs)
    return is_whole and words[0].tag_[:1] != "W" and lemma(words[-1]) not in SAYING


def is_standard(wording: Wording) -> bool:
    """Say whether the clause only measures another thing: "the worst that I ever heard"."""
    verb = wording.head
    if verb.dep_ != "relcl" or wording.form != CLAUSE:
        return False
    return any(child.lower_ == "ever" for child in verb.lefts) or (
        verb.head.pos_ == "ADJ" and verb.head.i < verb.i and verb.head not in wording.subject
    )


def is_spliced(wording: Wording, context: Context) -> bool:
    """Say whether a row skips a clause after its verb and then goes on."""
    after = [word.i for word in wording.rest if word.i >= wording.head.i]
    gaps = (context.doc[a + 1 : b] for a, b in pairwise(after) if b > a + 1)
    return any(
        word.pos_ in ("VERB", "AUX") and word.i not in context.brackets
        for gap in gaps
        for word in gap
    )


def is_cut_short(wording: Wording) -> bool:
    """Say whether a word lacks what it needs: a subject its verb, a preposition its noun."""
    words = set(wording.words)
    after = [word for word in wording.rest if word.i > wording.head.i and not word.is_punct]
    for word in after:
        if word.dep_ in ("nsubj", "nsubjpass", "mark", "aux") and word.head not in words:
            return True
    last = wording.rest[-1] if wording.rest else wording.head
    if last.dep_ in ("amod", "compound", "det", "poss") and last.head not in words:
        return True
    if last.dep_ == "npadvmod" and last.head.i > last.i and last.head not in words:
        return True  # "The move came two days", before "after".
    needs = ("dobj", "attr", "acomp", "ccomp", "xcomp", "pobj", "oprd")
    lost = (c for w in (wording.head, last) for c in w.rights if c.dep_ in needs and c not in words)
    return any(
        child.i - child.head.i < 8 and child.ent_type_ not in ("DATE", "TIME") for child in lost
    )


def _clause_start(word: Token, context: Context) -> int:
    before = word.doc[context.reach(word).start : word.i]
    return max((each.i for each in before if is_stop(each)), default=before.start)


def has_lost_hedge(wording: Wording, context: Context) -> bool:
    """Say whether a doubt or a question governs the row from outside it."""
    head, words = wording.head, set(wording.words)
    start = _clause_start(head, context)
    stop = next(filter(is_stop, head.doc[head.i : context.reach(head).stop]), None)
    if stop is not None and stop.text == "?" and stop not in words and head.dep_ != "relcl":
        return True
    below = head
    for above in (head, *head.ancestors):
        if above.i < start or (above != head and below.dep_ in ("relcl", "advcl", "conj")):
            break
        own = [word for word in above.children if word not in words]
        if any(
            w.lower_ in _UNSURE or (w.dep_ == "parataxis" and lemma(w) in DOUBTING) for w in own
        ):
            return True
        if any(map(is_stop, head.doc[head.i : above.i])):
            break
        if above not in words and below.dep_ == "ccomp" and lemma(above) in DOUBTING:
            return True
        below = above
    return False


def belies_status(wording: Wording, word: Token, status: str) -> bool:
    """Say whether a plan or a supposition would read as a plain deed."""
    is_plain = word == wording.head and is_verb(word) and is_finite(word) and not wording.opening
    first = (auxiliaries(word) or [word])[0]
    is_past = first.tag_ == "VBD" and not any(each.tag_ == "TO" for each in wording.rest[:4])
    return status in (HYPOTHETICAL, SCHEDULED) and is_plain and is_past
