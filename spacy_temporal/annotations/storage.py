"""What each task reads from and writes to a Doc. Gold and predicted data are stored alike."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .given import put_spans
from .tables import Table, cell, ends, read_spans, score_of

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


class Frame(NamedTuple):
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


class Whereabout(NamedTuple):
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
    targets: dict[tuple[int, int], Span] = {}  # An event is in many links.
    rows = []
    for source, target, label, score in links:
        if (key := (target.start, target.end)) not in targets:
            targets[key] = cell(target)
        rows.append((cell(source, label, score), targets[key]))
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


def get_frames(doc: Doc) -> list[Frame]:
    frames = {span.start_char: Frame(span, []) for span in read_spans(doc, PREDICATES)}
    for predicate, role in ROLES.read(doc):
        if predicate.start_char in frames:
            frames[predicate.start_char].roles.append(role)
    return [frames[start] for start in sorted(frames)]


def set_frames(doc: Doc, frames: Iterable[Frame]) -> None:
    frames = list(frames)
    put_spans(doc, PREDICATES, [frame.predicate for frame in frames])
    ROLES.write(doc, ((predicate, role) for predicate, roles in frames for role in roles))


def get_whereabouts(doc: Doc) -> list[Whereabout]:
    return [
        Whereabout(
            entity,
            place,
            verb,
            tuple(Answer.from_fine_label(span.label_, score_of(span)) for span in answers),
        )
        for entity, place, verb, *answers in WHEREABOUTS.read(doc)
    ]


def set_whereabouts(doc: Doc, whereabouts: Iterable[Whereabout]) -> None:
    rows = (
        [cell(entity), cell(place), cell(verb)]
        + [cell(verb, answer.fine_label, answer.score) for answer in answers]
        for entity, place, verb, answers in whereabouts
    )
    WHEREABOUTS.write(doc, rows)


def in_text_order(spans: Iterable[Span]) -> list[Span]:
    distinct = {ends(span): span for span in spans if len(span)}
    return [distinct[offsets] for offsets in sorted(distinct)]


def get_events(doc: Doc) -> list[Span]:
    """Return the Doc's events in text order, each once."""
    return in_text_order(read_spans(doc, EVENTS))


def get_times(doc: Doc) -> list[Span]:
    """Return the Doc's times in text order. The label is the TIMEX3 type, and `kb_id` the value."""
    return in_text_order(read_spans(doc, TIMES))
