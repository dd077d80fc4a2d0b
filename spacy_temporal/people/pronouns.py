"""Join "he" and "she" to the person meant, where little else could be."""

from collections import defaultdict
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ..annotations.sentences import sentence_numbers
from ..grammar import clauses
from ..grammar.lexicon import BEING, is_a
from .names import Person

GENDERS = {
    **dict.fromkeys(("he", "him", "his", "himself"), "he"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "she"),
    **dict.fromkeys(
        "man father son brother husband boy uncle king gentleman spokesman dad".split(), "he"
    ),
    **dict.fromkeys(
        "woman mother daughter sister wife girl aunt queen lady spokeswoman mum mom".split(),
        "she",
    ),
}
_REACH_SENTENCES = 3
_DECAY = 0.6  # For each sentence back.
_MARGIN = 1.6  # The winner must be this many times as salient as the runner-up.
_MAX_OTHERS = 1  # With more people than this named since a name, its pronouns are in doubt.
_MIN_SALIENCE = 0.1
_MIN_SALIENCE_UNGENDERED = 0.3  # Until a title or a pronoun has shown that the gender fits.
_SUBJECTS = ("nsubj", "nsubjpass")
_SAYING = set("add comment explain note recall remark reply say state tell write".split())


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


def _is_bound(pronoun: Token, head: Token) -> bool:
    """In "Ada hurt herself", she is Ada."""
    verb = clauses.governing_verb(pronoun)
    if verb is None or "self" not in pronoun.lower_:
        return False
    return head.head == verb and head.dep_ in _SUBJECTS


def _quoted(doc: Doc) -> list[bool]:
    """Say of each token whether it is between double quotation marks. A paragraph closes them."""
    flags, is_open = [], False
    for token in doc:
        if token.text in ('"', "\u201c", "\u201d"):
            is_open = token.text == "\u201c" or (token.text == '"' and not is_open)
        flags.append(is_open := is_open and "\n\n" not in token.text)
    return flags


def _is_speaker(head: Token) -> bool:
    while head.dep_ in ("appos", "compound"):
        head = head.head
    return head.dep_ == "nsubj" and head.head.lemma_ in _SAYING


def _choose(pronoun: Token, options: list[_Mention], sentence: list[int]) -> Person | None:
    """Return the most salient of those whom the pronoun could mean, if no other comes near."""
    if bound := [each for each in options if _is_bound(pronoun, each.head)]:
        return bound[-1].person
    salience: dict[Person, float] = defaultdict(float)
    for head, person, weight in options:
        salience[person] += weight * _DECAY ** (sentence[pronoun.i] - sentence[head.i])
    best, runner_up, *_ = [*sorted(salience.values(), reverse=True), 0.0, 0.0]
    winner = max(salience, key=salience.__getitem__, default=None)
    floor = _MIN_SALIENCE if winner and winner.gender else _MIN_SALIENCE_UNGENDERED
    return winner if best >= max(floor, _MARGIN * runner_up) else None


def _is_doubtful(pronoun: Token, person: Person, names: list[_Mention], quoted: list[bool]) -> bool:
    """Say whether the person's last name is too weak a ground. `names` has the latest last."""
    others: set[Person] = set()
    for name in reversed(names[-50:]):
        if name.person is person:
            is_object = pronoun.tag_ == "PRP" and pronoun.dep_ not in _SUBJECTS
            is_title = quoted[name.head.i] and not quoted[pronoun.i]
            is_slight = is_object or name.weight < 0.5
            return is_title or len(others) > (0 if is_slight else _MAX_OTHERS)
        if name.person.is_human:
            others.add(name.person)
    return True


def join_pronouns(doc: Doc, people: list[Person]) -> None:
    """Add each pronoun that clearly means one of the people to that person's mentions."""
    sentence, is_quoted = sentence_numbers(doc), _quoted(doc)
    named = {m.root.i: person for person in people for m in person.mentions}
    in_names = {token.i for person in people for mention in person.mentions for token in mention}
    recent: list[_Mention] = []
    names: list[_Mention] = []
    for token in doc:
        if token.i in named:
            if named[token.i].is_human or token.dep_ in _SUBJECTS:
                recent.append(_Mention(token, named[token.i], _weight(token)))
                names.append(recent[-1])
        elif is_personal_pronoun(token):
            gender, here = GENDERS[token.lower_], sentence[token.i]
            recent = [m for m in recent[-40:] if here - sentence[m.head.i] <= _REACH_SENTENCES]
            barred = {m.person for m in recent if _cannot_be(token, m.head)}
            if is_quoted[token.i]:  # Speakers call themselves "I".
                outside = (m for m in recent if not is_quoted[m.head.i] and _is_speaker(m.head))
                barred.update([m.person for m in outside][-1:])
            options = [m for m in recent if m.person.allows(gender) and m.person not in barred]
            person = _choose(token, options, sentence) or Person()
            person.gender = gender
            if person.words and not _is_doubtful(token, person, names, is_quoted):
                person.mentions.append(doc[token.i : token.i + 1])
            recent.append(_Mention(token, person, _weight(token) / (1 if person.words else 2)))
        elif token.i not in in_names and _is_rival(token):
            rival = Person(gender=GENDERS.get(token.lower_))
            recent.append(_Mention(token, rival, _weight(token) / 2))
