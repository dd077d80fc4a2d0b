"""Tables and records of spans on a Doc.

Span groups are the one store that survives DocBin, JSON, `n_process` and `Doc.from_docs`. One
thing refers to another by a span, never by a number, so that joined Docs need no renumbering.
"""

import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from ..errors import TemporalError
from .memo import is_at_work, once_a_doc

# As in a DocBin: id, kb_id, label, two token indexes and two character offsets.
_PACKED_SPAN = ">QQQllll"

Row = tuple[Span, ...]
Fields = defaultdict[str, list[Span]]


def ends(span: Span) -> tuple[int, int]:
    """Return a span's character offsets, which unlike its tokens' outlast retokenising."""
    return span.start_char, span.end_char


def text_of(span: Span) -> str:
    """Return a span's own words, even if they have since been merged into a longer token."""
    shift = span[0].idx if len(span) else 0
    return span.text[span.start_char - shift : span.end_char - shift]


def _is_on_its_words(span: Span) -> bool:
    return not len(span) or ends(span) == (span[0].idx, span[-1].idx + len(span[-1]))


def _realigned(group: SpanGroup) -> Iterator[Span]:
    # Only its bytes can be read: spaCy refuses to give a span that ends past the last token.
    for packed in srsly.msgpack_loads(group.to_bytes())["spans"]:
        _, kb_id, label, _, _, start, end = struct.unpack(_PACKED_SPAN, packed)
        span: Any = group.doc.char_span(start, end, label, kb_id, alignment_mode="expand")
        span.start_char, span.end_char = start, end
        yield span


def _is_aligned(group: SpanGroup) -> bool:
    with suppress(IndexError):
        return all(map(_is_on_its_words, group))
    return False


@once_a_doc
def _are_all_aligned(doc: Doc) -> bool:
    """If so, they stay so until the tokens change, and so do the spans that are added."""
    return all(map(_is_aligned, doc.spans.values()))


def read_spans(doc: Doc, key: str) -> list[Span]:
    """Return a group's spans. spaCy leaves their token indexes stale when it merges or splits."""
    if not (group := doc.spans.data.get(key)):
        return []
    if (is_at_work(doc) and _are_all_aligned(doc)) or _is_aligned(group):
        return list(group)
    return list(_realigned(group))


class _Watched(SpanGroup):
    """Notes the edits that leave its length as it was."""

    is_edited = False

    def __setitem__(self, index: int, span: Span) -> None:
        self.is_edited = True
        super().__setitem__(index, span)  # type: ignore[misc]

    def __delitem__(self, index: int) -> None:
        self.is_edited = True
        super().__delitem__(index)  # type: ignore[misc]


def write_spans(doc: Doc, key: str, spans: Iterable[Span]) -> None:
    doc.spans[key] = _Watched(doc, name=key, spans=spans)


def spans_state(doc: Doc) -> list[Any]:
    """Return what is equal only as long as no span changes. Our own groups need not be read."""
    state: list[Any] = []
    for key, group in doc.spans.items():
        if isinstance(group, _Watched) and not group.is_edited:
            state.append((key, group, len(group)))
        else:
            state.append((key, [(*ends(s), s.label, s.kb_id) for s in read_spans(doc, key)]))
    return state


@dataclass(frozen=True)
class Table:
    """Rows of one shape: a span group for each column, named `table/column`."""

    name: str
    columns: tuple[str, ...]

    @cached_property
    def keys(self) -> list[str]:
        return [f"{self.name}/{column}" for column in self.columns]

    def is_set(self, doc: Doc) -> bool:
        """Say whether the Doc has this table. An empty table is set; an unlabelled Doc's is not."""
        return any(key in doc.spans for key in self.keys)

    def write(self, doc: Doc, rows: Iterable[Sequence[Span]]) -> None:
        rows = list(rows)
        for index, key in enumerate(self.keys):
            write_spans(doc, key, [row[index] for row in rows])

    def read(self, doc: Doc) -> list[Row]:
        columns = [read_spans(doc, key) for key in self.keys]
        if len({len(column) for column in columns}) > 1:
            raise TemporalError(
                f"The span groups {', '.join(self.keys)} must be equally long, but are not. "
                "Edit them together, or run the pipeline on the text again."
            )
        return list(zip(*columns, strict=True))


@dataclass(frozen=True)
class Records:
    """Records whose fields may repeat or be missing, end to end in one span group.

    A span's label, up to any colon, names its field. The field `head` opens a record.
    """

    name: str
    head: str

    def is_set(self, doc: Doc) -> bool:
        return self.name in doc.spans

    def write(self, doc: Doc, records: Iterable[Iterable[Span | None]]) -> None:
        write_spans(doc, self.name, [s for record in records for s in record if s is not None])

    def read(self, doc: Doc) -> list[Fields]:
        records: list[Fields] = []
        for span in read_spans(doc, self.name):
            name = span.label_.partition(":")[0]
            if name == self.head:
                records.append(defaultdict(list))
            if records:
                records[-1][name].append(span)
        return records


def field(name: str, span: Span | None, value: str | None = None) -> Span | None:
    """Return one field of a record. With no `value`, the span keeps its own `kb_id`."""
    if span is None:
        return None
    return Span(span.doc, span.start, span.end, name, kb_id=span.kb_id if value is None else value)


def first(fields: Fields, name: str) -> Span | None:
    return fields[name][0] if fields[name] else None


def cell(span: Span, label: str = "", score: float | None = None) -> Span:
    """Return a copy of the span that carries a label and a score."""
    # Three decimals make at most 1,001 strings, so scores cannot fill the StringStore.
    stored = "" if score is None else f"{score:.3f}"
    return Span(span.doc, span.start, span.end, label=label, kb_id=stored)


def score_of(span: Span) -> float | None:
    return float(span.kb_id_) if span.kb_id else None
