"""How well a row stands alone. One that would puzzle or mislead its reader ranks lower."""

from spacy.tokens import Token

from ...grammar.clauses import lemma
from . import pointers, soundness
from .context import Context
from .cutting import n_words
from .subjects import is_passive
from .wording import CLAUSE, NOUN, PASSAGE, Wording, is_bare
from .words import COMPLETE

_MAX_WORDS = 34


def _faults(
    wording: Wording, word: Token, status: str, context: Context
) -> list[tuple[float, bool]]:
    told = [each for each in wording.rest if each != wording.head and not each.is_punct]
    told = [w for w in told if w.pos_ not in ("AUX", "ADV", "PART") or w.i in context.places]
    is_empty = not (told or lemma(wording.head) in COMPLETE or is_passive(wording.head))
    # "The accident happened" says no more than when, and that is what a chronology asks.
    is_timing = lemma(wording.head) in ("happen", "occur")
    has_name = any(map(context.is_name, wording.words))
    has_person = any(each.i in context.people for each in wording.words)
    is_noun, is_passage = wording.form == NOUN, wording.form == PASSAGE
    return [
        (0.02, is_noun and is_bare(wording.words, context)),
        (0.3 if has_person else 0.07, is_noun),
        (0.4 if soundness.is_statement(wording) else 0.04, is_passage),
        (0.04, pointers.has_loose_pronoun(wording, context)),
        (0.04, pointers.has_guessed_name(wording, context)),
        (0.06, pointers.points_back(wording, context)),
        (0.3 if has_name or is_timing else 0.04, pointers.has_vague_subject(wording, context)),
        (0.3, pointers.has_vague_object(wording, context)),
        (0.12, wording.form == CLAUSE and is_empty and not is_timing),
        (0.02, any(each.lower_ in ("if", "whether") for each in wording.opening)),
        (0.04, soundness.has_far_subject(wording)),
        (0.2, pointers.has_vague_place(wording, context)),
        (0.07, soundness.is_cut_short(wording)),
        (0.04, soundness.is_standard(wording)),
        (0.07, soundness.is_spliced(wording, context)),
        (0.04, soundness.has_lost_hedge(wording, context)),
        (0.04, soundness.belies_status(wording, word, status)),
        (0.2, n_words(wording.words) > _MAX_WORDS),
    ]


def clarity(wording: Wording, word: Token, status: str, context: Context) -> float:
    """Return the factor, up to 1, by which the score of the row for this word is multiplied."""
    if wording.implied:
        return 1.0
    if n_words(wording.words) < 2 and wording.form != CLAUSE:
        return 0.001
    factors = sorted(factor for factor, holds in _faults(wording, word, status, context) if holds)
    return factors[0] / len(factors) if factors else 1.0
