"""The Doc extensions: `temporal`, and what a user says of the document."""

from functools import partial
from typing import Any

from spacy.tokens import Doc

from ..errors import TemporalError
from .dates import partial_date
from .view import TemporalView

_NAMES = ("document_date", "document_id", "document_meta", "document_author", "document_title")
# User data is the only home for these values, and DocBin drops it by default. An empty span
# group, which always survives, records that there was a value, so that its loss is noticed.
_WITNESS = "user_data_holds_{}"


def _key(name: str) -> tuple[str, str]:
    """With two offsets after it, this is the one shape of key that `Doc.from_docs` carries over."""
    return "._.", f"spacy_temporal.{name}"


def _keys(doc: Doc, name: str) -> list[Any]:
    return sorted(key for key in doc.user_data if isinstance(key, tuple) and key[:2] == _key(name))


def _n_characters(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0


def _get(doc: Doc, name: str) -> Any:
    """Docs that were joined have a value only if all of them had the same."""
    if keys := _keys(doc, name):
        values = [doc.user_data[key] for key in keys]
        n_covered = sum(end - start + 1 for *_, start, end in keys)  # Joining may add a space.
        is_shared = n_covered >= _n_characters(doc) and all(each == values[0] for each in values)
        return values[0] if is_shared else None
    if name not in doc.user_data and _WITNESS.format(name) in doc.spans:
        raise TemporalError(
            f"This Doc had a {name}, but was stored without its user data. Save it with "
            f"DocBin(store_user_data=True), or set doc._.{name} again."
        )
    return doc.user_data.get(name)  # Where version 0.1.0 kept it.


def _set(doc: Doc, value: Any, name: str) -> None:
    if name == "document_date" and value is not None:
        value = partial_date(value)
    for key in (name, *_keys(doc, name)):
        doc.user_data.pop(key, None)
    doc.spans.pop(_WITNESS.format(name), None)
    if value is not None:
        doc.user_data[*_key(name), 0, _n_characters(doc)] = value  # type: ignore[index]
        doc.spans[_WITNESS.format(name)] = []


def register_extensions() -> None:
    for name in _NAMES:
        getter, setter = partial(_get, name=name), partial(_set, name=name)
        Doc.set_extension(name, getter=getter, setter=setter, force=True)
    Doc.set_extension("temporal", getter=TemporalView, force=True)
