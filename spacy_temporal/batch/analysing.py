"""From records to results, in this process or in several."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from ..errors import TemporalError
from ..formats.reading.records import MAX_CHARACTERS, Fault, Record

if TYPE_CHECKING:
    from spacy.language import Language

Outcome = dict[str, Any] | Fault

_WAITING_FOR_EACH_WORKER = 8


@dataclass(frozen=True)
class Model:
    """Says which pipeline to load, so that a worker can load its own."""

    name: str = "base"
    only: tuple[str, ...] | None = None
    day_first: bool | None = None
    gpu_id: int = -1
    gazetteer: str | None = None


@cache
def _pipeline(model: Model) -> "Language":
    from ..devices import use_gpu
    from ..pretrained.loading import load

    use_gpu(model.gpu_id)
    config = {} if model.day_first is None else {"timex": {"day_first": model.day_first}}
    nlp = load(model.name, only=model.only, config=config, gazetteer=model.gazetteer)
    nlp.max_length = max(nlp.max_length, MAX_CHARACTERS)
    return nlp


def analyse(model: Model, record: Record) -> dict[str, Any]:
    """Return the record's JSON result. Each process loads the model once."""
    from ..annotations.structure import GivenSection, set_given_sections, set_pages
    from ..pretrained.long_texts import run_pipeline

    nlp = _pipeline(model)
    with nlp.memory_zone():  # Or the vocabulary would grow with every new word of a corpus.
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
        return run_pipeline(nlp, doc)._.temporal.to_json()


def attempt(model: Model, record: Record) -> Outcome:
    """Let no one document end a run of a million. A model that cannot load does end it."""
    _pipeline(model)
    try:
        return analyse(model, record)
    except Exception as error:
        return Fault(str(record.id), f"This document could not be analysed: {error!r}")


def _start_worker(n_threads: int) -> None:
    os.environ.setdefault("OMP_NUM_THREADS", str(n_threads))

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def analyse_all(
    items: Iterable[Record | Outcome], model: Model, n_workers: int
) -> Iterator[Outcome]:
    """Yield a result for each record, and the rest as they are, reading only a few ahead."""
    if n_workers == 1:
        yield from (attempt(model, item) if isinstance(item, Record) else item for item in items)
        return
    n_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    n_threads = max(1, (n_cores or 1) // n_workers)
    pool = ProcessPoolExecutor(
        n_workers, multiprocessing.get_context("spawn"), _start_worker, (n_threads,)
    )
    waiting: deque[Future[Outcome] | Outcome] = deque()

    def drain(n_kept: int) -> Iterator[Outcome]:
        while len(waiting) > n_kept:
            first = waiting.popleft()
            yield first.result() if isinstance(first, Future) else first

    try:
        for item in items:
            waiting.append(pool.submit(attempt, model, item) if isinstance(item, Record) else item)
            yield from drain(n_workers * _WAITING_FOR_EACH_WORKER)
        yield from drain(0)
    except BrokenProcessPool as error:
        raise TemporalError(
            "A worker was killed, most likely for want of memory. Run again with fewer --workers, "
            "and with --resume if you gave -o."
        ) from error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
