"""TempEval-3's events and times, joined with the relations of MATRES and TB-Dense."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..annotations.storage import EVENTS, INVERSES, TIMES, Link, TimeLink, set_links, set_time_links
from ..errors import TemporalError
from ..formats.reading.tml import Mark, TimeMLDocument, read_timeml
from .splits import split_timeml

# Start-point relations that other labels imply. Readers add them to training data on request.
IMPLIED_STARTS = "implied_start"

Triple = tuple[str, str, str]  # Two event ids and a label.

TBDENSE_LABELS = {
    "b": "BEFORE",
    "a": "AFTER",
    "i": "INCLUDES",
    "ii": "IS_INCLUDED",
    "s": "SIMULTANEOUS",
    "v": "VAGUE",
}
_TLINK_STARTS = {"BEFORE": "BEFORE", "IBEFORE": "BEFORE", "AFTER": "AFTER", "IAFTER": "AFTER"}
_INTERVAL_STARTS = {**_TLINK_STARTS, "INCLUDES": "BEFORE", "IS_INCLUDED": "AFTER"}
# MATRES names an instance 0 that this document lacks.
_LOST_INSTANCES = {("WSJ910225-0066", "0"): "e369"}


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line]


def _read_matres(folder: Path, documents: dict[str, TimeMLDocument]) -> dict[str, list[Triple]]:
    triples = defaultdict(list)
    for file in ("timebank.txt", "aquaint.txt", "platinum.txt"):
        for name, _, _, *instances, label in read_rows(folder / file):
            source, target = (
                _LOST_INSTANCES.get((name, number)) or documents[name].instances[f"ei{number}"]
                for number in instances
            )
            triples[name].append((source, target, "SIMULTANEOUS" if label == "EQUAL" else label))
    return triples


def _read_tbdense(folder: Path) -> dict[str, list[Triple]]:
    triples = defaultdict(list)
    for name, source, target, label in read_rows(folder / "data/TimebankDense.T3.txt"):
        triples[name].append((source, target, TBDENSE_LABELS[label]))
    return triples


def mark_span(doc: Doc, mark: Mark) -> Span:
    span = doc.char_span(*mark, alignment_mode="expand")
    if span is None:
        raise TemporalError(f"{mark} lies outside {doc._.document_id}. Fetch the corpus again.")
    return span


def ordered_links(triples: Iterable[Triple], events: dict[str, Span]) -> list[Link]:
    """Turn triples into links whose source stands first in the text."""
    links = []
    for source_id, target_id, label in triples:
        source, target = events[source_id], events[target_id]
        if source.start > target.start:
            source, target, label = target, source, INVERSES.get(label, label)
        links.append(Link(source, target, label))
    return links


def _implied_starts(
    document: TimeMLDocument, matres: list[Triple], tbdense: list[Triple]
) -> list[Triple]:
    """Label pairs that MATRES leaves out, which include all those with an event noun."""
    seen = {frozenset(triple[:2]) for triple in matres}
    implied = []
    for triples, starts in ((tbdense, _INTERVAL_STARTS), (document.event_links, _TLINK_STARTS)):
        for source, target, label in triples:
            pair = frozenset((source, target))
            is_new = len(pair) == 2 and pair not in seen and pair <= document.events.keys()
            if is_new and label in starts:
                implied.append((source, target, starts[label]))
            seen.add(pair)
    return implied


def _time_links(
    triples: list[Triple], events: dict[str, Span], times: dict[str, Span]
) -> list[TimeLink]:
    """Give each event a time that holds it, or else its relation to the document's date."""
    links: dict[str, TimeLink] = {}
    for source, target, label in triples:
        if target in events:
            source, target, label = target, source, INVERSES.get(label, label)
        label = "IS_INCLUDED" if label == "SIMULTANEOUS" else label
        if source in events and target in times and label == "IS_INCLUDED":
            links[source] = TimeLink(events[source], times[target], label)
        elif source in events and target == "t0" and label in ("BEFORE", "AFTER", "IS_INCLUDED"):
            links.setdefault(source, TimeLink(events[source], None, label))
    return list(links.values())


def convert_temporal(raw: Path, nlp: Language) -> tuple[dict[str, list[Doc]], Counter[str]]:
    """Return the Docs for each output file, and counts. `nlp` supplies the sentence boundaries."""
    root = raw / "tempeval3/data/TempEval3"
    folders = {
        "TimeBank": "Training/TBAQ-cleaned/TimeBank",
        "AQUAINT": "Training/TBAQ-cleaned/AQUAINT",
        "platinum": "Evaluation/te3-platinum",
    }
    paths = {corpus: sorted((root / sub).glob("*.tml")) for corpus, sub in folders.items()}
    documents = {path.stem: read_timeml(path) for group in paths.values() for path in group}
    corpus_of = {path.stem: corpus for corpus, group in paths.items() for path in group}
    matres, tbdense = _read_matres(raw / "matres", documents), _read_tbdense(raw / "tbdense")
    platinum = [path.stem for path in paths["platinum"]]
    parts = split_timeml(documents.keys() - platinum, platinum, tbdense)

    files: dict[str, list[Doc]] = defaultdict(list)
    counts: Counter[str] = Counter()
    parsed = nlp.pipe((document.text for document in documents.values()), batch_size=16)
    for (name, document), doc in zip(documents.items(), parsed, strict=True):
        part = parts[name]
        doc._.document_id, doc._.document_date = name, document.date
        events = {eid: mark_span(doc, mark) for eid, mark in document.events.items()}
        doc.spans[EVENTS] = filter_spans(events.values())
        times = {tid: mark_span(doc, mark) for tid, mark in document.times.items()}
        for tid, time in times.items():
            time.kb_id_ = document.values[tid]
        doc.spans[TIMES] = filter_spans(times.values())
        starts, dense = matres.get(name, []), tbdense.get(name, [])
        intervals = [triple for triple in dense if triple[0][0] == triple[1][0] == "e"]
        is_held_out = part.endswith("tbdense")
        if starts and not is_held_out:
            set_links(doc, "start", ordered_links(starts, events))
        if intervals:
            set_links(doc, "interval", ordered_links(intervals, events))
            counts[f"TB-Dense pairs, {part.split('/')[0]}"] += len(intervals)
        if dense and part == "train":
            set_time_links(doc, links := _time_links(dense, events, times))
            files["time_links/tbdense"].append(doc)
            counts["TB-Dense event-time links, train"] += len(links)
        if part == "train":
            implied = _implied_starts(document, starts, intervals)
            set_links(doc, IMPLIED_STARTS, ordered_links(implied, events))
            counts["Implied start pairs, train"] += len(implied)
        counts[f"TempEval-3 documents, {corpus_of[name]}"] += 1
        counts[f"MATRES pairs, {corpus_of[name]}"] += len(starts)
        use = "set aside with TB-Dense's dev and test" if is_held_out else part.split("/")[0]
        counts[f"MATRES pairs by use, {use}"] += len(starts)
        files[f"temporal/{part}"].append(doc)
    return files, counts
