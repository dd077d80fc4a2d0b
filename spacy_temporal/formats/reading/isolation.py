"""Run a reader in a process of its own, under limits on memory and time.

A few crafted or damaged bytes can make a compiled parser ask for terabytes, loop or abort. That
must cost one file, and not a run. The process is started once and replaced when it dies.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...errors import TemporalError
from .records import Options, too_deep
from .sources import Item, Reader, Source

MAX_MEMORY = 2 * 10**9
MAX_SECONDS = 300


class DamagedError(Exception):
    """A parser gave up on a file."""


def _over_limit() -> TemporalError:
    return TemporalError(
        f"Reading this went over the limit of {MAX_MEMORY // 10**9} GB of memory or {MAX_SECONDS} "
        "seconds, or stopped its parser. It is damaged or too large: save a new copy, or split it."
    )


def _attempt(reader: Reader, source: Source, options: Options) -> list[Item] | Exception:
    try:
        return list(reader(source, options))
    except TemporalError as error:
        return error
    except RecursionError:
        return too_deep()
    except MemoryError:
        return _over_limit()
    except BaseException as error:  # A panic in Rust is no Exception.
        return DamagedError(str(error) or type(error).__name__)


def serve() -> None:
    """Answer requests on standard input until it closes."""
    with suppress(ImportError, ValueError, OSError):  # Only Linux enforces a cap on memory.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    with os.fdopen(os.dup(1), "wb") as answers, suppress(EOFError):
        os.dup2(2, 1)  # What a library prints must not mix with the answers.
        while True:
            request = pickle.load(sys.stdin.buffer)
            faulthandler.dump_traceback_later(MAX_SECONDS, exit=True)
            pickle.dump(_attempt(*request), answers)
            answers.flush()
            faulthandler.cancel_dump_traceback_later()


class _Child:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def forget(self) -> None:
        self._process, self._lock = None, threading.Lock()

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            with suppress(OSError), process:
                pass

    def ask(self, *request: object) -> list[Item] | Exception:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self.stop()
                self._process = subprocess.Popen(
                    # -P, or a user's email.py in the current folder would be imported.
                    [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ
                    | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                )
            requests, answers = self._process.stdin, self._process.stdout
            assert requests
            assert answers
            try:
                pickle.dump(request, requests)
                requests.flush()
                return pickle.load(answers)
            except (OSError, EOFError, pickle.UnpicklingError):
                self.stop()
                return _over_limit()
            except BaseException:
                self.stop()  # Or the next file would get this one's answer.
                raise


_CHILD = _Child()
atexit.register(_CHILD.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_CHILD.forget)


def read_isolated(reader: Reader, source: Source, options: Options) -> Iterator[Item]:
    loaded = replace(source, data=source.read(), beside=None, unpacked=[])
    answer = _CHILD.ask(reader, loaded, options)
    if isinstance(answer, Exception):
        raise answer
    yield from answer
