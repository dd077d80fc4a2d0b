"""Who might be at each mention of a place."""

import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy
from spacy.tokens import Doc, Span

from ...annotations.people import Person, person_key, writers_by_token
from ...annotations.sentences import paragraph_numbers, sentence_numbers
from ...annotations.structure import get_sections
from .sites import ARRIVAL, Site, bucket, is_proper
from .statements import stated_role
from .ties import NO_TIE, Layout, Mention, Tie, distance, is_subject, make_tie

_REACH = 500  # Tokens on either side within which someone must be mentioned.
_SECTION_REACH = 1200  # The same under a heading, within its section.
_N_NEAREST, _N_NAMED, _N_SALIENT = 4, 8, 2
_N_UNDER_HEADING = 14  # A dateline may place everyone whom its entry names.
_N_TIES = 3
_MIN_LIFE, _TIMES_THE_WRITER = 200, 8  # Mentions of a text's main person.
_FIRST_PERSON = {"i", "me", "my", "we", "us", "our"}
_GREETINGS = {"hi", "hello", "hey", "dear", "dearest", "thanks"}


class Candidate(NamedTuple):
    person: Person
    own: Span | None  # Their nearest mention. A writer may have none.
    through: Span | None  # That, or a nearer one of their group or ship.
    is_writer: bool
    is_named: bool
    is_at_hand: bool  # Whether they are in the place's sentence, or act under its dateline.
    mentions: list[Mention]  # Those within reach, and their groups', nearest first.
    beside: tuple[Mention, ...]  # Their mentions in the place's sentence, and their groups'.
    stated: str | None  # What a plain clause states of them and the place.
    ties: tuple[Tie, ...]
    cues: tuple[object, ...]

    @property
    def is_main(self) -> bool:
        """Whether this is the writer or a named person."""
        return self.person.kind == "person" and (self.is_writer or self.is_named)


def _is_named(person: Person) -> bool:
    """Count "Ann Lee" and "the Petrel", but not "I", "her son" or a headline's "Worker"."""
    names = [each for each in person.mentions if is_proper(each)]
    if len(names) != 1 or len(names[0]) > 1:
        return bool(names)
    word = names[0][0]
    return not (word.is_sent_start and word.pos_ == "NOUN")


def _is_greeted(mention: Span) -> bool:
    """Say whether it only opens a letter: "Dear Ann", or "To his sister." on a line of its own."""
    doc = mention.doc
    if mention.root.pos_ == "PRON":
        return False
    lead = doc[max(0, mention.start - 3) : mention.start]
    if to := next((each for each in lead if each.text in ("To", "TO")), None):
        rest = doc[mention.end : mention.end + 2]
        return (not to.i or "\n" in doc[to.i - 1].text) and "\n" in rest.text
    before = doc[max(0, mention.start - 1)]
    return before.lower_ in _GREETINGS and mention.root.pos_ == "PROPN"


def _is_a_move(site: Site) -> bool:
    return site.is_dateline or (is_proper(site.span) and stated_role(site) == ARRIVAL)


def _acts_in(section: Span, mentions: list[Mention]) -> bool:
    return any(m.is_a_subject and section.start <= m.at < section.end for m in mentions)


def _counted(doc: Doc, marks: Iterable[int]) -> list[int]:
    return numpy.bincount([*marks, len(doc)]).cumsum().tolist()


