"""Let each new `doc._.temporal` reuse the parts of the last, unless the Doc has changed."""

from collections.abc import Callable
from contextvars import ContextVar
from copy import copy
from functools import cached_property
from typing import Any, Generic, TypeVar

from spacy.tokens import Doc

from .memo import parse_digest
from .tables import spans_state

Value = TypeVar("Value")

# The parts hold their Doc, so to keep them with it would keep it alive. Only the last are kept.
_LAST: ContextVar[tuple[list[Any], dict[str, Any]] | None] = ContextVar("last", default=None)


def forget_last_view() -> None:
    _LAST.set(None)


class SharingView:
    def __init__(self, doc: Doc) -> None:
        self.doc = doc

    @cached_property
    def _shared(self) -> dict[str, Any]:
        state, last = [self.doc, parse_digest(self.doc), spans_state(self.doc)], _LAST.get()
        if last is None or last[0] != state:
            _LAST.set(last := (state, {}))
        return last[1]


class part(Generic[Value]):
    """A `cached_property` of a `SharingView`. Each view gets its own copy of a list."""

    def __init__(self, build: Callable[[Any], Value]) -> None:
        self._build, self._name, self.__doc__ = build, build.__name__, build.__doc__

    def __get__(self, view: Any, owner: type | None = None) -> Value:
        if view is None:
            return self  # type: ignore[return-value]
        if self._name not in (shared := view._shared):
            shared[self._name] = self._build(view)
        value: Any = shared[self._name]
        view.__dict__[self._name] = value = copy(value) if isinstance(value, list) else value
        return value
