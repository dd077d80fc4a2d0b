"""Read .odt."""

from collections.abc import Iterator
from typing import Any

from ....errors import TemporalError
from ..draft import Draft, raised, squeeze
from ..records import Options, Record
from ..sources import Source
from .packages import attribute, local, open_package, read_part, title_in

_MARKS = {"s": " ", "tab": " ", "line-break": "\n"}
_UNREAD = {"tracked-changes", "annotation", "ruby-text", "hidden-text", "desc", "title"}


class _Walker:
    def __init__(self, draft: Draft, roots: list[Any]) -> None:
        self.draft, self.n_tables = draft, 0
        self.notes: list[Any] = []
        self._hidden, self._raised = set(), set()
        for settings in (each for root in roots for each in root.iter("{*}text-properties")):
            name = attribute(settings.getparent(), "name") or ""
            is_struck = attribute(settings, "text-line-through-style") not in (None, "none")
            if is_struck or attribute(settings, "display") == "none":
                self._hidden.add(name)
            if not (attribute(settings, "text-position") or "0").startswith(("0", "-", "sub")):
                self._raised.add(name)

    def _is_read(self, element: Any) -> bool:
        return (
            local(element) not in _UNREAD and attribute(element, "style-name") not in self._hidden
        )

    def _inline(self, element: Any, boxes: list[Any]) -> str:
        parts = [(element.text or "").replace("\n", " ")]
        for child in element:
            if (tag := local(child)) == "note":
                self.notes.append(child)
            elif tag in ("frame", "custom-shape"):
                boxes.append(child)
            elif self._is_read(child):
                text = _MARKS.get(tag) or self._inline(child, boxes)
                is_raised = attribute(child, "style-name") in self._raised
                parts.append(raised(text, parts[-1]) if is_raised else text)
            parts.append((child.tail or "").replace("\n", " "))
        return "".join(parts)

    def _paragraph(self, paragraph: Any) -> None:
        boxes: list[Any] = []
        text = squeeze(self._inline(paragraph, boxes))
        if local(paragraph) == "h":
            self.draft.heading(text, int(attribute(paragraph, "outline-level") or 1))
        else:
            self.draft.add(text)
        for box in boxes:
            with self.draft.apart():
                self.walk(box)

    def _table(self, table: Any) -> None:
        self.n_tables += 1
        label = f"table {self.n_tables}"
        above: dict[int, tuple[str, int]] = {}  # A cell that spans rows, and how many more.
        rows = (x for x in table.iter("{*}table-row") if next(x.iterancestors("{*}table")) is table)
        for number, row in enumerate(rows, start=1):
            mark, cells = self.draft.mark(), []
            for column, cell in enumerate(row):
                start = self.draft.mark()
                with self.draft.apart():
                    self.walk(cell)
                text, n_rows = above.pop(column, ("", 0))
                if not n_rows:
                    text = self.draft.since(start)
                    n_rows = int(attribute(cell, "number-rows-spanned") or 1)
                above[column] = text, n_rows - 1
                cells.append(text)
            self.draft.row(mark, cells, f"{label}, row {number}")

    def walk(self, parent: Any) -> None:
        readers = {"p": self._paragraph, "h": self._paragraph, "table": self._table}
        for child in filter(self._is_read, parent):
            readers.get(local(child), self.walk)(child)


def read_opendocument(source: Source, options: Options) -> Iterator[Record]:
    package = open_package(source.read())
    manifest = read_part(package, "META-INF/manifest.xml")
    if manifest is not None and manifest.find(".//{*}encryption-data") is not None:
        raise TemporalError("The document is locked. Save a copy with no password.")
    root, styles = read_part(package, "content.xml"), read_part(package, "styles.xml")
    if root is None or (body := root.find("{*}body")) is None:
        raise ValueError("it holds no document")
    walker = _Walker(Draft(options), [root] if styles is None else [root, styles])
    walker.walk(body)
    for note in walker.notes:
        kind = attribute(note, "note-class") or "footnote"
        with walker.draft.note(f"{kind} {note.findtext('{*}note-citation') or ''}".strip()):
            walker.walk(note)
    yield walker.draft.record(source.name, title=title_in(read_part(package, "meta.xml")))
