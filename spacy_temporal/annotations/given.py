"""Tell a user's spans from those that an earlier run found, so that a new run starts afresh."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span

from .tables import ends, read_spans, write_spans

_FOUND = "{}_as_found"  # The whole group, if a component found it.
_FILLED = "{}_as_filled"  # The spans whose `kb_id` a component supplied.


def _contents(spans: Iterable[Span]) -> list[tuple[int, ...]]:
    return [(*ends(span), span.label, span.kb_id) for span in spans]


def given_spans(doc: Doc, key: str) -> list[Span] | None:
    """Return the user's spans, without any `kb_id` that we supplied, or None if there are none.

    A group that we found becomes the user's once they edit it.
    """
    if key not in doc.spans:
        return None
    spans, found = read_spans(doc, key), read_spans(doc, _FOUND.format(key))
    if _FOUND.format(key) in doc.spans and _contents(found) == _contents(spans):
        return None
    filled = set(_contents([*found, *read_spans(doc, _FILLED.format(key))]))
    return [
        Span(doc, span.start, span.end, span.label) if span.kb_id and contents in filled else span
        for span, contents in zip(spans, _contents(spans), strict=True)
    ]


def put_spans(doc: Doc, key: str, spans: list[Span]) -> None:
    """Store a component's spans: those that it found, or the user's with their values filled."""
    given = given_spans(doc, key)
    write_spans(doc, key, spans)
    for name in (_FOUND, _FILLED):
        doc.spans.pop(name.format(key), None)
    if given is None:
        write_spans(doc, _FOUND.format(key), spans)
    else:
        theirs = {ends(span) for span in given if span.kb_id}
        doc.spans[_FILLED.format(key)] = [s for s in spans if s.kb_id and ends(s) not in theirs]
