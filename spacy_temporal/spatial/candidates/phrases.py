"""Heads and bare noun phrases, from the dependency parse."""

from spacy.tokens import Span, Token

_NOMINAL = ("NOUN", "PROPN", "PRON")
_PREMODIFIERS = {"det", "predet", "poss", "amod", "compound", "nummod", "nmod"}


def is_nominal(token: Token) -> bool:
    # "home" is an adverb to the tagger in "went home".
    return token.pos_ in _NOMINAL or token.lower_ == "home"


def head_of(role: Span) -> Token | None:
    """Return a role's head noun, under any prepositions ("back to the *city*"), if it has one."""
    token: Token | None = role.root
    while token is not None and not is_nominal(token):
        if token.pos_ in ("VERB", "AUX"):
            return None
        inside = (child for child in token.rights if child.i < role.end)
        token = next((child for child in inside if child.dep_ in ("prep", "pobj", "pcomp")), None)
    if token is None and len(role) > 1 and role[0].pos_ == "ADP" and role[-1].pos_ == "PROPN":
        return role[-1]  # The parser took the preposition for a particle.
    return token


def preposition_of(noun: Token) -> Token | None:
    """Return the preposition that governs a noun, or the first noun that it is joined to."""
    while noun.dep_ == "conj" and is_nominal(noun.head):
        noun = noun.head
    if noun.dep_ != "pobj":
        return None
    is_out_of = noun.head.lower_ == "of" and noun.head.head.lower_ in ("out", "outside", "inside")
    return noun.head.head if is_out_of else noun.head


def with_conjuncts(head: Token, role: Span) -> list[Token]:
    joined = (t for t in head.conjuncts if role.start <= t.i < role.end and is_nominal(t))
    return [head, *joined]


def noun_phrase(head: Token, role: Span | None = None) -> Span:
    """Return the head with what stands before it, and the rest of its name, but nothing after.

    The phrase stays inside `role`, which is more often right than the parse.
    """
    doc, start, end = head.doc, head.i, head.i + 1
    for child in reversed(list(head.lefts)):
        if child.dep_ in _PREMODIFIERS:
            start = child.left_edge.i
        elif not (child.is_punct or child.is_space):
            break
    if head.ent_type_:
        first = head.i
        while first > 0 and doc[first].ent_iob_ == "I":
            first -= 1
        start = min(start, first)
        while end < len(doc) and doc[end].ent_iob_ == "I":
            end += 1
    if role is not None and role.start <= head.i < role.end:
        start, end = max(start, role.start), min(end, role.end)
    while start < head.i and (doc[start].is_space or doc[start].is_punct):
        start += 1
    while end - 1 > head.i and (doc[end - 1].is_space or doc[end - 1].tag_ in ("POS", ",", ":")):
        end -= 1
    return doc[start:end]


def overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end
