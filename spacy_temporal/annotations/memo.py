"""Let the components share what they work out from a Doc's words and parse.

A memo is used only inside `at_work`, which first checks that those have not changed.
"""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from types import MappingProxyType
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from spacy.attrs import DEP, HEAD, LEMMA, ORTH, POS, SENT_START, SPACY, TAG
from spacy.tokens import Doc, Token

Value = TypeVar("Value")
Memo = defaultdict[Callable[..., Any], dict[int, Any]]

_MEMOS: "WeakKeyDictionary[Doc, tuple[int, Memo]]" = WeakKeyDictionary()
_AT_WORK: ContextVar[Mapping[Doc, Memo]] = ContextVar("at_work", default=MappingProxyType({}))


def parse_digest(doc: Doc) -> int:
    return hash(doc.to_array([ORTH, SPACY, SENT_START, TAG, POS, LEMMA, DEP, HEAD]).tobytes())


def _memo(doc: Doc) -> Memo:
    digest, kept = parse_digest(doc), _MEMOS.get(doc)
    if kept is None or kept[0] != digest:
        kept = _MEMOS[doc] = digest, Memo(dict)
    return kept[1]


@contextmanager
def at_work(*docs: Doc) -> Iterator[None]:
    """For a step that changes no token. It also pauses the garbage collector.

    On a book, that would go through all of torch's and spaCy's own objects again and again.
    """
    begun = _AT_WORK.get()
    memos = {doc: begun[doc] if doc in begun else _memo(doc) for doc in docs}
    was_enabled, outer = gc.isenabled(), _AT_WORK.set(memos)
    gc.disable()
    try:
        yield
    finally:
        _AT_WORK.reset(outer)
        if was_enabled:
            gc.enable()


def is_at_work(doc: Doc) -> bool:
    return doc in _AT_WORK.get()


def once_a_doc(function: Callable[[Doc], Value]) -> Callable[[Doc], Value]:
    """The result is shared, so it must not be changed. It must hold no Token or Span either."""

    @wraps(function)
    def remembered(doc: Doc) -> Value:
        if (memo := _AT_WORK.get().get(doc)) is None:
            return function(doc)
        if not (known := memo[function]):
            known[0] = function(doc)
        return known[0]

    return remembered


def once_a_token(function: Callable[[Token], Value]) -> Callable[[Token], Value]:
    """As `once_a_doc`."""

    @wraps(function)
    def remembered(token: Token) -> Value:
        if (memo := _AT_WORK.get().get(token.doc)) is None:
            return function(token)
        if (index := token.i) not in (known := memo[function]):
            known[index] = function(token)
        return known[index]

    return remembered
