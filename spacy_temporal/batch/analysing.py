"""From records to results, in this process."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..formats.reading.records import MAX_CHARACTERS, Fault, Record
from ..pretrained.finding import model_digest

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

Outcome = dict[str, Any] | Fault


@dataclass(frozen=True)
class Model:
    """Says which pipeline to load, so that a worker can load its own."""

    name: str = "base"
    only: tuple[str, ...] | None = None
    day_first: bool | None = None
    gpu_id: int = -1
    gazetteer: str | None = None

    def describe(self) -> str:
        """Return a text that changes with the options, the weights and the gazetteer's file."""
        settings = repr(replace(self, name=model_digest(self.name)))
        if self.gazetteer and (own := Path(self.gazetteer)).is_file():  # It may hold gigabytes.
            return f"{settings} {own.stat().st_size} {own.stat().st_mtime_ns}"
        return settings


@cache
def _pipeline(model: Model) -> "Language":
    from ..devices import use_gpu
    from ..pretrained.loading import load, pipes_of

    use_gpu(model.gpu_id)
    config = {} if model.day_first is None else {"timex": {"day_first": model.day_first}}
    nlp = load(model.name, only=model.only, config=config, gazetteer=model.gazetteer)
    for name in pipes_of(nlp, ["sections"]) if model.day_first else ():  # It may run alone.
        nlp.get_pipe(name).day_first = True  # type: ignore[attr-defined]
    nlp.max_length = max(nlp.max_length, MAX_CHARACTERS)
    return nlp


def _make_doc(nlp: "Language", record: Record) -> "Doc":
    from ..annotations.structure import GivenSection, set_given_sections, set_pages

    doc = nlp.make_doc(record.text)
    doc._.document_id, doc._.document_meta = record.id, record.meta or None
    doc._.document_date = record.date
    doc._.document_author, doc._.document_title = record.author, record.title
    if record.pages:
        set_pages(doc, record.pages)
    if record.sections:
        set_given_sections(doc, map(GivenSection._make, record.sections))
    if record.events is not None:
        spans = (doc.char_span(*event, alignment_mode="expand") for event in record.events)
        doc.spans["events"] = [span for span in spans if span]
    return doc


def analyse(model: Model, records: Sequence[Record]) -> Iterator[dict[str, Any]]:
    """Yield each record's JSON result. Each process loads the model once."""
    from ..pretrained.long_texts import run_pipeline

    nlp = _pipeline(model)
    with nlp.memory_zone():  # Or the vocabulary would grow with every new word of a corpus.
        for doc in run_pipeline(nlp, [_make_doc(nlp, record) for record in records]):
            yield doc._.temporal.to_json()


def _attempt(model: Model, records: Sequence[Record]) -> Generator[Outcome, None, None]:
    """Let no one document end a run of a million. A model that cannot load does end it."""
    _pipeline(model)
    n_done = 0
    if len(records) > 1:
        with suppress(Exception):  # The faulty document raises it again, alone.
            for result in analyse(model, records):
                yield result
                n_done += 1
    for record in records[n_done:]:
        try:
            (result,) = analyse(model, [record])
        except Exception as error:
            yield Fault(str(record.id), f"This document could not be analysed: {error!r}")
        else:
            yield result


def attempt_all(model: Model, items: Sequence[Record | Outcome]) -> Iterator[Outcome]:
    """Yield an outcome for each record, and the rest as they are."""
    records = [item for item in items if isinstance(item, Record)]
    with closing(_attempt(model, records)) as outcomes:
        yield from (next(outcomes) if isinstance(item, Record) else item for item in items)


def attempt_batch(model: Model, items: Sequence[Record | Outcome]) -> list[Outcome]:
    """A worker's job."""
    return list(attempt_all(model, items))
