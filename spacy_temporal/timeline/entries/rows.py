"""Join the events into happenings, and make each a row of the chronology."""

from dataclasses import dataclass
from datetime import date

from spacy.tokens import Doc, Span, Token

from ...annotations.entries import Entry
from ...annotations.people import person_key
from ...annotations.storage import HYPOTHETICAL, get_events
from ...annotations.tables import read_spans
from ...annotations.whens import OPEN, TIMELINE, Bounds, get_datings
from ...grammar.clauses import is_verb, lemma
from ...grammar.status import status_of
from .context import Context
from .cutting import n_words
from .naming import write
from .plain import Judgement
from .subjects import is_passive
from .wording import Wording, find_wording, withholds
from .words import SAYING

_MIN_JOIN = 0.4
_MAX_MENTIONS = 30
_NEWS = 0.5  # With this score, a saying is itself the news.
# A text with fewer rows than this gets more, down to this score.
_MIN_ROWS, _MIN_SHORT_SCORE = 8, 0.01


@dataclass(eq=False)
class _Telling:
    """One event, and the row that would tell it."""

    event: Span
    score: float
    status: str
    when: Bounds
    until: Bounds
    wording: Wording
    speaker: Span | None

    @property
    def plainness(self) -> float:
        """A clause of the event's own tells it better than a noun does."""
        is_own, is_clause = self.wording.head == self.event.root, bool(self.wording.subject)
        return self.score * (1 if is_own else 0.2) * (1 if is_clause else 0.3)


def _tellings(doc: Doc, scores: list[float], context: Context) -> list[_Telling]:
    datings = {dating.event.start: dating for dating in get_datings(doc)}
    found = []
    for event, score in zip(get_events(doc), scores, strict=True):
        dating = datings.get(event.start)
        status, when, until = dating[1:4] if dating else (status_of(event.root), OPEN, OPEN)
        wording = find_wording(event, bool(when.earliest and when.latest), context)
        words = (wording.head, *wording.subject[:1])
        speaker = next(filter(None, (context.speakers.get(word.i) for word in words)), None)
        found.append(_Telling(event, score, status, when, until, wording, speaker))
    return found


def _is_mere_saying(telling: _Telling, events: set[int], context: Context) -> bool:
    """Say whether the event only credits someone with other events, which have their own rows."""
    verb = telling.event.root
    if lemma(verb) not in SAYING or not is_verb(verb) or withholds(verb):
        return False
    if telling.score >= _NEWS and lemma(verb) != "say":
        return False
    roles = (role for role in context.roles.get(verb.i, ()) if role.label_ == "ARG1")
    said = [role.root for role in roles if is_verb(role.root)]
    said += (child for child in verb.children if child.dep_ == "ccomp")
    near = (i for i in context.reach(verb) if i in context.speakers)
    if verb.dep_ == "parataxis" or any(each.i < verb.i for each in said):
        return True
    claimed = {i for each in said for i in range(each.left_edge.i, each.right_edge.i + 1)}
    return bool(events & (claimed or set(near)) - {verb.i}) or (not said and lemma(verb) == "say")


def _clash(a: _Telling, b: _Telling) -> bool:
    """Two accounts that differ stay apart, so that a reader sees both."""
    is_apart = any(
        x.when.latest and y.when.earliest and x.when.latest < y.when.earliest
        for x, y in ((a, b), (b, a))
    )
    if a.wording.head == b.wording.head:
        return is_apart
    other_clock = a.when.clock and b.when.clock and a.when.clock != b.when.clock
    return bool(is_apart or other_clock or a.status != b.status)


def _happenings(
    tellings: list[_Telling], joins: list[tuple[float, int, int]]
) -> list[list[_Telling]]:
    """Join the likeliest pairs first, after those whose rows would start with the same words."""
    first_on: dict[int, int] = {}
    alike = [(2.0, first_on.setdefault(t.wording.head.i, n), n) for n, t in enumerate(tellings)]
    groups = [[n] for n in range(len(tellings))]
    for _, a, b in sorted((each for each in alike + joins if each[0] >= _MIN_JOIN), reverse=True):
        both = groups[a] + groups[b]
        clashes = (_clash(tellings[m], tellings[n]) for m in groups[a] for n in groups[b])
        if groups[a] is not groups[b] and len(both) <= _MAX_MENTIONS and not any(clashes):
            for n in both:
                groups[n] = both
    return [[tellings[n] for n in sorted(own)] for n, own in enumerate(groups) if n == min(own)]


