"""A candidate as `SpatialScenes` reads it: the words that bear on it, and what links them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ...annotations.sentences import sentence_numbers
from ...grammar.clauses import is_verb, lemma, tense
from ...grammar.status import status_of
from ...heads.cues import bucket_cues
from ..candidates.cast import Cast
from ..candidates.pairs import Candidate
from ..candidates.phrases import preposition_of
from ..candidates.sites import Sites, above, is_subjectless
from .items import role_cues

N_TRAIT_BUCKETS, N_SCENE_BUCKETS = 512, 4096
_MAX_WORDS = 40
_NEAR_TOKENS = 40
_SILENT = {"det", "punct", "dep", "compound", "amod", "nummod", "cc", "case"}
_SUBJECT_SHARING = {"conj", "xcomp", "advcl", "pcomp", "prep", "acomp", "pobj"}


class Scene(NamedTuple):
    words: list[int]  # Rows of the states, in text order.
    traits: list[tuple[int, ...]]  # Each word's, in this pair.
    heads: list[int]  # The position of the nearest of the words above each, or -1.
    focus: list[int]  # The positions of the entity, the place, the verb and the entity's governor.
    cues: tuple[int, ...]


def _size(gap: int) -> int:
    return min(abs(gap).bit_length(), 6) * (1 if gap > 0 else -1)


def _subject(verb: Token) -> Token | None:
    for each in (verb, *above(verb)):
        own = next((child for child in each.children if child.dep_.startswith("nsubj")), None)
        if each.dep_ in ("acl", "relcl") and (own is None or own.tag_.startswith("W")):
            return each.head
        if own is not None or each.dep_ not in _SUBJECT_SHARING:
            return own
    return None


class _Word(NamedTuple):
    """What the pairs of a sentence ask again and again of its words."""

    line: list[int]  # The word and those above it.
    dep: str
    below: list[int]  # Its children that say something, with the objects of its prepositions.


class SceneReader:
    """Describes the candidates of one Doc."""

    def __init__(self, doc: Doc) -> None:
        self._doc, self._cast, self._sites = doc, Cast(doc), Sites(doc)
        self._sentence = sentence_numbers(doc)
        self._word = lru_cache(maxsize=512)(self._read_word)
        self._clock_cues = lru_cache(maxsize=16)(self._read_clock)

    def _read_word(self, at: int) -> _Word:
        token = self._doc[at]
        below = [child for child in token.children if child.dep_ not in _SILENT]
        below += [c for child in below if child.dep_ in ("prep", "agent") for c in child.rights]
        line = [at, *(each.i for each in above(token))]
        kept = [
            child.i for child in below if not child.is_space and abs(child.i - at) < _NEAR_TOKENS
        ]
        return _Word(line, token.dep_, kept)

    def _path(self, start: int, end: int) -> tuple[list[int], list[int]]:
        """Return the words up from each end, to where they meet. The first list holds that word."""
        up, down = self._word(start).line, self._word(end).line
        shared = next((n for n, word in enumerate(up) if word in down), None)
        return (up, down) if shared is None else (up[: shared + 1], down[: down.index(up[shared])])

    def _shape(self, start: int, end: int) -> tuple[object, ...]:
        if self._sentence[start] != self._sentence[end]:
            return (self._word(start).dep,)
        up, down = self._path(start, end)
        return *(self._word(i).dep for i in up[:-1]), "^", *(self._word(i).dep for i in down[::-1])

    def _read_clock(self, at: int, clock: int) -> tuple[object, ...]:
        place, verb = self._doc[at], self._doc[clock]
        preposition, known = preposition_of(place), self._sites.places.get(at)
        link = preposition.lower_ if preposition is not None else place.dep_
        governor = (preposition if preposition is not None else place).head
        return (
            lemma(verb),
            (lemma(verb), link, governor == verb),
            (link, governor == verb, governor.pos_),
            (lemma(governor), link),
            status_of(verb),
            (tense(verb), verb.tag_, verb.dep_),
            self._shape(at, clock)[:5],
            "name" if place.pos_ == "PROPN" else lemma(place),
            (known is not None, known and known.geo and known.geo.kind, place.pos_),
            (at in self._cast.people, self._sentence[at] - self._sentence[clock]),
        )

    def _kinship(self, entity: int, word: int) -> int:
        """Return 3 for the entity, 2 for its other mentions, 1 for its group's or members'."""
        people = self._cast.people
        if word == entity or (word in people and people[word] == people.get(entity)):
            return 2 + (word == entity)
        return int(self._cast.are_together(entity, word))

    def _entity_cues(
        self, entity: Token, place: Token, verb: Token, own: Token
    ) -> Iterator[object]:
        person, subject = self._cast.people.get(entity.i), _subject(verb)
        is_writer = person is not None and person == self._cast.writer_of(verb.i)
        acts = is_subjectless(verb) and is_writer
        part = self._kinship(entity.i, subject.i) if subject is not None else -1 - acts
        preposition = preposition_of(entity)
        yield part
        yield part, lemma(place) if place.pos_ == "ADV" else place.dep_, is_writer
        yield person and self._cast.kinds[person], entity.pos_, entity.i in self._sites.places
        yield "name" if entity.pos_ == "PROPN" else lemma(entity)
        yield entity.dep_, preposition is not None and preposition.lower_, own == verb
        yield lemma(own) if own != verb else None
        yield (status_of(own), own.tag_, own.dep_) if own != verb and is_verb(own) else None
        yield self._shape(entity.i, verb.i)[:5]
        yield self._shape(entity.i, place.i)[:6]
        yield _size(entity.i - place.i)
        yield _size(entity.i - verb.i)
        yield max(-2, min(self._sentence[entity.i] - self._sentence[verb.i], 1)), acts

    def scene(self, candidate: Candidate) -> Scene:
        entity, place, verb = candidate.entity.head, candidate.place.head, candidate.place.verb
        # The writer of a clause with no subject may be mentioned far off.
        is_far = self._sentence[verb.i] - self._sentence[entity.i] not in (0, 1)
        own = verb if is_far else next(filter(is_verb, above(entity)), entity)
        focus = [entity.i, place.i, verb.i, own.i]
        to_entity, to_place = (
            {word for half in self._path(head, verb.i) for word in half}
            for head in (verb.i if is_far else entity.i, place.i)
        )
        words = self._choose_words(candidate, focus, to_entity | to_place)
        roles = {
            i: label
            for label, start, end in (
                (r.label_, r.start, r.end) for r in candidate.place.frame.roles
            )
            for i in range(start, end)
        }
        places, people = self._sites.places, self._cast.people
        traits = []
        x, y, clock, governor = focus
        for i in words:
            own_traits = (
                (i == x, i == y, i == clock, i == governor),
                (i in to_entity, i in to_place, self._sentence[i] == self._sentence[clock]),
                (i in people, self._kinship(x, i)),
                (i in places, i in places and places[i] is places.get(y)),
                self._word(i).dep,
                roles.get(i),
            )
            traits.append(bucket_cues(own_traits, N_TRAIT_BUCKETS))
        cues = (
            *role_cues(candidate),
            *self._clock_cues(place.i, verb.i),
            *self._entity_cues(entity, place, verb, own),
        )
        buckets = bucket_cues(cues, N_SCENE_BUCKETS)
        at = {word: position for position, word in enumerate(words)}
        heads = [next((at[i] for i in self._word(word).line[1:] if i in at), -1) for word in words]
        return Scene(words, traits, heads, [at[word] for word in focus], buckets)

    def _choose_words(self, candidate: Candidate, focus: list[int], paths: set[int]) -> list[int]:
        """Keep the paths between the heads, what hangs on them, and the other people and places."""
        words = {*focus, *paths}
        words.update(child for word in paths for child in self._word(word).below)
        near = candidate.sentence.near(focus[2], _NEAR_TOKENS)
        words.update(i for i in near if i in self._cast.people or i in self._sites.places)
        if len(words) <= _MAX_WORDS:
            return sorted(words)
        ranked = sorted(words, key=lambda i: (min(abs(i - head) for head in focus), i))
        return sorted(ranked[:_MAX_WORDS])
