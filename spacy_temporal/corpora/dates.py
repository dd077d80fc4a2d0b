"""Training data for dates: the values of times, and the labelled passages' windows for events."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..annotations.given import put_spans
from ..annotations.storage import TIMES, get_times, in_text_order
from ..annotations.structure import set_sections
from ..annotations.whens import Bounds, Placing, set_placings
from ..expressions.expression import Expression
from ..expressions.parsing import parse
from ..expressions.values import UNKNOWN_YEAR
from ..formats.reading.tml import Mark, read_timeml
from ..sections.finding import find_sections
from .gum import read_dates
from .passages.labels import Event, Passage, Time
from .wikiwars import read_wikiwars

_MINOR_WEIGHT = 0.4  # That of an event which is in no entry of the chronology.
_MAX_TIME_WORDS = 9
_CORRECTED = "artime/software/datasets/TempEval-3/T+A_corrected"


def _span(doc: Doc, label: Event | Time, value: str = "") -> Span | None:
    return doc.char_span(label.start, label.end, kb_id=value, alignment_mode="expand")


def with_gold_values(doc: Doc, times: Iterable[Span | None]) -> Doc:
    """Store the values as if `timex` had filled them in, so that a new run starts without them."""
    spans = in_text_order(filter_spans(time for time in times if time))
    set_sections(doc, find_sections(doc))
    for key in [key for key in doc.spans if key.startswith(TIMES)]:
        del doc.spans[key]
    doc.spans[TIMES] = [doc[span.start : span.end] for span in spans]
    put_spans(doc, TIMES, [Span(doc, s.start, s.end, kb_id=s.kb_id) for s in spans])
    return doc


def _time(doc: Doc, label: Time) -> Span | None:
    """A reader dates "some days later", and `timex` does not."""
    found = parse(doc.text[label.start : label.end]) or Expression()
    is_open = found.fixed or found == Expression()
    return _span(doc, label, (found.fixed or "") if is_open else (label.value or UNKNOWN_YEAR))


def _placings(doc: Doc, passage: Passage) -> Iterator[Placing]:
    labels = passage.labels
    main = {number for entry in labels.entries for number in entry}
    for number, event in enumerate(labels.events):
        if word := _span(doc, event):
            first, last = (date.fromisoformat(day) if day else None for day in event.window)
            kind, target = event.anchor
            own = _span(doc, labels.times[target]) if kind == "own" and target is not None else None
            weight = 1.0 if number in main else _MINOR_WEIGHT
            yield Placing(word, Bounds(first, last, None, None), own, weight)


def with_gold_windows(doc: Doc, passage: Passage) -> Doc:
    set_placings(doc, _placings(doc, passage))
    return doc


def passage_doc(doc: Doc, passage: Passage) -> Doc:
    doc._.document_id, doc._.document_date = passage.id, passage.date
    return with_gold_values(doc, (_time(doc, t) for t in passage.labels.times))


def _history_docs(raw: Path, nlp: Language) -> Iterator[tuple[str, Doc]]:
    """TIMEX2 spans nest and take in whole clauses, so keep the short ones."""
    for history in read_wikiwars(raw):
        if history.split != "test":
            doc = nlp(history.text)
            doc._.document_id, doc._.document_date = history.name, history.date
            spans = _valued(doc, history.times)
            short = (span for span in spans if span and span.kb_id and len(span) <= _MAX_TIME_WORDS)
            yield history.split, with_gold_values(doc, short)


def _valued(doc: Doc, marks: Iterable[Mark]) -> Iterator[Span | None]:
    for start, end, value in marks:
        yield doc.char_span(start, end, kb_id=re.sub("Z$", "", value), alignment_mode="expand")


def _news_doc(raw: Path, doc: Doc) -> Doc:
    """ARTime (Ding et al. 2021) corrects values in TimeBank and AQUAINT, and leaves the texts."""
    path = raw / _CORRECTED / f"{doc._.document_id}.tml"
    if not path.is_file():
        return with_gold_values(doc, get_times(doc))
    fixed = read_timeml(path)
    marks = ((*mark[:2], fixed.values[tid]) for tid, mark in fixed.times.items())
    return with_gold_values(doc, _valued(doc, marks))


def _gum_docs(raw: Path, split: str, nlp: Language) -> Iterator[Doc]:
    for name, text, written, times in read_dates(raw, split):
        doc = nlp(text)
        doc._.document_id, doc._.document_date = name, written
        yield with_gold_values(doc, _valued(doc, times))


def convert_dates(
    raw: Path, passages: Iterable[Passage], news: dict[str, list[Doc]], nlp: Language
) -> tuple[dict[str, list[Doc]], Counter[str]]:
    """Return the train and dev Docs for each output file. `news` holds TempEval-3's, by split."""
    files: dict[str, list[Doc]] = defaultdict(list)
    for passage in passages:
        if passage.split != "test":
            files[f"dates/passages-{passage.split}"].append(passage_doc(nlp(passage.text), passage))
    for split, doc in _history_docs(raw, nlp):
        files[f"dates/histories-{split}"].append(doc)
    for split, docs in news.items():
        files[f"dates/news-{split}"] = [_news_doc(raw, doc) for doc in docs]
        files[f"dates/news-{split}"] += _gum_docs(raw, split, nlp)
    counts = {
        f"Times, {name}": sum(len(d.spans[TIMES]) for d in own) for name, own in files.items()
    }
    return files, Counter(counts)