class Company:
    """One Doc's people, by where they are mentioned."""

    def __init__(self, doc: Doc, people: list[Person], sites: Sequence[Site]) -> None:
        self._by_key = {person_key(person.reference): person for person in people}
        self._n_most = max(len(each.mentions) * (each.kind == "person") for each in people)
        self._named = set(filter(_is_named, people))
        self._datelines = [site for site in sites if site.is_dateline]
        places = {site.place for site in sites}
        self._proper = {place for place in places if any(map(is_proper, place.mentions))}
        self._writers, self._sentence = writers_by_token(doc), sentence_numbers(doc)
        words = [word.lower_ for word in doc]
        self._layout = Layout(
            self._sentence,
            paragraph_numbers(doc),
            _counted(doc, (section.span.start for section in get_sections(doc))),
            _counted(doc, (site.span.start for site in sites)),
            _counted(doc, (site.span.start for site in sites if _is_a_move(site))),
            _counted(doc, (i for i, word in enumerate(words) if word == ";")),
            {self._sentence[site.span.start] for site in sites},
            {self._sentence[i] for i, word in enumerate(words) if word in _FIRST_PERSON},
        )
        self._members = {
            group: list(filter(None, map(self._by_key.get, map(person_key, group.members))))
            for group in people
        }
        spans = ((span, each) for each in people for span in each.mentions)
        mentions = (Mention.of(span, each) for span, each in spans if not _is_greeted(span))
        self._mentions = sorted(mentions, key=attrgetter("at"))
        self._heads = [mention.at for mention in self._mentions]

    def _writer_at(self, word: int) -> Person | None:
        reference = self._writers[word]
        writer = self._by_key.get(person_key(reference)) if reference else None
        return None if writer and self._is_a_biographer(writer) else writer

    def _is_a_biographer(self, writer: Person) -> bool:
        """The datelines and diary's notes in a long life are its subject's, not its author's."""
        return self._n_most > max(_MIN_LIFE, _TIMES_THE_WRITER * len(writer.mentions))

    def _between(self, start: int, end: int) -> list[Mention]:
        return self._mentions[bisect.bisect(self._heads, start) : bisect.bisect(self._heads, end)]

    def _around(self, site: Site) -> tuple[dict[Person, list[Mention]], Counter[Person]]:
        """Return each person's mentions and their groups', nearest first, and each one's weight."""
        at = site.span.start
        end = max(at + _REACH, min(site.heading.end, at + _SECTION_REACH) if site.heading else 0)
        near = ((distance(m, site, self._sentence), m) for m in self._between(at - _REACH, end))
        mentions: dict[Person, list[Mention]] = defaultdict(list)
        weights: dict[Person, int] = defaultdict(int)
        for gap, mention in sorted(near, key=itemgetter(0)):
            weight = 10_000 * (1 + mention.is_a_subject) // int(100 + gap)
            for person in (mention.person, *self._members[mention.person]):
                mentions[person].append(mention)
                weights[person] += weight
        return mentions, Counter(weights)

    def _beside(self, mentions: list[Mention], site: Site) -> tuple[Mention, ...]:
        numbers, own = self._sentence, self._sentence[site.span.start]
        return tuple([each for each in mentions if numbers[each.at] == own])

    def _is_home(self, site: Site) -> bool | None:
        """Say whether the place is that of the last dateline, if there has been one."""
        n = bisect.bisect(self._datelines, site.span.start, key=lambda each: each.span.start)
        return self._datelines[n - 1].place is site.place if n else None

    def candidates(self, site: Site) -> list[Candidate]:
        mentions, weights = self._around(site)
        writer, role = self._writer_at(site.span.start), stated_role(site)
        nearest = {id(own[0]): own[0] for own in mentions.values()}
        ranks = {mention: rank for rank, mention in enumerate(nearest)}
        salience = {person: rank for rank, (person, _) in enumerate(weights.most_common())}
        named = [person for person in mentions if person in self._named]
        n_named = _N_UNDER_HEADING if site.heading else _N_NAMED * (site.place in self._proper)
        chosen = [
            *filter(None, [writer]),
            *(person for person, own in mentions.items() if ranks[id(own[0])] < _N_NEAREST),
            *named[:n_named],
            *list(salience)[:_N_SALIENT],
        ]
        is_writers = site.is_subjectless and not any(is_subject(m, site) for m in nearest.values())
        is_peopled = bool(self._beside([*nearest.values()], site))
        is_home, found, heaviest = self._is_home(site), [], max([1, *weights.values()])
        ties: dict[tuple[int, bool], Tie] = {}  # A group's serve each of its members.

        def tie(mention: Mention, person: Person) -> Tie:
            if (key := (id(mention), mention.person is person)) not in ties:
                ties[key] = make_tie(mention, key[1], site, self._layout)
            return ties[key]

        for person in dict.fromkeys(chosen):
            every = mentions.get(person, [])
            through = next(iter(every), None)
            own = next((each for each in every if each.person is person), None)
            does_it = is_subject(through, site) or (person is writer and is_writers)
            kind = person.kind, person is writer, person is writer or person in self._named
            n_shared = len([each for each in every if each.person is not person])
            cues = (
                (role, does_it, own is through),
                kind,
                (kind, site.heading is not None, site.subject is None),
                (kind[2], min(ranks[id(through)], 9) if through else None),
                (kind[0], min(salience.get(person, 6), 6), writer is None),
                (kind, bucket(weights[person] // 100)),
                (kind[1], 5 * weights[person] // heaviest, writer is None),
                (kind[1], bucket(n_shared), site.heading is not None),
                (kind[1], is_peopled, is_writers, min(salience.get(person, 2), 2)),
                (kind, is_home, site.heading is not None),
            )
            tied = {id(each): each for each in filter(None, (through, own, *every[:_N_TIES]))}
            beside = self._beside(every, site)
            candidate = Candidate(
                person,
                own.span if own else None,
                through.span if through else None,
                person is writer,
                person in self._named,
                _acts_in(site.heading, every)
                if site.is_dateline and site.heading
                else bool(beside),
                every,
                beside,
                role if does_it else None,
                tuple(tie(each, person) for each in islice(tied.values(), _N_TIES)) or (NO_TIE,),
                cues,
            )
            found.append(candidate)
        return found
