"""How well a row stands alone. One that would puzzle its reader ranks lower."""

from spacy.tokens import Token

from ...grammar.clauses import lemma
from ...people.words import PRONOUNS
from .context import Context
from .cutting import n_words
from .wording import CLAUSE, NOUN, Wording, is_bare
from .words import COMPLETE

_POINTERS = {"it", "this", "that", "these", "those", "one", "another", "which", "such", "latter"}


def _points_outside(word: Token, context: Context) -> bool:
    if word.lower_ in PRONOUNS:
        person = context.people.get(word.i)
        return person is None or person.name.lower() in PRONOUNS
    return word.lower_ in _POINTERS and word.dep_ not in ("det", "mark", "nummod", "amod")


def clarity(wording: Wording, context: Context) -> float:
    """Return the factor, up to 1, by which a row's score is multiplied."""
    if wording.implied:
        return 1.0
    if n_words(wording.words) < 2 and wording.form != CLAUSE:
        return 0.005
    if wording.form == NOUN:
        return 0.05 if is_bare(wording.words, context) else 0.7
    told = [word for word in wording.rest if word.i != wording.head.i and not word.is_punct]
    told = [word for word in told if word.pos_ not in ("AUX", "ADV", "PART")]
    faults = (
        (0.5, wording.form != CLAUSE),
        (0.3, len(wording.subject) == 1 and _points_outside(wording.subject[0], context)),
        (0.4, len(told) == 1 and _points_outside(told[0], context)),
        (0.4, not told and lemma(wording.head) not in COMPLETE),
        (0.4, any(word.lower_ in ("if", "whether") for word in wording.opening)),
    )
    return min((factor for factor, holds in faults if holds), default=1.0)
