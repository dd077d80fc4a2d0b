"""A candidate as the neural classifiers read it."""

from typing import NamedTuple

from ...heads.cues import bucket_cues
from ..candidates.pairs import Candidate
from ..candidates.phrases import noun_phrase, preposition_of

_WHOLE_SENTENCE_WORDS = 80
_CONTEXT_WORDS = 30  # In a longer sentence, on each side of the marked words.
N_CUE_BUCKETS = 1024


class Item(NamedTuple):
    words: list[int]  # Rows of the states.
    marks: list[int]  # For each word: 0, or which of the four it belongs to.
    focus: list[int]  # The positions of the entity, the place, the verb and the entity's verb.
    cues: tuple[int, ...]


def role_cues(candidate: Candidate) -> list[object]:
    """Return what the roles and the parse say of how the three words are linked."""
    x, y, _ = candidate
    preposition = preposition_of(y.head)
    word = preposition.lower_ if preposition is not None else ""
    shared = x.verb.i == y.verb.i
    labels = {role.label_ for role in y.frame.roles}
    holder = next((r.label_ for r in y.frame.roles if r.start <= x.head.i < r.end), "")
    return [
        (x.role.label_, shared),
        y.role.label_,
        word,
        (y.role.label_, shared),
        (holder, shared),
        x.head.ent_type_ or x.head.pos_,
        y.head.ent_type_ or y.head.pos_,
        ("ARGM-NEG" in labels, "ARGM-MOD" in labels),
        y.verb.tag_,
        x.role.start <= y.head.i < x.role.end,
        any(r.start <= y.verb.i < r.end for r in x.frame.roles),
    ]


def make_item(candidate: Candidate) -> Item:
    x, y, sentence = candidate
    focus = [x.head.i, y.head.i, y.verb.i, x.verb.i]
    first, last = min(focus) - _CONTEXT_WORDS, max(focus) + _CONTEXT_WORDS
    near = sentence.words
    if len(near) > _WHOLE_SENTENCE_WORDS:
        near = [word for word in near if first <= word <= last]
    words = sorted({*focus, *near})
    marks = {x.verb.i: 4, y.verb.i: 3}
    for mark, head in ((2, y.head), (1, x.head)):
        marks.update({token.i: mark for token in noun_phrase(head)})
    return Item(
        words,
        [marks.get(word, 0) for word in words],
        [words.index(word) for word in focus],
        bucket_cues(tuple(role_cues(candidate)), N_CUE_BUCKETS),
    )
