"""Each person's sightings, with what the text goes on to say of each, in story order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from spacy.tokens import Doc, Token

from ...annotations.people import Person, people_by_token, person_key
from ...annotations.storage import HAPPENED
from ...grammar import clauses
from .beliefs import Finding
from .sites import ABSENCE, ARRIVAL, DEPARTURE, PRESENCE, Site, subject_of
from .statements import BOUND
from .witness import Sighting, Witness

# With no place of their own, these verbs speak of the one that their subject was at or bound for.
_SEQUELS = {
    **dict.fromkeys("arrive land".split(), ARRIVAL),
    **dict.fromkeys("stay remain spend stop linger lodge live".split(), PRESENCE),
    **dict.fromkeys("leave depart sail weigh embark".split(), DEPARTURE),
}
_SEQUEL_SENTENCES = 3


class _Story:
    def __init__(self, doc: Doc, sites: list[Site]) -> None:
        self.doc, self.witness = doc, Witness(doc, sites)
        self._placed = {site.verb.i for site in sites if site.verb and site.link != "for"}
        self._people = people_by_token(doc)

    def _is_theirs(self, verb: Token, last: Sighting, person: Person) -> bool:
        subject = subject_of(verb)
        if subject is None or last.site.subject is None:
            return subject is last.site.subject
        doer = self._people.get(subject.i)
        references = (doer.reference, *doer.members) if doer else ()
        is_among = person_key(person.reference) in map(person_key, references)
        return is_among or subject == last.site.subject

    def _sequels(self, last: Sighting, person: Person, end: int) -> Iterator[Sighting]:
        """Yield what the text says of a stay, up to `end`, with no word for its place."""
        first, sentence, state = last.word.i, self.witness.sentence, last.role
        for word in map(self.doc.__getitem__, range(first + 1, end)):
            if state == DEPARTURE or sentence[word.i] > sentence[first] + _SEQUEL_SENTENCES:
                return
            role = _SEQUELS.get(clauses.lemma(word)) if clauses.is_verb(word) else None
            if role and self._is_theirs(word, last, person):
                has_object = any(child.dep_ in ("dobj", "nsubjpass") for child in word.children)
                is_next = state in (BOUND, ARRIVAL) if role == ARRIVAL else state != BOUND
                if word.i in self._placed or not is_next:
                    return
                if self.witness.dating(word).status == HAPPENED and (
                    role == PRESENCE or not has_object
                ):
                    found = self.witness.told_by(word, last.site, state := role)
                    is_near = sentence[word.i] == sentence[first]
                    start = min(last.words.start if is_near else word.left_edge.i, word.i)
                    yield found._replace(words=self.doc[start : word.i + 1], is_sure=last.is_sure)

    def follow(self, person: Person, findings: list[Finding]) -> Iterator[Sighting]:
        own = sorted(
            map(self.witness.sighting, findings),
            key=lambda each: (each.word.i, each.role != DEPARTURE, each.site.span.start),
        )
        ends = [*(each.word.i + (each.role == BOUND) for each in own[1:]), len(self.doc)]
        for each, end in zip(own, ends, strict=True):
            is_told = each.role != ABSENCE and not each.site.is_dateline
            sequels = list(self._sequels(each, person, end)) if is_told else []
            if sequels and sequels[0].role == ARRIVAL:  # "Went to Rome, and arrived on the 5th."
                sequels[0] = sequels[0]._replace(evidence=each.evidence)
            elif each.role != BOUND:
                yield each
            yield from sequels


def _in_story_order(sightings: Iterable[Sighting]) -> list[Sighting]:
    """Each takes the day of the one before it in the text, or the nearest that its dates allow."""
    day, keyed = date.min, []
    for each in sightings:
        earliest, latest = each.when[:2]
        day = min(max(day, earliest or date.min), latest or date.max)
        keyed.append((day, each))
    return [each for _, each in sorted(keyed, key=lambda pair: pair[0])]


def find_sightings(
    doc: Doc, sites: list[Site], findings: Iterable[Finding]
) -> Iterator[tuple[Person, list[Sighting]]]:
    """Yield each person's, absences included. People are in the order of their first mention."""
    story, found = _Story(doc, sites), defaultdict(list)
    for finding in findings:
        found[finding.candidate.person].append(finding)
    for person in sorted(found, key=lambda person: person.reference.start):
        yield person, _in_story_order(story.follow(person, found[person]))
