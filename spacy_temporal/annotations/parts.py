"""Build the typed parts of a result from what the components stored, and join them by id."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from spacy.tokens import Span

from . import storage, structure, whens
from .entries import get_entries
from .people import PersonKey, get_people, person_key, speakers_by_token
from .places import get_places
from .results import (
    Entry,
    Event,
    Frame,
    Itinerary,
    Page,
    Person,
    Place,
    Relation,
    Role,
    Section,
    Stay,
    Time,
    When,
    Whereabout,
)
from .sentences import sentence_numbers, sentence_words
from .sharing import SharingView, part
from .stays import MENTIONS, get_stays
from .tables import ends, read_spans, text_of


def _starts(spans: Iterable[Span]) -> tuple[int, ...]:
    return tuple(span.start_char for span in spans)


class Parts(SharingView):
    """A part whose component did not run is empty."""

    @part
    def pages(self) -> list[Page]:
        return [Page(span, span.kb_id_) for span in read_spans(self.doc, structure.PAGES)]

    @part
    def sections(self) -> list[Section]:
        authors, places = (
            {ends(section): other for section, other in table.read(self.doc)}
            for table in (structure.SECTION_AUTHORS, structure.SECTION_PLACES)
        )
        return [
            Section(
                span,
                self._when(when),
                self._person(authors.get(ends(span))),
                self._place(places.get(ends(span))),
                kind or None,
            )
            for span, when, kind in structure.get_sections(self.doc)
        ]

    @part
    def people(self) -> list[Person]:
        return list(self._people.values())

    @part
    def places(self) -> list[Place]:
        found = {f"l{n}": place for n, place in enumerate(get_places(self.doc), start=1)}
        ids = {ends(mention): key for key, place in found.items() for mention in place.mentions}
        return [
            Place(key, p.name, p.mentions, ids.get(ends(p.within)) if p.within else None, p.geo)
            for key, p in found.items()
        ]

    @part
    def events(self) -> list[Event]:
        """The events in text order."""
        speakers = speakers_by_token(self.doc)
        dated: dict[tuple[int, int], dict[str, Any]] = {
            ends(event): {
                "status": status,
                "when": self._when(when),
                "until": self._when(until),
                "length": length,
            }
            for event, status, when, until, length in whens.get_datings(self.doc)
        }
        return [
            Event(
                f"e{index}",
                span,
                span.label_ or None,
                self._sentence_at[span.start],
                said_by=self._person(speakers.get(span.start)),
                **dated.get(ends(span), {}),
            )
            for index, span in enumerate(storage.get_events(self.doc), start=1)
        ]

    @part
    def times(self) -> list[Time]:
        zones = {ends(span): span.kb_id_ for span in read_spans(self.doc, whens.TIME_ZONES)}
        return [
            Time(f"t{index}", span, span.label_ or None, span.kb_id_ or None, zones.get(ends(span)))
            for index, span in enumerate(storage.get_times(self.doc), start=1)
        ]

    @part
    def relations(self) -> list[Relation]:
        """The relations of both schemes. Removing an event removes its relations."""
        relations = []
        for scheme in storage.SCHEMES:
            for link in storage.get_links(self.doc, scheme):
                source, target = (self._event_on.get(ends(span)) for span in link[:2])
                if source and target:
                    relations.append(Relation(source, target, scheme, link.label, link.score))
        return relations

    @part
    def frames(self) -> list[Frame]:
        return [
            Frame(
                predicate,
                self._event_at.get(predicate.start_char),
                tuple(Role(role.label_, role) for role in roles),
            )
            for predicate, roles in storage.get_frames(self.doc)
        ]

    @part
    def whereabouts(self) -> list[Whereabout]:
        statuses = {s.start_char: s.label_ for s in read_spans(self.doc, whens.VERB_STATUSES)}
        return [
            Whereabout(
                entity,
                place,
                verb,
                self._event_at.get(verb.start_char),
                self._sentence_at[verb.start],
                statuses.get(verb.start_char),
                *answers,
            )
            for entity, place, verb, answers in storage.get_whereabouts(self.doc)
        ]

    @part
    def timeline(self) -> list[Event]:
        """The events, earliest start first. `order` says which are known to be in order."""
        return list(self._events_on(read_spans(self.doc, whens.TIMELINE)))

    @part
    def itineraries(self) -> list[Itinerary]:
        records = {_starts((r.entity, r.place, r.verb)): n for n, r in enumerate(self.whereabouts)}
        mentions = defaultdict(list)
        for named, mention in MENTIONS.read(self.doc):
            mentions[ends(named)].append(mention)
        found: dict[PersonKey, tuple[Span, list[Stay], list[Stay]]] = {}
        for each in get_stays(self.doc):
            place = self._place(each.place)
            stay = Stay(
                each.place,
                self._when(each.arrival),
                self._when(each.departure),
                tuple(records[key] for key in map(_starts, each.evidence) if key in records),
                place.id if place else None,
                self._person(each.said_by),
                each.support,
            )
            _, stays, absences = found.setdefault(person_key(each.person), (each.person, [], []))
            (absences if each.is_absence else stays).append(stay)
        return [
            Itinerary(
                owner.kb_id_ or " ".join(text_of(owner).split()),
                person.mentions if person else tuple(mentions[ends(owner)]),
                tuple(stays),
                person,
                tuple(absences),
            )
            for owner, stays, absences in found.values()
            for person in [self._person(owner)]
        ]

    @part
    def entries(self) -> list[Entry]:
        """The happenings that matter, in the order of the chronology."""
        return self._entries[False]

    @part
    def minor_entries(self) -> list[Entry]:
        return self._entries[True]

    @part
    def _entries(self) -> dict[bool, list[Entry]]:
        found: dict[bool, list[Entry]] = {False: [], True: []}
        stored = sorted(get_entries(self.doc), key=lambda entry: entry.is_minor)
        for index, each in enumerate(stored, start=1):
            entry = Entry(
                f"c{index}",
                self._events_on(each.events),
                each.text,
                self._when(each.when),
                self._when(each.until),
                each.status,
                tuple(filter(None, map(self._person, each.people))),
                tuple(filter(None, map(self._place, each.places))),
                self._person(each.said_by),
                each.score,
            )
            if entry.events:
                found[each.is_minor].append(entry)
        return found

    def _when(self, bounds: whens.Bounds) -> When:
        time = self._time_at.get(bounds.time.start_char) if bounds.time else None
        return When(bounds.earliest, bounds.latest, bounds.basis, time, bounds.clock, bounds.zone)

    def _person(self, reference: Span | None) -> Person | None:
        return self._people.get(person_key(reference)) if reference else None

    def _place(self, mention: Span | None) -> Place | None:
        return self._place_on.get(ends(mention)) if mention else None

    def _events_on(self, spans: Iterable[Span]) -> tuple[Event, ...]:
        return tuple(filter(None, (self._event_on.get(ends(span)) for span in spans)))

    @part
    def _people(self) -> dict[PersonKey, Person]:
        found = {person_key(person.reference): person for person in get_people(self.doc)}
        ids = {key: f"p{index}" for index, key in enumerate(found, start=1)}
        return {
            key: Person(
                ids[key],
                person.name,
                person.kind,
                person.mentions,
                tuple(ids[each] for each in map(person_key, person.members) if each in ids),
            )
            for key, person in found.items()
        }

    @part
    def _place_on(self) -> dict[tuple[int, int], Place]:
        return {ends(mention): place for place in self.places for mention in place.mentions}

    @part
    def _sentence_at(self) -> list[Span]:
        sentences = [self.doc[words[0] : words[-1] + 1] for words in sentence_words(self.doc)]
        return [(sentences or [self.doc[:]])[number] for number in sentence_numbers(self.doc)]

    @part
    def _time_at(self) -> dict[int, Time]:
        return {at: time for time in self.times for at in range(*ends(time.span))}

    @part
    def _event_on(self) -> dict[tuple[int, int], Event]:
        return {ends(event.span): event for event in self.events}

    @part
    def _event_at(self) -> dict[int, Event]:
        return {at: event for event in self.events for at in range(*ends(event.span))}
