"""Who might be at each mention of a place."""

import bisect
from collections import Counter, defaultdict
from itertools import islice
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ...annotations.people import Person, person_key, writers_by_token
from ...annotations.sentences import sentence_numbers
from .sites import Site, bucket, is_proper
from .statements import stated_role
from .ties import Mention, Tie, distance, is_subject, make_tie

_REACH = 400  # Tokens on either side within which someone must be mentioned.
_N_NEAREST, _N_NAMED, _N_SALIENT = 4, 5, 2
_N_UNDER_HEADING = 10  # A dateline may place everyone whom its entry names.
_N_TIES = 3
_GREETINGS = {"hi", "hello", "hey", "dear", "dearest", "thanks"}


class Candidate(NamedTuple):
    person: Person
    own: Span | None  # Their nearest mention. A writer may have none.
    through: Span | None  # That, or a nearer one of their group or ship.
    is_writer: bool
    is_named: bool
    is_at_hand: (
        bool  # Whether they are in the place's sentence, or do something under its dateline.
    )
    beside: tuple[Mention, ...]  # Their mentions in the place's sentence, and their groups'.
    stated: str | None  # What a plain clause states of them and the place.
    ties: tuple[Tie, ...]
    cues: tuple[object, ...]


def _is_named(person: Person) -> bool:
    """Count "Ann Lee" and "the Petrel", but not "I" or "her son"."""
    return any(map(is_proper, person.mentions))


def _is_greeted(mention: Span) -> bool:
    before = mention.doc[max(0, mention.start - 1)]
    return before.lower_ in _GREETINGS and mention.root.pos_ == "PROPN"


class Company:
    """One Doc's people, by where they are mentioned."""

    def __init__(self, doc: Doc, people: list[Person]) -> None:
        self._by_key = {person_key(person.reference): person for person in people}
        self._named = set(filter(_is_named, people))
        self._writers, self._sentence = writers_by_token(doc), sentence_numbers(doc)
        self._members = {
            group: list(filter(None, map(self._by_key.get, map(person_key, group.members))))
            for group in people
        }
        spans = ((span, each) for each in people for span in each.mentions)
        mentions = (Mention.of(span, each) for span, each in spans if not _is_greeted(span))
        self._mentions = sorted(mentions, key=lambda mention: mention.head.i)
        self._heads = [mention.head.i for mention in self._mentions]

    def _writer_at(self, word: int) -> Person | None:
        reference = self._writers[word]
        return self._by_key.get(person_key(reference)) if reference else None

    def _around(self, site: Site) -> tuple[dict[Person, list[Mention]], Counter[Person]]:
        """Return each person's mentions and their groups', nearest first, and each one's weight."""
        at = site.span.start
        first, last = (bisect.bisect(self._heads, at + side) for side in (-_REACH, _REACH))
        near = ((distance(each, site, self._sentence), each) for each in self._mentions[first:last])
        mentions: dict[Person, list[Mention]] = defaultdict(list)
        weights: Counter[Person] = Counter()
        for gap, mention in sorted(near, key=lambda pair: pair[0]):
            for person in (mention.person, *self._members[mention.person]):
                mentions[person].append(mention)
                weights[person] += 10_000 * (1 + mention.is_a_subject) // int(100 + gap)
        return mentions, weights

    def _beside(self, mentions: list[Mention], site: Site) -> tuple[Mention, ...]:
        sentence = self._sentence[site.span.start]
        return tuple(each for each in mentions if self._sentence[each.head.i] == sentence)

    def _is_at_hand(self, mentions: list[Mention], site: Site) -> bool:
        if site.is_dateline and (section := site.heading):
            return any(m.is_a_subject and section.start <= m.head.i < section.end for m in mentions)
        return bool(self._beside(mentions, site))

    def candidates(self, site: Site) -> list[Candidate]:
        mentions, weights = self._around(site)
        writer, role = self._writer_at(site.span.start), stated_role(site)
        nearest = list(dict.fromkeys(own[0] for own in mentions.values()))
        ranks = {mention: rank for rank, mention in enumerate(nearest)}
        salience = {person: rank for rank, (person, _) in enumerate(weights.most_common())}
        named = [person for person in mentions if person in self._named]
        chosen = [
            *filter(None, [writer]),
            *(person for person, own in mentions.items() if ranks[own[0]] < _N_NEAREST),
            *named[: _N_UNDER_HEADING if site.heading else _N_NAMED],
            *list(salience)[:_N_SALIENT],
        ]
        is_writers = site.is_subjectless and not any(is_subject(each, site) for each in nearest)
        found = []
        for person in dict.fromkeys(chosen):
            every = mentions.get(person, [])
            through = next(iter(every), None)
            own = next((each for each in every if each.person is person), None)
            does_it = is_subject(through, site) or (person is writer and is_writers)
            kind = person.kind, person is writer, person is writer or person in self._named
            n_shared = sum(each.person is not person for each in every)
            cues = (
                (role, does_it, own is through),
                kind,
                (kind, site.heading is not None, site.subject is None),
                (kind[2], min(ranks[through], 9) if through else None),
                (kind[0], min(salience.get(person, 6), 6), writer is None),
                (kind, bucket(weights[person] // 100)),
                (kind[1], 5 * weights[person] // max([1, *weights.values()]), writer is None),
                (kind[1], bucket(n_shared), site.heading is not None),
            )
            tied = dict.fromkeys(filter(None, (through, own, *every[:_N_TIES])))
            first: list[Mention | None] = [*islice(tied, _N_TIES)] or [None]
            candidate = Candidate(
                person,
                own.span if own else None,
                through.span if through else None,
                person is writer,
                person in self._named,
                self._is_at_hand(every, site),
                self._beside(every, site),
                role if does_it else None,
                tuple(make_tie(each, person, site, self._sentence) for each in first),
                cues,
            )
            found.append(candidate)
        return found
