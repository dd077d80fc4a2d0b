"""Give each finding its dates, its speaker and its words, and put a person's in story order."""

import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ...annotations.people import Person, people_by_token, person_key, speakers_by_token
from ...annotations.sentences import sentence_numbers
from ...annotations.storage import HAPPENED, get_whereabouts
from ...annotations.structure import get_sections
from ...annotations.whens import OPEN, Bounds, Dating, get_datings
from ...grammar import clauses
from ...grammar.status import status_of
from ..dating import Dater, ending
from .beliefs import Finding
from .sites import ABSENCE, ARRIVAL, DEPARTURE, PRESENCE, Site, subject_of

# With no place of their own, these verbs speak of the place where their subject last was.
_SEQUELS = {
    **dict.fromkeys("stay remain spend stop linger lodge live".split(), PRESENCE),
    **dict.fromkeys("leave depart sail weigh embark".split(), DEPARTURE),
}
_SEQUEL_SENTENCES = 3
_MIN_LINK_SCORE = 0.7


class Sighting(NamedTuple):
    site: Site
    role: str
    when: Bounds
    until: Bounds
    length: str | None
    words: Span
    speaker: Span | None
    evidence: tuple[tuple[Span, ...], ...]
    word: Token  # The one that gave the dates.


class Witness:
    """Reads one Doc's dates, claims and whereabouts records."""

    def __init__(self, doc: Doc) -> None:
        self.doc, self._dater = doc, Dater(doc, _MIN_LINK_SCORE)
        self._datings = {token.i: each for each in get_datings(doc) for token in each.event}
        self._events = sorted(self._datings)
        self._headings = {section.span.start: section.when for section in get_sections(doc)}
        self._sentence, self._speakers = sentence_numbers(doc), speakers_by_token(doc)
        self._people = {i: person_key(p.reference) for i, p in people_by_token(doc).items()}
        self._records = defaultdict(list)
        for record in get_whereabouts(doc):
            for token in record.place:
                self._records[token.i].append(record)

    def _dating(self, word: Token) -> Dating:
        if word.i in self._datings:
            return self._datings[word.i]
        span, status = self.doc[word.i : word.i + 1], status_of(word)
        claim = self._dater.claim(span, status, None)
        return Dating(span, status, claim.when, ending(claim, claim.when), claim.length)

    def _dating_word(self, site: Site) -> Token:
        """Return the event or verb above the place, or else its sentence's nearest event."""
        if site.governor.i in self._datings and any(self._dating(site.governor).when[:2]):
            return site.governor
        at = site.span.start
        n = bisect.bisect(self._events, at)
        near = (
            i
            for i in self._events[max(0, n - 1) : n + 1]
            if self._sentence[i] == self._sentence[at]
        )
        return site.verb or self.doc[min(near, key=lambda i: abs(i - at), default=site.governor.i)]

    def _sighting(self, site: Site, role: str, word: Token, words: Span) -> Sighting:
        _, _, when, until, length = self._dating(word)
        return Sighting(
            site, role, when, until, length, words, self._speakers.get(word.i), (), word
        )

    def sighting(self, finding: Finding) -> Sighting:
        site, (_, _, mention, *_), role = finding
        when = self._headings[site.heading.start] if site.heading and not site.verb else OPEN
        if any(when[:2]):
            when = when._replace(basis="carried")
            return Sighting(site, role, when, OPEN, None, site.span, None, (), site.span.root)
        word = self._dating_word(site)
        edges = [word.i, site.span.start, site.span.end - 1]
        if mention and self._sentence[mention.start] == self._sentence[site.span.start]:
            edges += [mention.start, mention.end - 1]
        evidence = tuple(
            tuple(record[:3])
            for record in self._records[site.span.root.i]
            if mention and record.entity.start <= mention.root.i < record.entity.end
        )
        words = self.doc[min(edges) : max(edges) + 1]
        return self._sighting(site, role, word, words)._replace(evidence=evidence)

    def sequels(self, last: Sighting, person: Person, end: int) -> Iterator[Sighting]:
        """Yield what the text goes on to say of a stay, up to `end`, with no word for its place."""
        first = last.word.i
        for verb in self.doc[first + 1 : end]:
            if self._sentence[verb.i] > self._sentence[first] + _SEQUEL_SENTENCES:
                return
            role = _SEQUELS.get(clauses.lemma(verb)) if clauses.is_verb(verb) else None
            subject = subject_of(verb) if role else None
            is_theirs = subject == last.site.subject or (
                subject is not None and self._people.get(subject.i) == person_key(person.reference)
            )
            has_object = any(child.dep_ in ("dobj", "nsubjpass") for child in verb.children)
            if role and is_theirs and (role == PRESENCE or not has_object):
                if self._dating(verb).status == HAPPENED:
                    yield self._sighting(last.site, role, verb, self.doc[verb.i : verb.i + 1])
                if role == DEPARTURE:
                    return


def _with_sequels(witness: Witness, person: Person, own: list[Sighting]) -> Iterator[Sighting]:
    starts = [*(each.word.i for each in own[1:]), len(witness.doc)]
    for each, end in zip(own, starts, strict=True):
        yield each
        if each.role in (ARRIVAL, PRESENCE):
            yield from witness.sequels(each, person, end)


def _in_story_order(sightings: Iterable[Sighting]) -> list[Sighting]:
    """Each takes the day of the one before it in the text, or the nearest that its dates allow."""
    day, keyed = date.min, []
    for each in sightings:
        earliest, latest = each.when[:2]
        day = min(max(day, earliest or date.min), latest or date.max)
        keyed.append((day, each))
    return [each for _, each in sorted(keyed, key=lambda pair: pair[0])]


def find_sightings(doc: Doc, findings: Iterable[Finding]) -> dict[Person, list[Sighting]]:
    """Return each person's, absences included. People are in the order of their first mention."""

    def text_order(each: Sighting) -> tuple[int, bool, int]:
        return each.word.i, each.role not in (DEPARTURE, ABSENCE), each.site.span.start

    witness, found = Witness(doc), defaultdict(list)
    for finding in findings:
        found[finding.candidate.person].append(witness.sighting(finding))
    return {
        person: _in_story_order(
            _with_sequels(witness, person, sorted(found[person], key=text_order))
        )
        for person in sorted(found, key=lambda person: person.reference.start)
    }
