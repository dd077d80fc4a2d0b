"""The labelled stays of a training Doc, whatever people and places that Doc was given."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import torch
from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example
from torch import Tensor

from ...annotations.people import Person, get_people, person_key, writers_by_token
from ...annotations.stays import get_stays
from ...heads.scoring import prf
from .candidates import Candidate
from .reading import Wording, find_wording
from .scenes import Survey
from .sites import ABSENCE, ELSEWHERE, LABELS, NONE, Site, is_proper

# Span groups. A span's `kb_id` is the number of a labelled person or place.
WHO, WHO_WRITES, WHERE = "labelled_people", "labelled_writers", "labelled_places"
SIGHTINGS = "labelled_sightings"  # On a place's mention, with a label and the person's number.


class Key:
    """Tells which labelled person or place some words mean."""

    def __init__(self, doc: Doc) -> None:
        self._people, self._writers, self._places = (
            {
                i: span.kb_id_
                for span in sorted(doc.spans[group], key=len, reverse=True)
                for i in range(span.start, span.end)
            }
            for group in (WHO, WHO_WRITES, WHERE)
        )
        self._proper = {span.kb_id_ for span in doc.spans[WHO] if is_proper(span)}
        self._exact = {(span.start, span.end): span.kb_id_ for span in doc.spans[WHERE]}
        self._sightings: dict[tuple[str, str | None], list[Span]] = defaultdict(list)
        for span in doc.spans[SIGHTINGS]:
            self._sightings[span.kb_id_, self.place(span)].append(span)

    @cached_property
    def stays(self) -> set[tuple[str, str | None]]:
        found = self._sightings.items()
        return {pair for pair, own in found if any(span.label_ != ABSENCE for span in own)}

    def person(self, mention: Span) -> str | None:
        return self._people.get(mention.end - 1) or self._people.get(mention.root.i)

    def writer(self, word: int) -> str | None:
        return self._writers.get(word)

    def place(self, mention: Span) -> str | None:
        exact = self._exact.get((mention.start, mention.end))
        return exact or self._places.get(mention.root.i) or self._places.get(mention.start)

    def _named(self, person: Person, word: int | None) -> str | None:
        """Return whom a reader would take the person's name for. `word` is one that they write."""
        if word is not None:
            return self.writer(word)
        names = [each for each in person.mentions if is_proper(each)]
        fullest = [each for each in names if each[-1].text in person.name] or names
        votes = Counter(map(self.person, fullest or person.mentions)).most_common(1)
        who = votes[0][0] if votes else None
        return who if names or who not in self._proper else None

    def answer(self, site: Site, candidate: Candidate) -> bool:
        """Say whether a stay under this person's name, and this place's, would be true."""
        who = self._named(candidate.person, site.span.start if candidate.is_writer else None)
        mentions, name = site.place.mentions, site.place.name.lower().split()
        spelt = (each for each in mentions if each.text.lower().split() == name)
        return (who, self.place(next(spelt, mentions[0]))) in self.stays

    def label(self, site: Site, candidate: Candidate) -> str:
        """A candidate is whoever their nearest mention means, so wrong joins teach nothing."""
        span, own = site.span, candidate.own
        who = (candidate.is_writer and self.writer(span.start)) or (own and self.person(own))
        shown = self._sightings.get((who or "", self.place(span)), [])
        here = (each.label_ for each in shown if each.start < span.end and span.start < each.end)
        return next(here, ELSEWHERE if any(each.label_ != ABSENCE for each in shown) else NONE)


class Lesson(NamedTuple):
    wording: Wording
    labels: Tensor  # One for each pair.
    answers: Tensor  # One for each question.


def make_lessons(example: Example) -> list[Lesson]:
    """Return one for each scene."""
    if SIGHTINGS not in example.reference.spans:
        return []
    key, survey, lessons = Key(example.reference), Survey(example.predicted), []
    for scene in survey.scenes():
        labels = torch.tensor([LABELS.index(key.label(*pair[:2])) for pair in scene])
        asked = {pair.question: pair for pair in scene}
        answers = torch.tensor([key.answer(*pair[:2]) for pair in asked.values()])
        lessons.append(Lesson(find_wording(scene), labels, answers))
    return lessons


def score_stays(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """Score the pairs of a person and a place that have a stay, however many visits it makes."""
    score = PRFScore()
    for example in examples:
        if SIGHTINGS in example.reference.spans:
            doc, key = example.predicted, Key(example.reference)
            writers, who = writers_by_token(doc), {}
            for person in get_people(doc):
                votes = Counter(map(key.person, person.mentions)).most_common(1)
                who[person_key(person.reference)] = votes[0][0] if votes else None
            who |= {person_key(w): key.writer(i) for i, w in enumerate(writers) if w}
            found = {
                (who[person_key(s.person)] or s.person.kb_id_, key.place(s.place) or s.place.text)
                for s in get_stays(doc)
                if not s.is_absence
            }
            score.score_set(found, key.stays)
    return prf("stays", score)
