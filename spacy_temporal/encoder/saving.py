"""A base for pipes that save themselves as a few named files, none of them a pickle."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Self, TypeVar

import srsly
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc

from ..errors import TemporalError
from .threads import Crew

Tokens = TypeVar("Tokens", bound=Sized)
Finish = Callable[[], Any]  # Waits for a batch's predictions.

_LONG_TOKENS = 12_000  # With a longer batch, no other's states wait in memory.


def token_batches(stream: Iterable[Tokens], n_tokens: int) -> Iterator[list[Tokens]]:
    """Close each batch once it has this many tokens. A Doc counts one more, as it may be empty."""
    batch: list[Tokens] = []
    size = 0
    for doc in stream:
        batch.append(doc)
        if (size := size + len(doc) + 1) >= n_tokens:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _n_tokens(docs: list[Doc]) -> int:
    return sum(len(doc) + 1 for doc in docs)


class FilesPipe(TrainablePipe):
    file_names: tuple[str, ...] = ()

    def to_files(self) -> dict[str, bytes]:
        raise NotImplementedError

    def from_files(self, files: dict[str, bytes]) -> None:
        raise NotImplementedError

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1) -> Iterator[Doc]:
        """Take one Doc at a time, so results cannot depend on the batch and memory stays flat."""
        for doc in stream:
            # None comes back when the pipeline's error handler skips a Doc.
            if (done := self(doc)) is not None:
                yield done

    def pipe_ahead(
        self,
        batches: Iterable[list[Doc]],
        start: Callable[[list[Doc], Crew], Finish],
        n_tokens_ahead: int,
        is_urgent: bool = False,
    ) -> Iterator[Doc]:
        """Finish a batch only once this many later tokens are begun, to keep the crew busy."""
        begun: deque[tuple[list[Doc], Finish]] = deque()
        with closing(Crew(is_urgent=is_urgent)) as crew:
            for docs in batches:
                is_long = _n_tokens(docs) > _LONG_TOKENS
                while begun and is_long:
                    yield from self._finish(*begun.popleft())
                finish: Finish = partial(self.predict, docs)
                with suppress(Exception):  # Then `predict` raises it, in its turn.
                    finish = start(docs, crew)
                begun.append((docs, finish))
                del finish  # It holds the states.
                while begun and (
                    is_long or sum(_n_tokens(each) for each, _ in [*begun][1:]) >= n_tokens_ahead
                ):
                    yield from self._finish(*begun.popleft())
            while begun:
                yield from self._finish(*begun.popleft())

    @contextmanager
    def or_each_alone(self) -> Iterator[None]:
        """Let a batch fail. The faulty Doc raises its error again, alone, to the error handler."""
        try:
            yield
        except TemporalError:
            pass
        except Exception as error:
            message = f"'{self.name}' failed on a batch ({error!r}), and tries each Doc alone."
            warnings.warn(message, RuntimeWarning, stacklevel=3)

    def _finish(self, docs: list[Doc], finish: Finish) -> Iterator[Doc]:
        with self.or_each_alone():
            self.set_annotations(docs, finish())
            return iter(docs)
        return FilesPipe.pipe(self, docs)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self.to_files())

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.from_files(srsly.msgpack_loads(data))
        return self

    def to_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, data in self.to_files().items():
            (Path(path) / name).write_bytes(data)

    def from_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> Self:
        try:
            files = {name: (Path(path) / name).read_bytes() for name in self.file_names}
        except FileNotFoundError as error:
            raise TemporalError(
                f"{error.filename} is missing. Copy or install the model again."
            ) from error
        self.from_files(files)
        return self
