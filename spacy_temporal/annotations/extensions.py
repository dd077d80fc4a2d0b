"""The Doc extensions: `document_date`, `document_id`, `document_meta` and `temporal`."""

from functools import partial
from typing import Any

from spacy.tokens import Doc

from ..errors import TemporalError
from .dates import iso_date
from .view import TemporalView

# User data is the only home for these values, and DocBin drops it by default. An empty span
# group, which always survives, records that there was a value, so that its loss is noticed.
_WITNESS = "user_data_holds_{}"


def _get(doc: Doc, name: str) -> Any:
    if name not in doc.user_data and _WITNESS.format(name) in doc.spans:
        raise TemporalError(
            f"This Doc had a {name}, but was stored without its user data. Save it with "
            f"DocBin(store_user_data=True), or set doc._.{name} again."
        )
    return doc.user_data.get(name)


def _set(doc: Doc, value: Any, name: str) -> None:
    if value is None:
        doc.user_data.pop(name, None)
        doc.spans.pop(_WITNESS.format(name), None)
    else:
        doc.user_data[name] = value
        doc.spans[_WITNESS.format(name)] = []


def _set_date(doc: Doc, value: object) -> None:
    _set(doc, None if value is None else iso_date(value), "document_date")


def register_extensions() -> None:
    for name in ("document_date", "document_id", "document_meta"):
        setter = _set_date if name == "document_date" else partial(_set, name=name)
        Doc.set_extension(name, getter=partial(_get, name=name), setter=setter, force=True)
    Doc.set_extension("temporal", getter=TemporalView, force=True)
