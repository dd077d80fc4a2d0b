"""Vempala and Blanco's candidates (section 4.1): ARGi with ARGM-LOC, under four restrictions."""

import math
from collections.abc import Iterator

from ...grammar.lexicon import PHYSICAL, is_a
from .pairs import Argument, Pair, Sentence
from .phrases import overlap

ENTITY_TYPES = {"PERSON", "ORG", "WORK_OF_ART", "FAC", "NORP", "PRODUCT", "EVENT"}
_PLACE_TYPES = {"FAC", "GPE", "LOC", "ORG"}


def do_not_overlap(x: Argument, y: Argument) -> bool:
    return not overlap(x.role, y.role)


def is_named_entity(x: Argument) -> bool:
    return x.head.ent_type_ in ENTITY_TYPES


def is_physical_place(y: Argument) -> bool:
    return y.head.ent_type_ in _PLACE_TYPES or is_a(y.head, PHYSICAL)


def has_new_heads(x: Argument, y: Argument, seen: set[tuple[int, int]]) -> bool:
    return (x.head.i, y.head.i) not in seen


def paper_pairs(sentence: Sentence, reach_tokens: float = math.inf) -> Iterator[Pair]:
    seen: set[tuple[int, int]] = set()
    xs = [x for x in sentence.arguments if x.is_numbered and is_named_entity(x)]
    ys = [y for y in sentence.arguments if y.role.label_ == "ARGM-LOC" and is_physical_place(y)]
    for y in ys:
        for x in xs:
            is_near = abs(x.head.i - y.head.i) <= reach_tokens
            if is_near and do_not_overlap(x, y) and has_new_heads(x, y, seen):
                seen.add((x.head.i, y.head.i))
                yield Pair(x.head, y.head, y.verb)
