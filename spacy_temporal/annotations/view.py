"""`doc._.temporal`: a typed, read-only view of what the components stored, and its JSON."""

import datetime
import html
import re
from collections import defaultdict
from functools import cached_property
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import TemporalError
from . import storage, whens
from .dates import iso_date
from .ordering import Ordering
from .results import (
    Event,
    Frame,
    Itinerary,
    Presence,
    Relation,
    Role,
    Stay,
    Time,
    When,
    Whereabout,
)
from .sentences import sentence_numbers, sentence_words

FORMAT_VERSION = 1


def _ends(span: Span) -> tuple[int, int]:
    return span.start, span.end


def _name_words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.lower()))


class TemporalView:
    """What the pipeline found in one Doc. A part whose component did not run is empty."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc

    @cached_property
    def events(self) -> list[Event]:
        """The events in text order."""
        spans = storage.get_events(self.doc)
        dated = {
            _ends(event): (status, self._when(when), self._when(until), length)
            for event, status, when, until, length in whens.get_datings(self.doc)
        }
        return [
            Event(
                f"e{index}",
                span,
                span.label_ or None,
                self._sentence_at[span.start],
                *dated.get(_ends(span), ()),
            )
            for index, span in enumerate(spans, start=1)
        ]

    @cached_property
    def times(self) -> list[Time]:
        return [
            Time(f"t{index}", span, span.label_ or None, span.kb_id_ or None)
            for index, span in enumerate(storage.get_times(self.doc), start=1)
        ]

    @cached_property
    def relations(self) -> list[Relation]:
        """The relations of both schemes. Removing an event removes its relations."""
        relations = []
        for scheme in storage.SCHEMES:
            for link in storage.get_links(self.doc, scheme):
                source, target = (self._event_on.get(_ends(span)) for span in link[:2])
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
        statuses = {span.start: span.label_ for span in self.doc.spans.get(whens.VERB_STATUSES, ())}
        return [
            Whereabout(
                entity,
                place,
                verb,
                self._event_at.get(verb.start),
                self._sentence_at[verb.start],
                statuses.get(verb.start),
                *answers,
            )
            for entity, place, verb, answers in storage.get_placements(self.doc)
        ]

    @cached_property
    def timeline(self) -> list[Event]:
        """The events, earliest start first. `order` says which are known to be in order."""
        found = (self._event_on.get(_ends(span)) for span in self.doc.spans.get(whens.TIMELINE, ()))
        return [event for event in found if event]

    @cached_property
    def itineraries(self) -> list[Itinerary]:
        records = {
            (record.entity.start, record.place.start, record.verb.start): index
            for index, record in enumerate(self.whereabouts)
        }
        mentions, stays = defaultdict(list), defaultdict(list)
        for person, mention in whens.MENTIONS.read(self.doc):
            mentions[_ends(person)].append(mention)
        for person, arrival, departure, evidence in whens.get_visits(self.doc):
            keys = ((entity.start, place.start, verb.start) for entity, place, verb in evidence)
            indexes = tuple(records[key] for key in keys if key in records)
            stay = Stay(evidence[0][1], self._when(arrival), self._when(departure), indexes)
            stays[_ends(person)].append(stay)
        return [
            Itinerary(" ".join(self.doc[a:b].text.split()), tuple(mentions[a, b]), tuple(own))
            for (a, b), own in stays.items()
        ]

    def order(self, a: Event | Span | str, b: Event | Span | str) -> str:
        """Say how the start of `a` stands to that of `b`: BEFORE, AFTER, SIMULTANEOUS or UNKNOWN.

        Each is an event, its span or its id.
        """
        first, second = self._find(a), self._find(b)
        if self._ordering.precedes(first, second):
            return "BEFORE"
        if self._ordering.precedes(second, first):
            return "AFTER"
        is_same = first is second or frozenset((first.id, second.id)) in self._simultaneous
        return "SIMULTANEOUS" if is_same else "UNKNOWN"

    def where(self, person: str, day: datetime.date | str) -> list[Presence]:
        """Return where a person was on a day, the certain answers first. None may be known.

        `person` is any of the names that the text uses, or a part of one.
        """
        on, words = datetime.date.fromisoformat(iso_date(day)), _name_words(person)
        exact = [each for each in self.itineraries if _name_words(each.name) == words]
        found = exact or [
            each
            for each in self.itineraries
            if words and any(words <= _name_words(mention.text) for mention in each.mentions)
        ]
        if len(names := sorted({each.name for each in found})) > 1:
            raise TemporalError(f"'{person}' may be any of {names}. Give one of those names.")
        stays = ((stay, stay.covers(on)) for each in found for stay in each.stays)
        answers = [Presence(stay.place, certainty, stay) for stay, certainty in stays if certainty]
        return sorted(answers, key=lambda answer: answer.certainty != "certain")

    def _find(self, event: Event | Span | str) -> Event:
        span = event.span if isinstance(event, Event) else event
        if isinstance(span, Span):
            found = self._event_on.get(_ends(span)) if span.doc is self.doc else None
        else:
            found = self._event_named.get(span)
        if found is None:
            raise TemporalError(
                f"{span!r} is no event of this Doc. Take one from `events`, or use "
                "spacy_temporal.relate for other spans."
            )
        return found

    def _when(self, bounds: whens.Bounds) -> When:
        time = self._time_at.get(bounds.time.start) if bounds.time else None
        return When(bounds.earliest, bounds.latest, bounds.basis, time)

    @cached_property
    def _ordering(self) -> Ordering:
        if whens.TIMELINE not in self.doc.spans:
            raise TemporalError("`order` needs the 'timeline' component. Do not disable it.")
        rows = whens.PRECEDENCES.read(self.doc)
        pairs = ([self._event_on.get(_ends(span)) for span in row] for row in rows)
        return Ordering(self.timeline, ((a, b) for a, b in pairs if a and b))

    @cached_property
    def _simultaneous(self) -> set[frozenset[str]]:
        found = (r for r in self.relations if (r.scheme, r.label) == ("start", "SIMULTANEOUS"))
        return {frozenset((relation.source.id, relation.target.id)) for relation in found}

    @cached_property
    def _sentence_at(self) -> list[Span]:
        sentences = [self.doc[words[0] : words[-1] + 1] for words in sentence_words(self.doc)]
        return [(sentences or [self.doc[:]])[number] for number in sentence_numbers(self.doc)]

    @cached_property
    def _time_at(self) -> dict[int, Time]:
        return {time.span.start: time for time in self.times}

    @cached_property
    def _event_named(self) -> dict[str, Event]:
        return {event.id: event for event in self.events}

    @cached_property
    def _event_on(self) -> dict[tuple[int, int], Event]:
        return {_ends(event.span): event for event in self.events}

    @cached_property
    def _event_at(self) -> dict[int, Event]:
        return {token.i: event for event in self.events for token in event.span}

    def to_html(self) -> str:
        """Return the page that `--format html` writes."""
        from ..formats.writing.page import format_page  # Late, as it belongs to a higher layer.

        return format_page([("text", self.to_json())])

    def _repr_html_(self) -> str:
        """Show that page in a notebook, in a frame that keeps its script and style apart."""
        style = "width:100%;height:640px;border:0"
        page = html.escape(self.to_html())
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'

    def to_json(self) -> dict[str, Any]:
        """Return the whole result as plain data. Offsets count characters, end exclusive."""
        return {
            "format": FORMAT_VERSION,
            "id": self.doc._.document_id,
            "text": self.doc.text,
            "date": self.doc._.document_date,
            "meta": self.doc._.document_meta or {},
            "events": [event.to_json() for event in self.events],
            "times": [time.to_json() for time in self.times],
            "relations": [relation.to_json() for relation in self.relations],
            "frames": [frame.to_json() for frame in self.frames],
            "whereabouts": [whereabout.to_json() for whereabout in self.whereabouts],
            "itineraries": [itinerary.to_json() for itinerary in self.itineraries],
            "timeline": [event.id for event in self.timeline],
        }
