"""`doc._.temporal`: a typed, read-only view of what the components stored, and its JSON."""

import datetime
import html
import re
from collections.abc import Callable
from typing import Any, ClassVar

from spacy.tokens import Span

from ..errors import TemporalError
from . import whens
from .dates import iso_date
from .memo import at_work
from .ordering import Ordering
from .parts import Parts
from .results import Event, Presence
from .sharing import forget_last_view, part
from .tables import ends, read_spans, score_of

FORMAT_VERSION = 1
_LISTS = (
    *("events", "times", "relations", "frames", "whereabouts", "itineraries"),
    *("pages", "sections", "people", "places", "entries", "minor_entries"),
)


def _name_words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.lower()))


class TemporalView(Parts):
    """What the pipeline found in one Doc. A part whose component did not run is empty."""

    format_page: ClassVar[Callable[[dict[str, Any]], str]]  # Given from above.

    def order(self, a: Event | Span | str, b: Event | Span | str, *, guess: bool = True) -> str:
        """Say how the start of `a` stands to that of `b`: BEFORE, AFTER, SIMULTANEOUS or UNKNOWN.

        Each is an event, its span or its id. With `guess=False`, only dates and chains of
        relations count, and not the positions that `event_order` estimates.
        """
        first, second = self._find(a), self._find(b)
        if self._ordering.precedes(first, second):
            return "BEFORE"
        if self._ordering.precedes(second, first):
            return "AFTER"
        unordered = self._unordered.get(frozenset((first.id, second.id)))
        if first is second or unordered == "SIMULTANEOUS":
            return "SIMULTANEOUS"
        if guess and not unordered:
            if self._ordering.likely_precedes(first, second):
                return "BEFORE"
            if self._ordering.likely_precedes(second, first):
                return "AFTER"
        return "UNKNOWN"

    def where(
        self, person: str, day: datetime.date | str, *, absences: bool = False
    ) -> list[Presence]:
        """Return where a person was on a day, the certain answers first. None may be known.

        `person` is any of the names that the text uses, or a part of one. `absences` adds the
        places where the text says that they were not.
        """
        on, words = datetime.date.fromisoformat(iso_date(day)), _name_words(person)
        exact = [each for each in self.itineraries if _name_words(each.name) == words]
        found = exact or [
            each
            for each in self.itineraries
            for names in [(each.name, *(mention.text for mention in each.mentions))]
            if words and any(words <= _name_words(name) for name in names)
        ]
        if len(names := sorted({each.name for each in found})) > 1:
            raise TemporalError(f"'{person}' may be any of {names}. Give one of those names.")
        stays = [(stay, False) for each in found for stay in each.stays]
        stays += ((stay, True) for each in found if absences for stay in each.absences)
        answers = [
            Presence(stay.place, certainty, stay, is_absence)
            for stay, is_absence in stays
            if (certainty := stay.covers(on))
        ]
        return sorted(answers, key=lambda answer: answer.certainty != "certain")

    def _find(self, event: Event | Span | str) -> Event:
        span = event.span if isinstance(event, Event) else event
        if isinstance(span, Span):
            found = self._event_on.get(ends(span)) if span.doc is self.doc else None
        else:
            found = self._event_named.get(span)
        if found is None:
            raise TemporalError(
                f"{span!r} is no event of this Doc. Take one from `events`, or use "
                "spacy_temporal.relate for other spans."
            )
        return found

    @part
    def _ordering(self) -> Ordering:
        if whens.TIMELINE not in self.doc.spans:
            raise TemporalError("`order` needs the 'timeline' component. Do not disable it.")
        pairs = map(self._events_on, whens.PRECEDENCES.read(self.doc))
        spans = read_spans(self.doc, whens.TIMELINE)
        gaps = {event.id: score_of(span) for span in spans for event in self._events_on([span])}
        precedences = ((pair[0], pair[1]) for pair in pairs if len(pair) == 2)
        return Ordering(self.timeline, precedences, gaps)

    @part
    def _unordered(self) -> dict[frozenset[str], str]:
        """The near pairs that the classifier read and gave no order."""
        return {
            frozenset((each.source.id, each.target.id)): each.label
            for each in self.relations
            if each.scheme == "start" and each.label not in ("BEFORE", "AFTER")
        }

    @part
    def _event_named(self) -> dict[str, Event]:
        return {event.id: event for event in self.events}

    def to_html(self) -> str:
        """Return the page that `--format html` writes."""
        return TemporalView.format_page(self.to_json())

    def _repr_html_(self) -> str:
        """Show that page in a notebook, in a frame that keeps its script and style apart."""
        style = "width:100%;height:720px;border:0"
        page = html.escape(self.to_html())
        allowed = "allow-scripts allow-downloads allow-modals"  # The last is for printing.
        attributes = f'title="Chronology" sandbox="{allowed}" style="{style}"'
        return f'<iframe {attributes} srcdoc="{page}"></iframe>'

    def to_json(self) -> dict[str, Any]:
        """Return the whole result as plain data. Offsets count characters, end exclusive."""
        with at_work(self.doc):
            lists = {name: [each.to_json() for each in getattr(self, name)] for name in _LISTS}
            timeline = [event.id for event in self.timeline]
        forget_last_view()  # Whoever has the JSON has most likely done with the Doc.
        return {
            "format": FORMAT_VERSION,
            "id": self.doc._.document_id,
            "text": self.doc.text,
            "date": self.doc._.document_date,
            "author": self.doc._.document_author,
            "title": self.doc._.document_title,
            "meta": self.doc._.document_meta or {},
            **lists,
            "timeline": timeline,
        }