def _looseness(when: Bounds) -> tuple[int, bool, bool]:
    days = ((when.latest or date.max) - (when.earliest or date.min)).days
    return days, when.basis != "stated", not when.clock


def _unspoken_subject(wording: Wording, context: Context) -> Span | None:
    """Return the writer, for a diary's "Walked to the castle"."""
    verb = wording.head
    roles = {role.label_ for role in context.roles.get(verb.i, ())}
    has_object = any(child.dep_ == "dobj" for child in verb.children)
    is_active = verb.tag_ == "VBD" or (verb.tag_ == "VBN" and (has_object or not is_passive(verb)))
    is_weather = lemma(verb) in ("rain", "snow", "blow", "freeze", "thaw", "hail", "be")
    if wording.subject or not is_active or is_weather or "ARG0" in roles:
        return None
    return context.writers[verb.i]


def _entry(group: list[_Telling], context: Context) -> tuple[Entry, Span, list[Token]]:
    """Return the entry, the event that places it in the timeline, and its words."""
    lead = max(group, key=lambda each: each.plainness)
    same_start = (each.wording for each in group if each.wording.head == lead.wording.head)
    best = max(group, key=lambda each: each.score)
    wording = best.wording if best.wording in list(same_start) else lead.wording
    dated = min([lead, *group], key=lambda each: _looseness(each.when))
    writer = _unspoken_subject(wording, context)
    people = [context.people[w.i].reference for w in wording.words if w.i in context.people]
    places = [context.places[w.i] for w in wording.words if w.i in context.places]
    entry = Entry(
        (lead.event, *(each.event for each in group if each is not lead)),
        write(wording, writer, context),
        dated.when,
        dated.until,
        lead.status,
        tuple({person_key(each): each for each in filter(None, [writer, *people])}.values()),
        tuple(place.mentions[0] for place in dict.fromkeys(places)),
        lead.speaker,
        best.score * (1 if writer or n_words(wording.words) > 2 or wording.subject else 0.5),
    )
    return entry, dated.event, wording.words


def _major(rows: list[tuple[Entry, Span, list[Token]]], min_score: float) -> set[int]:
    """Return the rows above the cut. A short text has little to leave out, so its cut is lower."""
    chosen: set[int] = set()
    told: set[int] = set()
    for n in sorted(range(len(rows)), key=lambda n: -(rows[n][0].score or 0)):
        entry, _, words = rows[n]
        score, word = entry.score or 0, entry.events[0].root
        if score < min_score:
            if len(chosen) >= _MIN_ROWS or score < _MIN_SHORT_SCORE:
                break
            is_supposed = entry.status == HYPOTHETICAL and entry.said_by is None
            if is_supposed or word.i in told or not is_verb(word):
                continue
        chosen.add(n)
        told.update(each.i for each in words)
    return chosen


def make_entries(doc: Doc, judgement: Judgement, min_score: float) -> list[Entry]:
    """Return an entry for each happening, in the timeline's order."""
    if not judgement.scores:
        return []
    context = Context(doc)
    tellings = _tellings(doc, judgement.scores, context)
    words = {each.event.root.i for each in tellings}
    mere = {n for n, each in enumerate(tellings) if _is_mere_saying(each, words, context)}
    numbers = {n: m for m, n in enumerate(sorted(set(range(len(tellings))) - mere))}
    joins = [(c, numbers[a], numbers[b]) for c, a, b in judgement.joins if not mere & {a, b}]
    groups = _happenings([tellings[n] for n in numbers], joins)
    rows = [_entry(group, context) for group in groups]
    order = {event.start: n for n, event in enumerate(read_spans(doc, TIMELINE))}
    rows.sort(key=lambda row: (order.get(row[1].start, 0), row[1].start))
    major = _major(rows, min_score)
    return [entry._replace(is_minor=n not in major) for n, (entry, _, _) in enumerate(rows)]
