"""`doc._.temporal`: a typed, read-only view of what the components stored, and its JSON."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from spacy.tokens import Doc, Span

from . import storage
from .sentences import sentence_numbers, sentence_words
from .storage import Answer

FORMAT_VERSION = 1


def _offsets(span: Span) -> dict[str, Any]:
    return {"start": span.start_char, "end": span.end_char}


def _span_json(span: Span) -> dict[str, Any]:
    return {**_offsets(span), "text": span.text}


@dataclass(frozen=True)
class Event:
    id: str
    span: Span
    event_class: str | None
    sentence: Span

    @property
    def text(self) -> str:
        return self.span.text

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            **_span_json(self.span),
            "class": self.event_class,
            "sentence": _offsets(self.sentence),
        }


@dataclass(frozen=True)
class Relation:
    """`source` stands before `target` in the text. BEFORE means that it is first in time too."""

    source: Event
    target: Event
    scheme: str
    label: str
    score: float | None

    def to_json(self) -> dict[str, Any]:
        return {
            "source": self.source.id,
            "target": self.target.id,
            "scheme": self.scheme,
            "label": self.label,
            "score": self.score,
        }


@dataclass(frozen=True)
class Role:
    label: str
    span: Span

    @property
    def text(self) -> str:
        return self.span.text


@dataclass(frozen=True)
class Frame:
    predicate: Span
    event: Event | None
    roles: tuple[Role, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "predicate": _span_json(self.predicate),
            "event": self.event and self.event.id,
            "roles": [{"label": role.label, **_span_json(role.span)} for role in self.roles],
        }


@dataclass(frozen=True)
class Whereabout:
    """Whether `entity` is at `place` before, during and after what `verb` tells."""

    entity: Span
    place: Span
    verb: Span
    event: Event | None
    before: Answer
    during: Answer
    after: Answer

    def to_json(self) -> dict[str, Any]:
        return {
            "entity": _span_json(self.entity),
            "place": _span_json(self.place),
            "verb": _span_json(self.verb),
            "event": self.event and self.event.id,
            **{anchor: getattr(self, anchor)._asdict() for anchor in storage.ANCHORS},
        }


class TemporalView:
    """What the pipeline found in one Doc. A part whose component did not run is empty."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc

    @cached_property
    def events(self) -> list[Event]:
        """The events in text order."""
        spans = storage.get_events(self.doc)
        if not spans:
            return []
        sentences = [self.doc[words[0] : words[-1] + 1] for words in sentence_words(self.doc)]
        numbers = sentence_numbers(self.doc)
        return [
            Event(f"e{index}", span, span.label_ or None, sentences[numbers[span.start]])
            for index, span in enumerate(spans, start=1)
        ]

    @cached_property
    def relations(self) -> list[Relation]:
        """The relations of both schemes. Removing an event removes its relations."""
        events = {(event.span.start, event.span.end): event for event in self.events}
        relations = []
        for scheme in storage.SCHEMES:
            for link in storage.get_links(self.doc, scheme):
                source = events.get((link.source.start, link.source.end))
                target = events.get((link.target.start, link.target.end))
                if source and target:
                    relations.append(Relation(source, target, scheme, link.label, link.score))
        return relations

    @cached_property
    def frames(self) -> list[Frame]:
        return [
            Frame(
                predicate,
                self._event_at.get(predicate.start),
                tuple(Role(role.label_, role) for role in roles),
            )
            for predicate, roles in storage.get_role_sets(self.doc)
        ]

    @cached_property
    def whereabouts(self) -> list[Whereabout]:
        return [
            Whereabout(entity, place, verb, self._event_at.get(verb.start), *answers)
            for entity, place, verb, answers in storage.get_placements(self.doc)
        ]

    @cached_property
    def _event_at(self) -> dict[int, Event]:
        return {token.i: event for event in self.events for token in event.span}

    def to_json(self) -> dict[str, Any]:
        """Return the whole result as plain data. Offsets count characters, end exclusive."""
        return {
            "format": FORMAT_VERSION,
            "id": self.doc._.document_id,
            "text": self.doc.text,
            "date": self.doc._.document_date,
            "meta": self.doc._.document_meta or {},
            "events": [event.to_json() for event in self.events],
            "relations": [relation.to_json() for relation in self.relations],
            "frames": [frame.to_json() for frame in self.frames],
            "whereabouts": [whereabout.to_json() for whereabout in self.whereabouts],
        }
