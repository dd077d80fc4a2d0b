"""Tables of spans on a Doc: one SpanGroup for each column, named `table/column`.

Span groups are the one store that survives DocBin, JSON, `n_process` and `Doc.from_docs`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ..errors import TemporalError

Row = tuple[Span, ...]


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]

    @property
    def keys(self) -> list[str]:
        return [f"{self.name}/{column}" for column in self.columns]

    def is_set(self, doc: Doc) -> bool:
        """Say whether the Doc has this table. An empty table is set; an unlabelled Doc's is not."""
        return any(key in doc.spans for key in self.keys)

    def write(self, doc: Doc, rows: Iterable[Sequence[Span]]) -> None:
        rows = list(rows)
        for index, key in enumerate(self.keys):
            doc.spans[key] = [row[index] for row in rows]

    def read(self, doc: Doc) -> list[Row]:
        columns = [list(doc.spans.get(key, ())) for key in self.keys]
        if len({len(column) for column in columns}) > 1:
            raise TemporalError(
                f"The span groups {', '.join(self.keys)} must be equally long, but are not. "
                "Edit them together, or run the pipeline on the text again."
            )
        return list(zip(*columns, strict=True))


def cell(span: Span, label: str = "", score: float | None = None) -> Span:
    """Return a copy of the span that carries a label and a score."""
    # Three decimals make at most 1,001 strings, so scores cannot fill the StringStore.
    stored = "" if score is None else f"{score:.3f}"
    return Span(span.doc, span.start, span.end, label=label, kb_id=stored)


def score_of(span: Span) -> float | None:
    return float(span.kb_id_) if span.kb_id else None
