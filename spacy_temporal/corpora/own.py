"""A user's own labels, in TimeML or in JSON Lines shaped like our output."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..annotations.storage import EVENTS, INVERSES, SCHEMES, TIMES, Link, set_links
from ..decoding import open_text
from ..errors import TemporalError
from ..formats.reading.rows import parse_object, read_lines
from ..formats.reading.tml import TimeMLDocument, read_timeml

Json = dict[str, Any]

# What each TLINK says in the interval scheme, and of the two starts.
_TLINKS = {
    **dict.fromkeys(("BEFORE", "IBEFORE"), ("BEFORE", "BEFORE")),
    **dict.fromkeys(("AFTER", "IAFTER"), ("AFTER", "AFTER")),
    **dict.fromkeys(("INCLUDES", "ENDED_BY"), ("INCLUDES", "BEFORE")),
    **dict.fromkeys(("IS_INCLUDED", "ENDS"), ("IS_INCLUDED", "AFTER")),
    **dict.fromkeys(("SIMULTANEOUS", "IDENTITY", "DURING", "DURING_INV"), ("SIMULTANEOUS",) * 2),
    "BEGINS": ("IS_INCLUDED", "SIMULTANEOUS"),
    "BEGUN_BY": ("INCLUDES", "SIMULTANEOUS"),
    **dict.fromkeys(("VAGUE", "NONE"), ("VAGUE", "VAGUE")),
}


def _timeml_as_json(document: TimeMLDocument) -> Json:
    return {
        "id": document.name,
        "text": document.text,
        "date": document.date,
        "events": [
            {"id": name, "start": start, "end": end, "class": label}
            for name, (start, end, label) in document.events.items()
        ],
        "times": [
            {"start": start, "end": end, "type": label, "value": document.values[name]}
            for name, (start, end, label) in document.times.items()
        ],
        "relations": [
            {"source": source, "target": target, "scheme": scheme, "label": label}
            for source, target, kind in document.event_links
            if kind in _TLINKS and {source, target} <= document.events.keys()
            for scheme, label in zip(("interval", "start"), _TLINKS[kind], strict=True)
        ],
    }


def _span(doc: Doc, item: Json, label: str, value: str = "") -> Span:
    start, end = item["start"], item["end"]
    span = None
    if 0 <= start < end <= len(doc.text):
        span = doc.char_span(start, end, label, kb_id=value, alignment_mode="expand")
    if not span or item.get("text", doc.text[start:end]) != doc.text[start:end]:
        raise TemporalError(
            f"{item} does not fit the text. Offsets count characters, end exclusive."
        )
    return span


def _labelled(nlp: Language, record: Json) -> Doc:
    """A part that the record lacks teaches nothing. An empty list says "none"."""
    doc = nlp(record["text"])
    doc._.document_id, doc._.document_date = record.get("id"), record.get("date") or None
    events = {
        item.get("id", index): _span(doc, item, item.get("class") or "OCCURRENCE")
        for index, item in enumerate(record.get("events", ()))
    }
    if "events" in record:
        doc.spans[EVENTS] = filter_spans(events.values())
    if "times" in record:
        times = (
            _span(doc, t, t.get("type") or "DATE", t.get("value") or "") for t in record["times"]
        )
        doc.spans[TIMES] = filter_spans(times)
    links: dict[str, list[Link]] = {scheme: [] for scheme in SCHEMES}
    for item in record.get("relations", ()):
        source, target, label = events[item["source"]], events[item["target"]], item["label"]
        if label not in SCHEMES[item["scheme"]]:
            raise TemporalError(
                f"{item} needs one of the labels {', '.join(SCHEMES[item['scheme']])}."
            )
        if source.start > target.start:
            source, target, label = target, source, INVERSES.get(label, label)
        if source.start != target.start:
            links[item["scheme"]].append(Link(source, target, label))
    for scheme in (scheme for scheme in links if links[scheme]):
        set_links(doc, scheme, links[scheme])
    return doc


def read_own(nlp: Language, path: Path) -> Iterator[Doc]:
    where = str(path)
    try:
        if path.suffix.lower() in (".tml", ".xml"):
            yield _labelled(nlp, _timeml_as_json(read_timeml(path)))
            return
        with path.open("rb") as file:
            for number, line in enumerate(read_lines(open_text(file)), start=1):
                where = f"{path}:{number}"
                if line.strip():
                    yield _labelled(nlp, parse_object(line))
    except TemporalError as error:
        raise TemporalError(f"{where}: {error}") from error
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise TemporalError(
            f"{where}: a field or an id is missing or wrong ({error!r}). Give each record the "
            "shape of `analyze --format jsonl`: text, and any of events, times and relations."
        ) from error
