"""Share records out in batches: to this process, to others, or to a Ray cluster."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from ..errors import TemporalError
from ..formats.reading.records import Record
from .analysing import Model, Outcome, attempt_all, attempt_batch
from .ray import on_ray

Batch = list[Record | Outcome]
Submit = Callable[[Batch], Future[list[Outcome]]]

# Characters and records. A worker's batch is small, so that a few documents keep all busy.
_OWN_BATCH, _WORKERS_BATCH = (200_000, 1000), (5000, 32)
_WAITING_FOR_EACH_WORKER = 4


@dataclass(frozen=True)
class Workers:
    number: int = 1
    ray: str | None = None  # The cluster's address.
    is_live: bool = False  # The input's writer may await each result before it sends more.


def _batches(items: Iterable[Record | Outcome], limits: tuple[int, int]) -> Iterator[Batch]:
    batch: Batch = []
    size = 0
    for item in items:
        batch.append(item)
        text = item.text if isinstance(item, Record) else ""
        size += len(item["text"] if isinstance(item, dict) else text)
        if size >= limits[0] or len(batch) >= limits[1]:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _start_worker(n_threads: int) -> None:
    os.environ.setdefault("OMP_NUM_THREADS", str(n_threads))

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _in_processes(model: Model, n_workers: int) -> Iterator[Submit]:
    n_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    n_threads = max(1, (n_cores or 1) // n_workers)
    pool = ProcessPoolExecutor(
        n_workers, multiprocessing.get_context("spawn"), _start_worker, (n_threads,)
    )
    try:
        yield lambda batch: pool.submit(attempt_batch, model, batch)
    except BrokenProcessPool as error:
        raise TemporalError(
            "A worker was killed, most likely for want of memory. Run again with fewer --workers, "
            "and with --resume if you gave -o."
        ) from error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def analyse_all(
    items: Iterable[Record | Outcome], model: Model, workers: Workers
) -> Iterator[Outcome]:
    """Yield a result for each record, and the rest as they are, reading only a little ahead."""
    if workers.number == 1 and not workers.ray:
        for batch in _batches(items, (0, 1) if workers.is_live else _OWN_BATCH):
            yield from attempt_all(model, batch)
        return
    waiting: deque[Future[list[Outcome]] | list[Outcome]] = deque()

    def drain(n_kept: int) -> Iterator[Outcome]:
        while len(waiting) > n_kept:
            first = waiting.popleft()
            yield from first.result() if isinstance(first, Future) else first

    pool = partial(on_ray, workers.ray) if workers.ray else _in_processes
    with pool(model, workers.number) as submit:
        for batch in _batches(items, _WORKERS_BATCH):
            done = [item for item in batch if not isinstance(item, Record)]
            waiting.append(done if len(done) == len(batch) else submit(batch))
            yield from drain(workers.number * _WAITING_FOR_EACH_WORKER)
        yield from drain(0)
