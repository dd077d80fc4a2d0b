"""The words of a row that point at something outside it: "it", "that visit", "the inventor"."""

from itertools import islice

from spacy.tokens import Token

from ...people.words import FIRST, HE, PRONOUNS, SHE, THEY, WE, YOU
from .antecedents import is_guess
from .context import Context
from .wording import Wording

_POINTERS = {"this", "that", "these", "those", "one", "another", "which", "such", "others"}
_DEMONSTRATIVES = {"this", "that", "these", "those", "such"}
_COMPARING = {"same", "latter", "former", "other"}
_MAY_POINT = {*PRONOUNS, "it", "its", *_POINTERS, *_COMPARING}
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "pobj", "attr")
_NOUNS = ("NOUN", "PROPN")


def _is_described(word: Token, words: list[Token]) -> bool:
    return any(child in words and child.dep_ in ("prep", "relcl", "acl") for child in word.rights)


def _is_loose(at: int, words: list[Token], context: Context) -> bool:
    word, before = words[at], words[:at]
    kind, person = PRONOUNS.get(word.lower_), context.people.get(word.i)
    if person is not None and kind is not None:
        return person.name.lower() in (*PRONOUNS, "one")
    if word.lower_ in ("it", "its"):
        is_empty = any(c.dep_ in ("ccomp", "xcomp") and c in words for c in word.head.rights)
        nouns = (w for w in before if w.tag_ in ("NN", "NNP") and w.dep_ != "compound")
        things = (w for w in nouns if (p := context.people.get(w.i)) is None or p.kind != "person")
        return not (is_empty and word.dep_.startswith("nsubj")) and not any(things)
    if kind in (HE, SHE, THEY):
        return not any(w.pos_ in _NOUNS for w in before)
    if kind in (FIRST, WE, YOU):
        return word.pos_ == "PRON" and not any(w.is_quote for w in before)
    is_alone = word.dep_ in _ARGUMENTS and not _is_described(word, words)
    if word.lower_ in _POINTERS | _COMPARING and is_alone:
        return not (word.tag_ == "WDT" and before)
    return word.pos_ == "NUM" and word.dep_.startswith("nsubj") and is_alone


def has_loose_pronoun(wording: Wording, context: Context) -> bool:
    words = wording.words
    suspects = (n for n, w in enumerate(words) if w.lower_ in _MAY_POINT or w.pos_ == "NUM")
    return any(_is_loose(at, words, context) for at in suspects)


def has_guessed_name(wording: Wording, context: Context) -> bool:
    return any(is_guess(word, context) for word in wording.words)


def points_back(wording: Wording, context: Context) -> bool:
    """Say whether a row has "that visit", or "the same ship"."""
    return any(
        (word.lower_ in _DEMONSTRATIVES and word.dep_ in ("det", "amod", "predet"))
        or (word.lower_ in ("same", "latter") and word.dep_ == "amod")
        for word in wording.words
        if word.i not in context.times
    )


def has_vague_place(wording: Wording, context: Context) -> bool:
    adverbs = (w for w in wording.words if w.lower_ in ("here", "there") and w.dep_ != "expl")
    return not all(map(context.place_meant, adverbs))


def _is_definite(noun: Token, words: list[Token], context: Context) -> bool:
    """Say whether this is "the report", with nothing to say which."""
    own = [word for word in noun.lefts if word in words]
    is_named = any(w.is_title and not w.is_sent_start for w in (*own, noun))
    if noun.pos_ != "NOUN" or noun.i in context.times or is_named or _is_described(noun, words):
        return False
    return any(word.lower_ == "the" for word in own) and not any(
        child.dep_ == "appos" and child in words for child in noun.rights
    )


def has_vague_subject(wording: Wording, context: Context) -> bool:
    subjects = (w for w in wording.words if w.dep_.startswith("nsubj"))
    heads = [w for w in wording.subject if w.head not in wording.subject] or islice(subjects, 1)
    return any(_is_definite(word, wording.words, context) for word in heads)


def has_vague_object(wording: Wording, context: Context) -> bool:
    """ "The report" is vague, unless a name follows: "sold the mill to Ann"."""
    objects = (word for word in wording.rest if word.dep_ == "dobj")
    is_vague = any(_is_definite(word, wording.words, context) for word in objects)
    return is_vague and not any(map(context.is_name, wording.rest))
