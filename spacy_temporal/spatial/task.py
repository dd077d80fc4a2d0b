"""What `spatial_inference` does whichever classifier it has: propose pairs, and write answers."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.people import PEOPLE, WRITERS
from ..annotations.places import PLACES
from ..annotations.storage import (
    GIVEN_PAIRS,
    NEGATED,
    PREDICATES,
    ROLES,
    Whereabout,
    get_whereabouts,
)
from ..errors import TemporalError
from ..grammar.status import status_of
from ..heads.pipe import align
from .candidates.mentions import mention_pairs
from .candidates.pairs import Candidate, Pair, describe, read_sentences
from .candidates.paper import paper_pairs
from .candidates.phrases import noun_phrase
from .candidates.wide import wide_pairs
from .questions import to_answers, to_beliefs, to_targets

# What an example of labelled pairs starts from.
WHEREABOUTS_GIVEN = (
    *(PREDICATES, ROLES.name, PEOPLE.name, WRITERS.name, PLACES.name),
    GIVEN_PAIRS.name,
)
_SENTENCE_RULES = {"paper": paper_pairs, "wide": wide_pairs}
RULES = (*_SENTENCE_RULES, "mentions")


@dataclass
class SpatialTask:
    rule: str
    yes_threshold: float

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise TemporalError(
                f"'{self.rule}' is no rule. Set candidates to 'mentions', 'wide' or 'paper'."
            )

    def candidates(self, doc: Doc) -> list[Candidate]:
        """Return the pairs that the Doc names, or else those that the rule proposes."""
        sentences = read_sentences(doc)
        if GIVEN_PAIRS.is_set(doc):
            pairs = [Pair(*(span.root for span in row)) for row in GIVEN_PAIRS.read(doc)]
        elif self.rule == "mentions":
            pairs = list(mention_pairs(doc, sentences))
        else:
            pairs = [
                pair for sentence in sentences for pair in _SENTENCE_RULES[self.rule](sentence)
            ]
        return describe(doc, sentences, pairs)

    def whereabouts(
        self, candidates: Sequence[Candidate], logits: Sequence[numpy.ndarray]
    ) -> list[Whereabout]:
        """Answer for the valid candidates, from (n_candidates, n_options) for each question."""
        probabilities = to_beliefs(logits)
        whereabouts = []
        own_places = defaultdict(set)
        for x, y, _ in candidates:
            if x.verb.i == y.verb.i and y.head.ent_type_ == "GPE":
                own_places[x.head.i].add(y.head.text)
        for index, (x, y, _) in enumerate(candidates):
            beliefs = {question: rows[index] for question, rows in probabilities.items()}
            if beliefs["valid"].argmax() == 0:
                # Someone whose own verb names a town is not also put in another verb's town.
                places = own_places[x.head.i]
                is_elsewhere = y.head.ent_type_ == "GPE" and places and y.head.text not in places
                threshold = math.inf if is_elsewhere else self.yes_threshold
                is_denied = x.verb.i == y.verb.i and status_of(y.verb) == NEGATED
                answers = to_answers(beliefs, threshold, is_denied)
                spans = noun_phrase(x.head, x.role), noun_phrase(y.head, y.role), y.frame.predicate
                whereabouts.append(Whereabout(*spans, answers))
        return whereabouts


def labelled_candidates(example: Example) -> tuple[list[Candidate], list[list[int]]]:
    """Return the reference's pairs, described from predictions only, and their targets."""
    doc, pairs, targets = example.predicted, [], []
    for whereabout in get_whereabouts(example.reference):
        entity, place, verb = (align(span, doc) for span in whereabout[:3])
        if entity and place and verb:
            pairs.append(Pair(entity.root, place.root, verb.root))
            targets.append(to_targets(whereabout.answers))
    return (describe(doc, read_sentences(doc), pairs) if pairs else []), targets


def collect_labelled(
    examples: Iterable[Example],
) -> tuple[list[Candidate], numpy.ndarray, list[str]]:
    """Return all labelled pairs, their targets, and the name of the document that each is from."""
    candidates: list[Candidate] = []
    targets: list[list[int]] = []
    documents: list[str] = []
    for index, example in enumerate(examples):
        own, own_targets = labelled_candidates(example)
        candidates += own
        targets += own_targets
        documents += [str(example.reference._.document_id or index)] * len(own)
    return candidates, numpy.array(targets), documents
