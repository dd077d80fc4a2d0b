"""Candidates beyond the paper's: places of motion and of core roles, and unnamed entities."""

from collections import defaultdict
from collections.abc import Iterator

from spacy.tokens import Token

from ...grammar.lexicon import BEING, PHYSICAL, PLACE, TIME_OR_NUMBER, is_a
from .pairs import Argument, Pair, Sentence
from .paper import ENTITY_TYPES, paper_pairs
from .phrases import noun_phrase, overlap, preposition_of

# A place is paired with only its nearest entities and verbs, so a run-on text stays quick.
_REACH_TOKENS = 50
_MAX_ENTITIES = 8
_MAX_VERBS = 3

PLACE_TYPES = {"GPE", "LOC", "FAC"}
_SPATIAL_ROLES = {"ARGM-LOC", "ARGM-DIR", "ARGM-GOL", "ARG4"}
RELATIVE = {"front", "top", "case", "order", "turn"}  # "In front of" names no place.
PRONOUNS = set("i me you he him she her we us they them".split())
PREPOSITIONS = set(
    "aboard across along around at from in inside into off on onto out over round through "
    "throughout to toward towards via within down up".split()
)
# Verbs whose object is a place that the subject is in, comes to or goes from.
PLACE_VERBS = set(
    "abandon approach ascend attend board climb cross depart descend desert enter escape evacuate "
    "exit explore flee frequent inhabit invade leave occupy overrun pass patrol quit raid reach "
    "reenter revisit roam storm tour traverse vacate visit wander".split()
)
# Verbs after which "for" marks a goal: "sailed for Cadiz".
_SETTING_OUT = set("bind depart embark head leave make sail set start".split())


def _is_plain_place(noun: Token) -> bool:
    return noun.ent_type_ in PLACE_TYPES or noun.lower_ == "home" or is_a(noun, PLACE)


def _is_name(noun: Token) -> bool:
    return noun.pos_ == "PROPN" and noun.ent_type_ not in TIME_OR_NUMBER


def _is_place_role(argument: Argument) -> bool:
    noun, label, verb = argument.head, argument.role.label_, argument.verb.lemma_.lower()
    if label not in _SPATIAL_ROLES and not (argument.is_numbered and label != "ARG0"):
        return False
    preposition = preposition_of(noun)
    word = preposition.lower_ if preposition is not None else ""
    is_spatial = word in PREPOSITIONS or (word == "for" and verb in _SETTING_OUT)
    if label == "ARGM-LOC":
        return _is_name(noun) or _is_plain_place(noun) or is_a(noun, PHYSICAL)
    if label in _SPATIAL_ROLES or is_spatial or (not word and verb in PLACE_VERBS):
        # A small entity recogniser takes many rare place names for people or firms.
        is_recipient = (
            noun.ent_type_ == "PERSON" and word == "to" and label not in ("ARG4", "ARGM-DIR")
        )
        return _is_plain_place(noun) or (_is_name(noun) and not is_recipient)
    return noun.lower_ == "home" and label != "ARG1"


def _places(sentence: Sentence) -> Iterator[tuple[Token, Token]]:
    """Yield each place with its verb."""
    found = [y for y in sentence.wide_arguments if _is_place_role(y)]
    yield from ((y.head, y.verb) for y in found)
    # Places inside another role: "attended the summit in Jakarta".
    heads = {y.head.i for y in found}
    doc = sentence.frames[0].predicate.doc
    for noun in (doc[word] for word in sentence.words if word not in heads):
        if noun.dep_ in ("pobj", "conj") and (preposition := preposition_of(noun)) is not None:
            is_named = noun.ent_type_ in PLACE_TYPES and preposition.lower_ in PREPOSITIONS
            is_inside = preposition.lower_ in ("in", "at", "from") and _is_plain_place(noun)
            if (is_named or is_inside) and (frame := sentence.closest_frame(noun)):
                yield noun, frame.predicate[0]


def _is_entity(argument: Argument, verb: Token) -> bool:
    noun = argument.head
    if noun.ent_type_ in ("GPE", "LOC"):  # Only as the one who acts: it may be a misread name.
        is_full_name = any(child.dep_ == "compound" for child in noun.lefts)
        return argument.role.label_ == "ARG0" and (argument.verb.i == verb.i or is_full_name)
    return (
        noun.lower_ in PRONOUNS
        or noun.ent_type_ in ENTITY_TYPES
        or _is_name(noun)
        or is_a(noun, BEING)
    )


def _name_for(noun: Token) -> Token:
    """Prefer the name in "the forger, Matthias Quell" to the description."""
    names = (c for c in noun.rights if c.dep_ == "appos" and c.ent_type_ == "PERSON")
    return next(names, noun) if noun.pos_ == "NOUN" else noun


def wide_pairs(sentence: Sentence) -> Iterator[Pair]:
    """Yield the paper's pairs and the wider ones, each once, in the order of their places."""
    if not sentence.frames:
        return
    doc = sentence.frames[0].predicate.doc
    by_paper = list(paper_pairs(sentence, _REACH_TOKENS))
    places = [pair for pair in _places(sentence) if pair[0].lower_ not in RELATIVE]
    verbs = defaultdict(set)
    for place, verb in (*places, *(pair[1:] for pair in by_paper)):
        verbs[place.i].add((abs(verb.i - place.i), verb.i))
    kept = {(at, clock) for at, own in verbs.items() for _, clock in sorted(own)[:_MAX_VERBS]}
    places = [(place, verb) for place, verb in places if (place.i, verb.i) in kept]
    # What is a place in this sentence is not also placed, unless it acts.
    place_heads = {place.i for place, _ in places}
    xs = [
        x
        for x in sentence.wide_arguments
        if x.is_numbered and (x.head.i not in place_heads or x.role.label_ == "ARG0")
    ]
    entities: dict[tuple[int, int], set[int]] = defaultdict(set)
    for entity, place, verb in by_paper:
        if (place.i, verb.i) in kept:
            entities[place.i, verb.i].add(entity.i)
    for place, verb in places:
        near = (x for x in xs if abs(x.head.i - place.i) <= _REACH_TOKENS)
        entities[place.i, verb.i].update(_name_for(x.head).i for x in near if _is_entity(x, verb))
    for (at, clock), words in sorted(entities.items()):
        nearest = sorted((abs(word - clock), word) for word in words)[:_MAX_ENTITIES]
        for word in sorted(word for _, word in nearest):
            if not overlap(noun_phrase(doc[word]), noun_phrase(doc[at])):
                yield Pair(doc[word], doc[at], doc[clock])
