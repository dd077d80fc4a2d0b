"""Make each happening a row, and choose the rows that matter."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ...annotations.entries import Entry
from ...annotations.people import person_key
from ...annotations.storage import HYPOTHETICAL
from ...annotations.tables import read_spans
from ...annotations.whens import OPEN, TIMELINE, Bounds
from ...grammar.clauses import is_verb
from .clarity import clarity
from .context import Context
from .happenings import Telling, find_happenings, plainest
from .naming import write
from .plain import Judgement
from .stretches import find_stretch
from .subjects import unspoken_subject
from .wording import CLAUSE, PASSAGE, Wording, find_wording

# A text with fewer rows than this gets more, down to this score.
_MIN_ROWS, _MIN_SHORT_SCORE = 8, 0.004
# A row less clear than this gives way to its sentence, if that is this many times clearer.
_RISKY, _GAIN = 0.2, 1.5


class _Row(NamedTuple):
    entry: Entry
    dated: Span  # The event that places it in the timeline.
    wording: Wording
    told: set[int]  # The tokens that it uses.
    score: float


def _looseness(when: Bounds) -> tuple[int, bool, bool]:
    days = ((when.latest or date.max) - (when.earliest or date.min)).days
    return days, when.basis != "stated", not when.clock


def _clearest(cut: Wording, word: Token, status: str, context: Context) -> tuple[Wording, float]:
    """A faithful long row is better than a short one that may be garbled."""
    factor = clarity(cut, word, status, context)
    whole = find_stretch(word, context) if factor < _RISKY else None
    if whole is not None and (other := clarity(whole, word, status, context)) > _GAIN * factor:
        return whole, other
    return cut, factor


def _row(group: list[Telling], context: Context) -> _Row:
    head = plainest(group).wording.head
    in_clause = [each for each in group if each.wording.head == head]
    # "Agreed to sail" is the agreeing, unless the text dates only the sailing.
    lead = max(in_clause, key=lambda each: (each.when.basis == "stated", each.is_own, each.score))
    alike = [each for each in group if each.status == lead.status and each is not lead]
    dated = min([lead, *alike], key=lambda each: _looseness(each.when))
    is_one = all(each.status == lead.status for each in in_clause) or lead.is_own
    told = max(
        in_clause, key=lambda each: (each is lead and not lead.is_own, len(each.wording.words))
    )
    when = dated.when if is_one else OPEN
    wording = told.wording if when == told.when else find_wording(told.event, when, context)
    word = lead.event.root
    wording, factor = _clearest(wording, word, lead.status, context)
    is_unspoken = wording.form == CLAUSE and not wording.subject
    writer = unspoken_subject(wording.head, wording.words, context) if is_unspoken else None
    people = [context.people[w.i].reference for w in wording.words if w.i in context.people]
    places = [context.places[w.i] for w in wording.words if w.i in context.places]
    speakers = (context.speakers.get(each.i) for each in (word, *wording.subject[:1]))
    score = max(each.score for each in group) * factor
    entry = Entry(
        (lead.event, *(each.event for each in group if each is not lead)),
        write(wording, writer, context),
        dated.when,
        dated.until,
        lead.status,
        tuple({person_key(each): each for each in filter(None, [writer, *people])}.values()),
        tuple(place.mentions[0] for place in dict.fromkeys(places)),
        next(filter(None, speakers), None),
        score,
    )
    return _Row(entry, dated.event, wording, {word.i for word in wording.words}, score)


def _is_within(row: _Row, other: _Row) -> bool:
    """Say whether the other row tells all that this one does, with the same date."""
    a, b = row.entry, other.entry
    is_then = (*a.when[:2], a.when.clock) == (*b.when[:2], b.when.clock)
    is_alike = a.status == b.status and (is_then or "stated" not in (a.when.basis, b.when.basis))
    return is_alike and {w.i for w in row.wording.words if w.is_alpha} <= other.told


def _choose(rows: list[_Row], min_score: float) -> list[Entry]:
    """Mark the rows under the cut as minor, and fold each that another tells into that one.

    A short text has little to leave out, so its cut is lower.
    """
    chosen: list[int] = []
    passages: set[frozenset[int]] = set()
    for n in sorted(range(len(rows)), key=lambda n: -rows[n].score):
        entry = rows[n].entry
        score, word = rows[n].score, entry.events[0].root
        if score < min_score:
            if len(chosen) >= _MIN_ROWS or score < _MIN_SHORT_SCORE:
                break
            if not is_verb(word) or (entry.status == HYPOTHETICAL and entry.said_by is None):
                continue
        if rows[n].wording.form == PASSAGE:  # Two events may fall back on one sentence.
            if frozenset(rows[n].told) in passages:
                continue
            passages.add(frozenset(rows[n].told))
        chosen.append(n)
    entries = {n: row.entry._replace(is_minor=True) for n, row in enumerate(rows)}
    holders: dict[int, list[int]] = defaultdict(list)
    for n in sorted(chosen, key=lambda n: -len(rows[n].told)):
        row = rows[n]
        others = (m for m in holders[row.wording.head.i] if _is_within(row, rows[m]))
        m = next(others, None)
        is_whole = row.wording.form == CLAUSE and row.wording.participle is None
        is_continued = m is not None and rows[m].wording.subject == row.wording.subject
        if m is None or (is_whole and not is_continued and row.score > rows[m].score):
            entries[n] = row.entry
            for i in row.told:
                holders[i].append(n)
        else:
            events = entries[m].events + entries.pop(n).events
            score = max(entries[m].score or 0, row.score)
            entries[m] = entries[m]._replace(events=events, score=score)
    return list(entries.values())


def make_entries(doc: Doc, judgement: Judgement, min_score: float) -> list[Entry]:
    """Return an entry for each happening, in the timeline's order."""
    if not judgement.scores:
        return []
    context = Context(doc)
    rows = [_row(group, context) for group in find_happenings(doc, judgement, context)]
    order = {event.start: n for n, event in enumerate(read_spans(doc, TIMELINE))}
    rows.sort(key=lambda row: (order.get(row.dated.start, 0), row.dated.start))
    return _choose(rows, min_score)
