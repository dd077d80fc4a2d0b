"""Use the cores on whole pieces of work. Torch's threads would split each small step instead."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar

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


class Crew:
    """Does work in the background, on all of torch's cores but one.

    That one is the caller's, who joins in whenever a result is not ready. The work must touch
    no Doc.
    """

    def __init__(self) -> None:
        n_helpers = torch.get_num_threads() - 1
        self._pool = ThreadPoolExecutor(n_helpers, "temporal") if n_helpers else None
        self._waiting: deque[tuple[Future[Any], Callable[[], Any]]] = deque()

    def start(self, work: Callable[[], Result]) -> Callable[[], Result]:
        """Return a function that waits for the result, or raises the work's error."""
        future: Future[Result] = Future()
        self._waiting.append((future, work))
        if self._pool:
            self._pool.submit(self._do_next)
        return partial(self._finish, future)

    def _do_next(self) -> bool:
        try:
            future, work = self._waiting.popleft()
        except IndexError:
            return False
        try:
            with one_thread():
                future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        return True

    def _finish(self, future: Future[Result]) -> Result:
        while not future.done() and self._do_next():
            pass
        return future.result()

    def close(self) -> None:
        """Drop the work that has not begun."""
        self._waiting.clear()
        if self._pool:
            self._pool.shutdown(wait=False)
