"""Use the cores on whole pieces of work. Torch's threads would split each small step instead."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, Generic, TypeVar

import torch
from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")


@cache
def _openmp() -> Any:
    return ThreadpoolController().select(user_api="openmp")


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep this thread's torch steps to one core. Other threads are not affected."""
    if torch.get_num_threads() == 1:
        yield
    else:
        with _openmp().limit(limits=1):
            yield


class _Job(Generic[Result]):
    def __init__(self, work: Callable[[], Result], crew: "Crew") -> None:
        self._unclaimed, self.crew = [work], crew
        self._future: Future[Result] = Future()

    def do(self) -> None:
        try:
            work = self._unclaimed.pop()  # Only one thread can.
        except IndexError:
            return
        try:
            with one_thread():
                self._future.set_result(work())
        except BaseException as error:  # Even Ctrl-C, or another thread might wait for ever.
            self._future.set_exception(error)
            if not isinstance(error, Exception):
                raise

    def finish(self) -> Result:
        self.do()
        while not self._future.done() and _do_next():
            pass
        return self._future.result()


# All crews share these, and their threads: more threads than cores would slow the caller's.
_URGENT: deque[_Job[Any]] = deque()
_OTHERS: deque[_Job[Any]] = deque()


@cache
def _helpers(n_threads: int, process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(n_threads, "temporal")


def _do_next() -> bool:
    for waiting in (_URGENT, _OTHERS):
        try:
            job = waiting.popleft()
        except IndexError:
            continue
        if not job.crew.is_closed:
            job.do()
        return True
    return False


class Crew:
    """Does work in the background, on all of torch's cores but one.

    That one is the caller's, who joins in whenever a result is not ready. The work must touch
    no Doc. An urgent crew's goes before any other's.
    """

    def __init__(self, *, is_urgent: bool = False) -> None:
        self.n_helpers, self.is_closed = torch.get_num_threads() - 1, False
        self._waiting = _URGENT if is_urgent else _OTHERS

    def start(self, work: Callable[[], Result]) -> Callable[[], Result]:
        """Return a function that waits for the result, or raises the work's error."""
        job = _Job(work, self)
        if self.n_helpers:
            self._waiting.append(job)
            _helpers(self.n_helpers, os.getpid()).submit(_do_next)
        return job.finish

    def close(self) -> None:
        """Drop the work that has not begun."""
        self.is_closed = True
