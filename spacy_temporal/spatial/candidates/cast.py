"""Whom each word means, as `people` found it."""

import bisect
from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, Token

from ...annotations.people import PersonKey, get_people, person_key, writers_by_token
from ...grammar.lexicon import BEING, is_a
from .wide import PRONOUNS

_WRITER_TOKENS = 2000
_PRONOUNS = PRONOUNS | set("my your his our their".split())


class Cast:
    def __init__(self, doc: Doc) -> None:
        self._doc, self._writers = doc, writers_by_token(doc)
        self.people: dict[int, PersonKey] = {}  # By the heads of their mentions.
        self.kinds: dict[PersonKey, str] = {}
        self._members: dict[PersonKey, set[PersonKey]] = {}
        self._heads: dict[PersonKey, list[int]] = {}
        self._covered: set[int] = set()
        for person in get_people(doc):
            key = person_key(person.reference)
            self.kinds[key], self._members[key] = person.kind, set(map(person_key, person.members))
            self._heads[key] = sorted(mention.root.i for mention in person.mentions)
            for head in self._heads[key]:
                if not person.members or head not in self.people:  # "Ann" heads "Ann and Tom" too.
                    self.people[head] = key
            self._covered.update(i for each in person.mentions for i in range(each.start, each.end))

    def who(self, head: Token) -> object:
        """Return what is the same for all mentions of one person."""
        return self.people.get(head.i, head.lower_)

    def are_together(self, first: int, second: int) -> bool:
        """Say whether one word means a member of the group that the other means."""
        one, other = self.people.get(first), self.people.get(second)
        return bool(one and other and (one in self._members[other] or other in self._members[one]))

    def among(self, words: Iterable[int]) -> Iterator[Token]:
        """Yield the people, and those whom `people` leaves out as being no one in particular."""
        for token in map(self._doc.__getitem__, words):
            if token.i in self.people:
                if token.dep_ != "det":
                    yield token
            elif token.i not in self._covered and token.dep_ not in ("compound", "attr", "det"):
                is_being = token.ent_type_ == "PERSON" or is_a(token, BEING)
                if token.is_alpha and (is_being or token.lower_ in _PRONOUNS):
                    yield token

    def writer_of(self, word: int) -> PersonKey | None:
        writer = self._writers[word]
        return None if writer is None else person_key(writer)

    def writer_near(self, word: Token) -> Token | None:
        """Return the nearest mention of whoever writes the word."""
        writer = self.writer_of(word.i)
        heads = self._heads.get(writer, []) if writer else []
        n = bisect.bisect(heads, word.i)
        near = [i for i in heads[max(0, n - 1) : n + 1] if abs(i - word.i) <= _WRITER_TOKENS]
        return self._doc[min(near, key=lambda i: abs(i - word.i))] if near else None
