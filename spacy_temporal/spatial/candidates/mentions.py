"""Candidates from who and where the text mentions. Roles add pairs, and rule none out."""

import bisect
from collections.abc import Iterator

from spacy.tokens import Doc, Token

from .cast import Cast
from .pairs import Pair, Sentence
from .sites import Sites, clock_of, is_subjectless
from .wide import wide_pairs

_N_PEOPLE = 4  # For each place, in its own sentence.
_REACH_TOKENS = 40
_ACROSS_TOKENS = 16  # How far apart the two may be, if they are in different sentences.


def _nearest(
    cast: Cast, people: list[Token], place: Token, clock: Token, reach: int
) -> list[Token]:
    """Return one mention for each person within reach, the nearest first."""

    def gap(head: Token) -> int:
        """The clock's own subject or object speaks for a person, and a possessive comes last."""
        tokens = min(abs(head.i - place.i), abs(head.i - clock.i))
        return tokens + 8 * (head.dep_ == "poss") - 8 * (head.head == clock)

    first, last = (
        bisect.bisect(people, place.i + side, key=lambda head: head.i)
        for side in (-reach - 1, reach)
    )
    chosen: dict[object, Token] = {}
    for head in sorted(people[first:last], key=gap):
        if head != clock and not (head.head == place and head.dep_ == "compound"):
            chosen.setdefault(cast.who(head), head)
    return list(chosen.values())


def _around(
    cast: Cast, place: Token, clock: Token, people: list[Token], earlier: list[Token]
) -> Iterator[Token]:
    yield from _nearest(cast, people, place, clock, _REACH_TOKENS)[:_N_PEOPLE]
    yield from _nearest(cast, earlier, place, clock, _ACROSS_TOKENS)[:1]
    if is_subjectless(clock) and (writer := cast.writer_near(clock)) is not None:
        yield writer


def mention_pairs(doc: Doc, sentences: list[Sentence]) -> Iterator[Pair]:
    """Yield the wide pairs, and pair each place with each further person around it, once."""
    cast, sites = Cast(doc), Sites(doc)
    earlier_people: list[Token] = []
    earlier_places: list[Token] = []
    placed: set[tuple[object, int]] = set()
    for sentence in sentences:
        pairs = list(wide_pairs(sentence))
        placed.update((cast.who(entity), place.i) for entity, place, _ in pairs)
        clocks = {place.i: verb for _, place, verb in reversed(pairs)}
        tokens = map(doc.__getitem__, sentence.words)
        places = [token for token in tokens if token.i in clocks or token in sites]
        heads = {place.i for place in places}
        people = list(cast.among(word for word in sentence.words if word not in heads))
        more: list[Pair] = []
        for place in places:
            if (clock := clocks[place.i] if place.i in clocks else clock_of(place)) is not None:
                around = _around(cast, place, clock, people, earlier_people)
                more += (Pair(head, place, clock) for head in around)
        for place in earlier_places[-1:]:
            for head in _nearest(cast, people, place, place, _ACROSS_TOKENS)[:1]:
                if (clock := clock_of(head)) is not None:
                    more.append(Pair(head, place, clock))
        for pair in more:
            key = cast.who(pair.entity), pair.place.i
            if key not in placed and pair.entity != pair.place:
                placed.add(key)
                pairs.append(pair)
        yield from sorted(pairs, key=lambda pair: (pair.place.i, pair.verb.i, pair.entity.i))
        earlier_people, earlier_places = people, places
