"""Score the product's end result, as plain JSON, on the labelled passages.

assets/passages/README.md defines each figure.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..corpora.passages.labels import Event, Passage, Window
from ..errors import TemporalError
from .passage_stays import Json, StayJudge

_BASES = ("stated", "carried", "inferred")
# Each figure is 100 times one count over another.
_FIGURES = {
    "events dated": ("dated", "datable"),
    "events misdated": ("misdated", "datable"),
    "events listed": ("listed", "entries"),
    "rows per 100 words": ("rows", "words"),
    "entry words per 100 words": ("entry_words", "words"),
    "stays found": ("found", "main"),
    "stays true": ("true", "stays"),
    "stays dated": ("dated_stays", "datable_stays"),
    "stays mapped": ("mapped", "mappable"),
    **{f"{basis} dates right": (f"right_{basis}", basis) for basis in _BASES},
}


def _find(label: Event, result: Json) -> Json | None:
    found = (e for e in result["events"] if e["start"] < label.end and label.start < e["end"])
    return next(found, None)


def _window(event: Json | None) -> Window:
    when = (event and event.get("when")) or {}
    return Window(when.get("earliest"), when.get("latest"))


def _precedes(a: Window, b: Window) -> bool:
    return bool(a.latest and b.earliest and a.latest < b.earliest)


def _excludes(given: Window, label: Window) -> bool:
    return _precedes(given, label) or _precedes(label, given)


def _is_within(given: Window, label: Window) -> bool:
    days = [label.earliest, *given, label.latest]
    return None not in days and days == sorted(map(str, days))


def _quote(event: Event, text: str) -> str:
    before, after = text[max(0, event.start - 40) : event.start], text[event.end : event.end + 40]
    return " ".join(f"{before}[{text[event.start : event.end]}]{after}".split())


def _judge_entries(passage: Passage, result: Json, counts: Counter[str]) -> Iterator[str]:
    rows = result.get("entries")
    if rows is None:  # A result without entries lists every event.
        rows = [{"events": [event["id"]], "text": ""} for event in result["events"]]
    counts.update(words=len(passage.text.split()), rows=len(rows))
    counts.update(entry_words=sum(len(row["text"].split()) for row in rows))
    unused = list(rows)
    for entry in passage.labels.entries:
        label = passage.labels.events[entry[0]]
        event, quote = _find(label, result), _quote(label, passage.text)
        row = next((row for row in unused if event and event["id"] in row["events"]), None)
        counts.update(entries=1, listed=row is not None)
        if row is None:
            yield f"{'unlisted' if event else 'unfound'} event: {quote}"
        else:
            unused.remove(row)
        if label.window.is_closed:
            given = _window(event)
            is_dated, is_wrong = _is_within(given, label.window), _excludes(given, label.window)
            counts.update(datable=1, dated=is_dated, misdated=is_wrong)
            if not is_dated:
                fault = "misdated" if is_wrong else "undated"
                yield f"{fault} event: {quote} {list(label.window)}, got {list(given)}"


def _count_bases(passage: Passage, result: Json, counts: Counter[str]) -> None:
    for label in passage.labels.events:
        event = _find(label, result)
        if event and any(given := _window(event)) and any(label.window):
            basis = event["when"]["basis"]
            counts.update({basis: 1, f"right_{basis}": not _excludes(given, label.window)})


def score_passages(
    passages: Iterable[Passage], results: Iterable[Json]
) -> tuple[dict[str, Any], list[str]]:
    """Return the figures, None where there is nothing to count, and a line for each miss."""
    by_id = {result["id"]: result for result in results}
    counts: Counter[str] = Counter()
    misses = []
    for passage in passages:
        result = by_id.get(passage.id)
        if result is None or result["text"] != passage.text:
            raise TemporalError(
                f"No result has the id and the text of passage {passage.id}. Analyse every "
                "passage of the split, unchanged, or name the right --split."
            )
        counts.update(passages=1)
        _count_bases(passage, result, counts)
        stays = StayJudge(passage, result, counts)
        faults = [*_judge_entries(passage, result, counts), *stays.judge()]
        misses += [f"{passage.id}: {fault}" for fault in faults]
    figures: dict[str, Any] = {
        name: round(100 * counts[part] / counts[whole], 1) if counts[whole] else None
        for name, (part, whole) in _FIGURES.items()
    }
    sizes = {"passages": "passages", "labelled entries": "entries", "main stays": "main"}
    sizes |= {f"{basis} dates": basis for basis in _BASES}
    return figures | {name: counts[key] for name, key in sizes.items()}, misses


def analyse_passages(model: str, passages: Iterable[Passage], cache: Path | None) -> Iterator[Json]:
    """Run a model on each passage's text, with its date and its author."""
    from ..corpora.examples import make_dated_doc
    from ..encoder.pipe import cache_states
    from ..pretrained.loading import load

    nlp = cache_states(load(model), cache)
    for passage in passages:
        doc = make_dated_doc(nlp, passage)
        doc._.document_id = passage.id
        yield nlp(doc)._.temporal.to_json()
