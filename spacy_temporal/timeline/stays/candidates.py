"""Who might be at each mention of a place, and what the text's shape says of each."""

import bisect
from collections import Counter, defaultdict
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ...annotations.people import Person, get_people, person_key, writers_by_token
from ...annotations.sentences import sentence_numbers
from .sites import Site, bucket, climb, is_proper
from .statements import stated_role

_REACH = 400  # Tokens on either side within which someone must be mentioned.
_N_NEAREST, _N_NAMED, _N_SALIENT = 5, 4, 2
_N_UNDER_HEADING = 8  # A dateline may place everyone whom its entry names.


class Candidate(NamedTuple):
    person: Person
    own: Span | None  # Their nearest mention. A writer may have none.
    through: Span | None  # That, or a nearer one of their group or ship.
    is_writer: bool
    stated: str | None  # What a plain clause states of them and the place.
    cues: tuple[object, ...]


class _Mention(NamedTuple):
    span: Span
    head: Token
    person: Person


def is_named(person: Person) -> bool:
    return any(map(is_proper, person.mentions))


def _first_partner(word: Token) -> Token:
    return next((each for each in climb(word) if each.dep_ not in ("conj", "appos")), word)


def _path(start: Token, end: list[Token]) -> tuple[str, ...] | None:
    """Return the relations that lead up from a word, and then down to the first of `end`."""
    depths = {token.i: depth for depth, token in enumerate(end)}
    line = climb(start)
    for height, token in enumerate(line):
        if token.i in depths:
            down = (each.dep_ for each in reversed(end[: depths[token.i]]))
            return (*(each.dep_ for each in line[:height]), "^", *down)
    return None


class Company:
    """One Doc's people, by where they are mentioned."""

    def __init__(self, doc: Doc) -> None:
        people = get_people(doc)
        self.by_key = {person_key(person.reference): person for person in people}
        self.named = set(filter(is_named, people))
        self.writers, self.sentence = writers_by_token(doc), sentence_numbers(doc)
        self._members = {
            group: [self.by_key[k] for k in map(person_key, group.members) if k in self.by_key]
            for group in people
        }
        mentions = (_Mention(span, span.root, each) for each in people for span in each.mentions)
        self._mentions = sorted(mentions, key=lambda mention: mention.head.i)
        self._heads = [mention.head.i for mention in self._mentions]

    def writer_at(self, word: int) -> Person | None:
        reference = self.writers[word]
        return self.by_key.get(person_key(reference)) if reference else None

    @staticmethod
    def _is_subject(mention: _Mention | None, site: Site) -> bool:
        return mention is not None and _first_partner(mention.head) == site.subject

    @staticmethod
    def _is_own(site: Site) -> bool:
        """Say whether the clause leaves its subject out, as a diary's "Reached Lyon" does."""
        return bool(site.verb and not site.subject and _first_partner(site.verb).is_sent_start)

    def _distance(self, mention: _Mention, site: Site, line: list[Token]) -> float:
        """Grammar counts in the sentence itself. Elsewhere an earlier subject is nearest."""
        head, gap = mention.head, mention.head.i - site.span.start
        if self._is_subject(mention, site):
            return 0
        if self.sentence[head.i] == self.sentence[site.span.start]:
            return len(_path(head, line) or line) + abs(gap) / 100
        return 20 + abs(gap) * (2 if gap > 0 else 1) + 15 * (not head.dep_.startswith("nsubj"))

    def candidates(self, site: Site) -> list[Candidate]:
        at, line = site.span.start, climb(site.span.root)
        first, last = (bisect.bisect(self._heads, at + side) for side in (-_REACH, _REACH))
        near = sorted(
            ((self._distance(each, site, line), each) for each in self._mentions[first:last]),
            key=lambda pair: pair[0],
        )
        own: dict[Person, _Mention] = {}
        through: dict[Person, _Mention] = {}
        weights: dict[Person, float] = defaultdict(float)
        for distance, mention in near:
            own.setdefault(mention.person, mention)
            for person in (mention.person, *self._members[mention.person]):
                through.setdefault(person, mention)
                weights[person] += (1 + mention.head.dep_.startswith("nsubj")) / (100 + distance)
        ranks = {person: rank for rank, person in enumerate(through)}
        salience = {p: rank for rank, (p, _) in enumerate(Counter(weights).most_common())}
        named = [person for person in through if person in self.named]
        chosen = [
            *filter(None, [writer := self.writer_at(at)]),
            *(
                p
                for p, mention in through.items()
                if ranks[p] < _N_NEAREST or mention is near[0][1]
            ),
            *named[: _N_UNDER_HEADING if site.heading else _N_NAMED],
            *list(salience)[:_N_SALIENT],
        ]
        found, role = [], stated_role(site)
        for person in dict.fromkeys(chosen):
            mention, nearest = own.get(person), through.get(person)
            kind = person.kind, person is writer, person is writer or person in self.named
            is_subject = self._is_subject(nearest, site) or (
                person is writer and self._is_own(site)
            )
            stated = role if is_subject else None
            cues = (
                (role, is_subject, mention is nearest),
                kind,
                (kind, site.heading is not None, site.subject is None),
                (kind[2], min(ranks.get(person, 9), 9)),
                (kind[0], min(salience.get(person, 6), 6), writer is None),
                (kind, bucket(int(100 * weights.get(person, 0)))),
                (kind[1], mention is nearest, mention and bucket(mention.head.i - at)),
                *self._cues(nearest, site, line),
            )
            spans = (each and each.span for each in (mention, nearest))
            found.append(Candidate(person, *spans, person is writer, stated, cues))
        return found

    def _cues(self, mention: _Mention | None, site: Site, line: list[Token]) -> tuple[object, ...]:
        if mention is None:
            return (None,) * 11
        head, at = mention.head, site.span.start
        apart = bucket(self.sentence[head.i] - self.sentence[at])
        path = None if apart else _path(head, line)
        turn = path.index("^") if path else 0
        partner = _first_partner(head)
        is_under = site.heading is not None and site.heading.start <= head.i < site.heading.end
        return (
            (apart, head.dep_),
            bucket(head.i - at),
            (site.roles.get(head.i), site.roles.get(site.span.root.i)),
            (site.roles.get(head.i), head.dep_, apart == 0),
            path if path and len(path) < 7 else bool(path),
            path and path[:turn][-3:],
            path and path[turn:][:3],
            (head == site.subject, partner == site.subject, site.subject and site.subject.dep_),
            (head.lower_ if head.pos_ == "PRON" else head.tag_, apart == 0),
            (partner.head.lower_ if partner.dep_ == "pobj" else partner.dep_, apart == 0),
            (is_under, site.span.start <= head.i < site.span.end, head.head == site.governor),
        )
