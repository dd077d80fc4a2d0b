"""Join "he" and "she" to the person meant, where little else could be."""

from collections import defaultdict
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ..annotations.sentences import sentence_numbers
from ..spatial.lexicon import BEING, is_a
from .names import Person

GENDERS = {
    **dict.fromkeys(("he", "him", "his", "himself"), "he"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "she"),
    **dict.fromkeys(
        "man father son brother husband boy uncle king gentleman spokesman".split(), "he"
    ),
    **dict.fromkeys(
        "woman mother daughter sister wife girl aunt queen lady spokeswoman".split(), "she"
    ),
}
_REACH_SENTENCES = 3
_DECAY = 0.6  # For each sentence back.
_MARGIN = 1.6  # The winner must be this many times as salient as the runner-up.
_MIN_SALIENCE = 0.1


class _Mention(NamedTuple):
    head: Token
    person: Person
    weight: float


def is_personal_pronoun(token: Token) -> bool:
    return token.lower_ in GENDERS and token.tag_.startswith("PRP")


def _weight(head: Token) -> float:
    while head.dep_ in ("appos", "compound"):
        head = head.head
    if head.dep_ in ("nsubj", "nsubjpass"):
        return 1.0 if head.head.dep_ in ("ROOT", "conj") else 0.7
    return 0.5 if head.dep_ == "poss" else 0.3 if head.dep_ in ("dobj", "dative") else 0.2


def _is_rival(noun: Token) -> bool:
    """Say whether this is someone with no name, such as "a witness", whom a pronoun might mean."""
    if noun.dep_ in ("compound", "attr", "appos", "oprd") or noun.head.lower_ == "as":
        return False
    if noun.tag_ == "NNP":
        return noun.dep_ in ("nsubj", "nsubjpass") and not noun.ent_type_
    is_named = any(child.dep_ == "appos" for child in noun.rights)
    return noun.tag_ == "NN" and is_a(noun, BEING) and not is_named


def _cannot_be(pronoun: Token, head: Token) -> bool:
    """In "Ada saw her", she is not Ada."""
    verb = pronoun.head.head if pronoun.dep_ == "pobj" else pronoun.head
    is_object = pronoun.dep_ in ("dobj", "dative", "pobj") and "self" not in pronoun.lower_
    return is_object and head.head == verb and head.dep_ in ("nsubj", "nsubjpass")


def join_pronouns(doc: Doc, people: list[Person]) -> None:
    """Add each pronoun that clearly means one of the people to that person's mentions."""
    sentence = sentence_numbers(doc)
    named = {m.root.i: person for person in people for m in person.mentions}
    in_names = {token.i for person in people for mention in person.mentions for token in mention}
    recent: list[_Mention] = []
    for token in doc:
        recent = [
            m for m in recent[-40:] if sentence[token.i] - sentence[m.head.i] <= _REACH_SENTENCES
        ]
        weight = _weight(token)
        if token.i in named:
            if named[token.i].is_human or token.dep_ in ("nsubj", "nsubjpass"):
                recent.append(_Mention(token, named[token.i], weight))
        elif is_personal_pronoun(token):
            gender = GENDERS[token.lower_]
            barred = {m.person for m in recent if _cannot_be(token, m.head)}
            salience: dict[Person, float] = defaultdict(float)
            for head, person, earlier_weight in recent:
                if person.allows(gender) and person not in barred:
                    salience[person] += earlier_weight * _DECAY ** (
                        sentence[token.i] - sentence[head.i]
                    )
            best, runner_up, *_ = [*sorted(salience.values(), reverse=True), 0.0, 0.0]
            person = Person(gender=gender)
            if best >= max(_MIN_SALIENCE, _MARGIN * runner_up):
                person = max(salience, key=salience.__getitem__)
                person.gender = gender
                if person.words:
                    person.mentions.append(doc[token.i : token.i + 1])
            recent.append(_Mention(token, person, weight if person.words else weight / 2))
        elif token.i not in in_names and _is_rival(token):
            recent.append(_Mention(token, Person(gender=GENDERS.get(token.lower_)), weight / 2))
