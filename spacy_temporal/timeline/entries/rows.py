"""Make each happening a row, and choose the rows that matter."""

from datetime import date
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ...annotations.entries import Entry
from ...annotations.people import person_key
from ...annotations.storage import HYPOTHETICAL
from ...annotations.tables import read_spans
from ...annotations.whens import OPEN, TIMELINE, Bounds
from ...grammar.clauses import is_verb
from .clarity import clarity
from .context import Context
from .cutting import Words
from .happenings import Telling, find_happenings, plainest
from .naming import write
from .plain import Judgement
from .subjects import unspoken_subject
from .wording import CLAUSE, find_wording

# A text with fewer rows than this gets more, down to this score.
_MIN_ROWS, _MIN_SHORT_SCORE = 8, 0.01


class _Row(NamedTuple):
    entry: Entry
    dated: Span  # The event that places it in the timeline.
    words: Words


def _looseness(when: Bounds) -> tuple[int, bool, bool]:
    days = ((when.latest or date.max) - (when.earliest or date.min)).days
    return days, when.basis != "stated", not when.clock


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
    wording = find_wording(told.event, dated.when if is_one else OPEN, context)
    is_unspoken = wording.form == CLAUSE and not wording.subject
    writer = unspoken_subject(wording.head, wording.words, context) if is_unspoken else None
    people = [context.people[w.i].reference for w in wording.words if w.i in context.people]
    places = [context.places[w.i] for w in wording.words if w.i in context.places]
    word = lead.event.root
    speakers = (context.speakers.get(each.i) for each in (word, *wording.subject[:1]))
    entry = Entry(
        (lead.event, *(each.event for each in group if each is not lead)),
        write(wording, writer, context),
        dated.when,
        dated.until,
        lead.status,
        tuple({person_key(each): each for each in filter(None, [writer, *people])}.values()),
        tuple(place.mentions[0] for place in dict.fromkeys(places)),
        next(filter(None, speakers), None),
        max(each.score for each in group) * clarity(wording, context),
    )
    return _Row(entry, dated.event, wording.words)


def _major(rows: list[_Row], min_score: float) -> set[int]:
    """Return the rows above the cut. A short text has little to leave out, so its cut is lower."""
    chosen: set[int] = set()
    told: set[int] = set()
    for n in sorted(range(len(rows)), key=lambda n: -(rows[n].entry.score or 0)):
        entry, _, words = rows[n]
        score, word = entry.score or 0, entry.events[0].root
        if score < min_score:
            if len(chosen) >= _MIN_ROWS or score < _MIN_SHORT_SCORE:
                break
            if not is_verb(word) or (entry.status == HYPOTHETICAL and entry.said_by is None):
                continue
        if not told.issuperset(each.i for each in words if each.is_alpha):
            chosen.add(n)
            told.update(each.i for each in words)
    return chosen


def make_entries(doc: Doc, judgement: Judgement, min_score: float) -> list[Entry]:
    """Return an entry for each happening, in the timeline's order."""
    if not judgement.scores:
        return []
    context = Context(doc)
    rows = [_row(group, context) for group in find_happenings(doc, judgement, context)]
    order = {event.start: n for n, event in enumerate(read_spans(doc, TIMELINE))}
    rows.sort(key=lambda row: (order.get(row.dated.start, 0), row.dated.start))
    major = _major(rows, min_score)
    return [row.entry._replace(is_minor=n not in major) for n, row in enumerate(rows)]
