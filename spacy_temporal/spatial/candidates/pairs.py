"""An entity, a place and a verb, and the roles that tie them to their sentence."""

import bisect
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ...annotations.sentences import sentence_numbers, sentence_words
from ...annotations.storage import PREDICATES, Frame, get_frames
from ...errors import TemporalError
from .phrases import head_of, noun_phrase, preposition_of, with_conjuncts

_NUMBERED = re.compile(r"ARG\d")
_LIKELY_ROLES = {"nsubj": "ARG0", "nsubjpass": "ARG1", "dobj": "ARG1", "prep": "ARG2"}


class Pair(NamedTuple):
    """Three head words."""

    entity: Token
    place: Token
    verb: Token


class Argument(NamedTuple):
    """A noun, the role that it heads, and that role's frame. A role with no label is a phrase."""

    head: Token
    role: Span
    frame: Frame

    @property
    def verb(self) -> Token:
        return self.frame.predicate[0]

    @property
    def is_numbered(self) -> bool:
        return bool(_NUMBERED.fullmatch(self.role.label_))


@dataclass
class Sentence:
    words: list[int]
    frames: list[Frame]
    arguments: list[Argument]  # One for each role with a head noun.
    conjuncts: list[Argument]  # The further nouns that "and" joins to those heads.
    guesses: list[Argument]  # What the parse hangs on a verb, and no role of that verb holds.

    @property
    def wide_arguments(self) -> list[Argument]:
        return [*self.arguments, *self.conjuncts, *self.guesses]

    @cached_property
    def _frame_around(self) -> dict[int, Frame]:
        roles = [(role, frame) for frame in self.frames for role in frame.roles]
        roles.sort(key=lambda item: len(item[0]))
        return {
            word: frame for role, frame in reversed(roles) for word in range(role.start, role.end)
        }

    @cached_property
    def _headed_by(self) -> dict[int, list[Argument]]:
        headed_by = defaultdict(list)
        for argument in self.wide_arguments:
            headed_by[argument.head.i].append(argument)
        return headed_by

    def near(self, word: int, n_tokens: int) -> list[int]:
        first, last = (bisect.bisect(self.words, word + side) for side in (-n_tokens, n_tokens))
        return self.words[first:last]

    def closest_frame(self, token: Token) -> Frame | None:
        """Return the frame of the shortest role that holds the token."""
        return self._frame_around.get(token.i)

    def argument(self, head: Token, verb: Token, *, of_any_verb: bool) -> Argument:
        """Return the noun's role in the verb's frame, or with `of_any_verb` in the nearest one."""
        own = [each for each in self._headed_by[head.i] if of_any_verb or each.verb.i == verb.i]
        if own:
            return min(own, key=lambda each: abs(each.verb.i - verb.i))
        frame = self.closest_frame(head) if of_any_verb else None
        frame = frame or next((f for f in self.frames if f.predicate.start == verb.i), None)
        phrase, preposition = noun_phrase(head), preposition_of(head)
        start = min(phrase.start, preposition.i) if preposition is not None else phrase.start
        doc = head.doc
        return Argument(head, doc[start : phrase.end], frame or Frame(doc[verb.i : verb.i + 1], []))


class Candidate(NamedTuple):
    """The paper's x and y. The place's verb, its y_verb, sets the clock."""

    entity: Argument
    place: Argument
    sentence: Sentence


def _guesses(frame: Frame) -> Iterator[Argument]:
    """The labeller drops a role whose label is in doubt, though its phrase may be plain."""
    for child in frame.predicate[0].children:
        label = _LIKELY_ROLES.get(child.dep_)
        if label and not any(role.start <= child.i < role.end for role in frame.roles):
            role = Span(child.doc, child.left_edge.i, child.right_edge.i + 1, label)
            if (head := head_of(role)) is not None:
                yield Argument(head, role, frame)


def read_sentences(doc: Doc) -> list[Sentence]:
    if PREDICATES not in doc.spans:
        raise TemporalError("'spatial_inference' needs roles. Put 'semantic_roles' before it.")
    missing = [name for name in ("TAG", "POS", "DEP", "ENT_IOB") if not doc.has_annotation(name)]
    if missing:
        raise TemporalError(
            f"'spatial_inference' needs tags, a parse and entities, and the Doc lacks {missing}. "
            "Put it after a pipeline such as en_core_web_sm, with none of those disabled."
        )
    numbers = sentence_numbers(doc)
    frames = defaultdict(list)
    for frame in get_frames(doc):
        frames[numbers[frame.predicate.start]].append(frame)
    sentences = []
    for number, words in enumerate(sentence_words(doc)):
        sentence = Sentence(words, frames[number], [], [], [])
        for frame in sentence.frames:
            for role in frame.roles:
                if (head := head_of(role)) is not None:
                    first, *others = (Argument(t, role, frame) for t in with_conjuncts(head, role))
                    sentence.arguments.append(first)
                    sentence.conjuncts += others
            sentence.guesses += _guesses(frame)
        sentences.append(sentence)
    return sentences


def describe(doc: Doc, sentences: list[Sentence], pairs: Iterable[Pair]) -> list[Candidate]:
    """Look up each pair's roles. A labelled pair and a proposed one are described alike."""
    numbers = sentence_numbers(doc)
    candidates = []
    for entity, place, verb in pairs:
        sentence = sentences[numbers[verb.i]]
        x = sentences[numbers[entity.i]].argument(entity, verb, of_any_verb=True)
        y = sentence.argument(place, verb, of_any_verb=False)
        candidates.append(Candidate(x, y, sentence))
    return candidates
