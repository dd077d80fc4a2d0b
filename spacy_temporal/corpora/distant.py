"""The order of distant events: TDDiscourse, NarrativeTime, and our ranked texts."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path

from spacy.tokens import Doc, Span

from ..annotations.storage import Link, get_events
from ..formats.reading.tml import TimeMLDocument, read_timeml
from .passages.labels import Labels
from .ranks import RankedText, ranked_links
from .temporal import TBDENSE_LABELS, Triple, mark_span, ordered_links, read_rows

_ORDERS = ("BEFORE", "AFTER")
_MAX_PAIRS = 1500  # Of one document. A long one has tens of thousands, which say little more.


def read_tddiscourse(raw: Path) -> dict[str, list[Triple]]:
    """Return each TimeBank document's manually labelled pairs."""
    triples = defaultdict(list)
    for path in sorted((raw / "tddiscourse/TDDMan").glob("*.tsv")):
        for name, source, target, label in read_rows(path):
            triples[name].append((source, target, TBDENSE_LABELS[label.strip()]))
    return triples


def timebank_document(raw: Path, name: str) -> TimeMLDocument:
    return read_timeml(raw / f"tempeval3/data/TempEval3/Training/TBAQ-cleaned/TimeBank/{name}.tml")


def _words(document: TimeMLDocument) -> dict[str, str]:
    in_order = sorted(document.events.items(), key=lambda item: item[1])
    return {eid: document.text[start:end] for eid, (start, end, _) in in_order}


def read_narrativetime(raw: Path, document: TimeMLDocument) -> list[Triple]:
    """Its text and its events' ids differ from TimeBank's, so the events' words are aligned."""
    path = raw / f"narrativetime/corpus/timebank/nt_converted_to_tml/a1/{document.name}.tml"
    if not path.exists():
        return []
    other = read_timeml(path)
    theirs, ours = _words(other), _words(document)
    matcher = SequenceMatcher(None, list(theirs.values()), list(ours.values()), autojunk=False)
    their_ids, our_ids = list(theirs), list(ours)
    same = {
        their_ids[a + n]: our_ids[b + n]
        for a, b, size in matcher.get_matching_blocks()
        for n in range(size)
    }
    pairs = ((a, b) for a, b, label in other.event_links if label == "BEFORE")
    return [(same[a], same[b], "BEFORE") for a, b in pairs if a in same and b in same]


def orders_in(doc: Doc, document: TimeMLDocument, triples: Iterable[Triple]) -> list[Link]:
    """Keep the pairs that are labelled BEFORE or AFTER, of events that the document has."""
    events = {eid: mark_span(doc, mark) for eid, mark in document.events.items()}
    kept = (each for each in triples if each[2] in _ORDERS and events.keys() >= set(each[:2]))
    return ordered_links(kept, events)


def _dated_events(doc: Doc, labels: Labels) -> Iterator[tuple[Span, str, str]]:
    found = {word.i: event for event in get_events(doc) for word in event}
    for event in labels.events:
        words = doc.char_span(event.start, event.end, alignment_mode="expand") or ()
        if span := next((found[word.i] for word in words if word.i in found), None):
            yield span, event.window.earliest or "0", event.window.latest or "9999-99"


def orders_by_date(doc: Doc, labels: Labels) -> list[Link]:
    """Order each two of the Doc's events whose labelled windows do not overlap."""
    dated = sorted(_dated_events(doc, labels), key=lambda each: each[0].start)
    return [
        Link(a, b, "BEFORE" if a_high < b_low else "AFTER")
        for (a, a_low, a_high), (b, b_low, b_high) in combinations(dated, 2)
        if a.start != b.start and (a_high < b_low or b_high < a_low)
    ]


def orders_by_rank(doc: Doc, ranked: RankedText) -> list[Link]:
    return [link for link in ranked_links(doc, ranked.ranks) if link.label in _ORDERS]


def sample(links: list[Link]) -> list[Link]:
    return random.Random(0).sample(links, min(len(links), _MAX_PAIRS))
