"""How much events matter, and which are one happening, judged with no weights."""

import math
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ...annotations.storage import HAPPENED, SCHEDULED
from ...grammar.clauses import PAST
from .cues import Cues, describe_events, find_pairs
from .words import LIGHT

# Moves, meetings, life events, posts, battles, decisions and publications.
_LANDMARKS = set(
    "accident anchor appoint arrest arrival arrive attack attend battle bear begin bury buy camp "
    "capture charge close come cross death decide defeat depart die discharge dismiss drive elect "
    "embark encamp enter exhibit fall finish fly found go graduate injure join kill land leave "
    "lose march marriage marry meet meeting move open pass publish reach receive release resign "
    "retire return ride sail sell send sentence settle sign start study travel visit win".split()
)


class Judgement(NamedTuple):
    """Each event's chance of being listed, and the pairs that may be one happening."""

    scores: list[float]
    joins: list[tuple[float, int, int]]  # A chance, and two indexes of events.


def _score(cues: Cues) -> float:
    evidence = (
        (1.6, cues.lemma in _LANDMARKS),
        (1.3, cues.time in ("DATE", "TIME")),
        (0.5, cues.sentence_is_dated),
        (0.6, cues.has_name),
        (0.4, cues.has_place),
        (0.7, cues.dep == "ROOT"),
        (0.3, cues.dep == "conj"),
        (0.6, cues.tense[0] == PAST),
        (0.4, cues.in_paragraph == 0),
        (-0.7, cues.is_aside),
        (-0.6, cues.has_clause),
        (-1.5, cues.event_class in ("STATE", "I_STATE")),
        (-1.0, cues.status == SCHEDULED),
        (-2.5, cues.status not in (HAPPENED, SCHEDULED)),
    )
    return 1 / (1 + math.exp(4.0 - sum(weight for weight, holds in evidence if holds)))


def judge_by_rule(doc: Doc, events: list[Span]) -> Judgement:
    cues = describe_events(doc, events)
    joins = [
        (1.0, pair.first, pair.second)
        for pair in find_pairs(doc, events, cues)
        if (pair.governor in LIGHT and pair.link in ("dobj", "^nsubj", "^nsubjpass"))
        or (pair.same_stem and pair.same_subject and pair.n_shared > 1 and not pair.n_unshared)
    ]
    return Judgement(list(map(_score, cues)), joins)
