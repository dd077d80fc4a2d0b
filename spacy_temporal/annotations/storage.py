"""What each task reads from and writes to a Doc. Gold and predicted data are stored alike."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .tables import Table, cell, score_of

EVENTS = "events"
TIMES = "times"
PREDICATES = "predicates"

VAGUE = "VAGUE"
SCHEMES = {
    "start": ("BEFORE", "AFTER", "SIMULTANEOUS", VAGUE),
    "interval": ("BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS", VAGUE),
}
INVERSES = {
    "BEFORE": "AFTER",
    "AFTER": "BEFORE",
    "INCLUDES": "IS_INCLUDED",
    "IS_INCLUDED": "INCLUDES",
}
HAPPENED, SCHEDULED, NEGATED, HYPOTHETICAL = "happened", "scheduled", "negated", "hypothetical"
ANCHORS = ("before", "during", "after")

ROLES = Table("roles", ("predicate", "role"))
WHEREABOUTS = Table("whereabouts", ("entity", "place", "verb", *ANCHORS))
TIME_LINKS = Table("time_links", ("event", "time"))
GIVEN_PAIRS = Table("whereabouts_pairs", ("entity", "place", "verb"))


class Link(NamedTuple):
    """A temporal relation. `source` stands before `target` in the text."""

    source: Span
    target: Span
    label: str
    score: float | None = None


class TimeLink(NamedTuple):
    """How an event stands to its reference time. No time means the document's date."""

    event: Span
    time: Span | None
    label: str  # IS_INCLUDED, BEFORE or AFTER.
    score: float | None = None


class RoleSet(NamedTuple):
    """A predicate and its roles, each a span with the role as its label."""

    predicate: Span
    roles: list[Span]


class Answer(NamedTuple):
    """Whether an entity is at a place (`yes`, `no` or `unk`), and if so for how long."""

    located: str
    duration: str | None = None
    score: float | None = None

    @property
    def fine_label(self) -> str:
        return f"{self.located}:{self.duration}" if self.duration else self.located

    @classmethod
    def from_fine_label(cls, label: str, score: float | None = None) -> "Answer":
        located, _, duration = label.partition(":")
        return cls(located, duration or None, score)


class Placement(NamedTuple):
    """An entity and a place, with an answer for before, during and after the verb."""

    entity: Span
    place: Span
    verb: Span
    answers: tuple[Answer, ...]


def links_table(scheme: str) -> Table:
    return Table(f"{scheme}_relations", ("source", "target"))


def get_links(doc: Doc, scheme: str) -> list[Link]:
    rows = links_table(scheme).read(doc)
    return [Link(source, target, source.label_, score_of(source)) for source, target in rows]


def set_links(doc: Doc, scheme: str, links: Iterable[Link]) -> None:
    rows = ((cell(link.source, link.label, link.score), cell(link.target)) for link in links)
    links_table(scheme).write(doc, rows)


def get_time_links(doc: Doc) -> list[TimeLink]:
    return [
        TimeLink(event, None if time.label else time, event.label_, score_of(event))
        for event, time in TIME_LINKS.read(doc)
    ]


def set_time_links(doc: Doc, links: Iterable[TimeLink]) -> None:
    rows = (
        (cell(event, label, score), cell(time) if time else cell(event, "DOCUMENT_DATE"))
        for event, time, label, score in links
    )
    TIME_LINKS.write(doc, rows)


def get_role_sets(doc: Doc) -> list[RoleSet]:
    role_sets = {span.start: RoleSet(span, []) for span in doc.spans.get(PREDICATES, ())}
    for predicate, role in ROLES.read(doc):
        if predicate.start in role_sets:
            role_sets[predicate.start].roles.append(role)
    return [role_sets[start] for start in sorted(role_sets)]


def set_role_sets(doc: Doc, role_sets: Iterable[RoleSet]) -> None:
    role_sets = list(role_sets)
    doc.spans[PREDICATES] = [role_set.predicate for role_set in role_sets]
    ROLES.write(doc, ((predicate, role) for predicate, roles in role_sets for role in roles))


def get_placements(doc: Doc) -> list[Placement]:
    return [
        Placement(
            entity,
            place,
            verb,
            tuple(Answer.from_fine_label(span.label_, score_of(span)) for span in answers),
        )
        for entity, place, verb, *answers in WHEREABOUTS.read(doc)
    ]


def set_placements(doc: Doc, placements: Iterable[Placement]) -> None:
    rows = (
        [cell(entity), cell(place), cell(verb)]
        + [cell(verb, answer.fine_label, answer.score) for answer in answers]
        for entity, place, verb, answers in placements
    )
    WHEREABOUTS.write(doc, rows)


def _in_text_order(doc: Doc, key: str) -> list[Span]:
    spans = {(span.start, span.end): span for span in doc.spans.get(key, ()) if len(span)}
    return [spans[ends] for ends in sorted(spans)]


def get_events(doc: Doc) -> list[Span]:
    """Return the Doc's events in text order, each once."""
    return _in_text_order(doc, EVENTS)


def get_times(doc: Doc) -> list[Span]:
    """Return the Doc's times in text order. The label is the TIMEX3 type, and `kb_id` the value."""
    return _in_text_order(doc, TIMES)
