"""Read .docx, strict or transitional.

The parts are read directly, as python-docx opens no strict file, gives no footnotes, and fails on
a link to a part that is missing.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from ....errors import TemporalError
from ..draft import Draft, raised, squeeze
from ..records import Options, Record
from ..sources import Source
from .packages import attribute, local, open_package, read_part, title_in

_MARKS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, and what Word stores twice.
_UNREAD = ("{*}del", "{*}moveFrom", "{*}Fallback", "{*}pPrChange", "{*}rPrChange", "{*}rt")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def _related(package: zipfile.ZipFile, part: str, kind: str) -> str:
    folder, name = posixpath.split(part)
    links = read_part(package, posixpath.join(folder, "_rels", f"{name}.rels"))
    for link in () if links is None else links:
        if link.get("Type", "").endswith(f"/{kind}"):
            return posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
    return ""


class _Walker:
    def __init__(self, draft: Draft, styles: Any) -> None:
        self.draft, self.n_tables = draft, 0
        self.cited: list[tuple[str, str | None]] = []  # Each note's kind and id, in order.
        found = () if styles is None else styles.iterfind("{*}style")
        self._styles = {attribute(style, "styleId"): style for style in found}

    def _setting(self, element: Any, group: str, name: str) -> str | None:
        """Return a run's or a paragraph's own setting, or else its style's."""
        style = attribute(element.find(f"{{*}}{group}/{{*}}{group[0]}Style"), "val")
        for _ in range(10):  # Styles may be based on each other in a ring.
            if (found := element.find(f"{{*}}{group}/{{*}}{name}")) is not None:
                return attribute(found, "val") or "true"
            if not style or (element := self._styles.get(style)) is None:
                break
            style = attribute(element.find("{*}basedOn"), "val")
        return None

    def _is_hidden(self, run: Any) -> bool:
        settings = (self._setting(run, "rPr", name) for name in ("vanish", "strike", "dstrike"))
        return any(setting in ("true", "1", "on") for setting in settings)

    def _run_text(self, run: Any) -> Iterator[str]:
        for child in run:
            if (tag := local(child)).endswith("noteReference"):
                self.cited.append((tag.removesuffix("Reference"), attribute(child, "id")))
            yield child.text or "" if tag == "t" else _MARKS.get(tag, "")

    def _paragraph(self, paragraph: Any) -> None:
        runs = (
            run
            for run in paragraph.iter("{*}r")
            if next(run.iterancestors("{*}p")) is paragraph and not self._is_hidden(run)
        )
        parts = [""]
        for position, own in groupby(runs, lambda run: self._setting(run, "rPr", "vertAlign")):
            text = "".join(part for run in own for part in self._run_text(run))
            parts.append(raised(text, parts[-1]) if position == "superscript" else text)
        level = self._setting(paragraph, "pPr", "outlineLvl") or ""
        if re.fullmatch("[0-8]", level):
            self.draft.heading(squeeze("".join(parts)), int(level) + 1)
        else:
            self.draft.add(squeeze("".join(parts)))
        for box in paragraph.iter("{*}txbxContent"):
            if next(box.iterancestors("{*}p")) is paragraph:
                with self.draft.apart():
                    self.walk(box)

    def _table(self, table: Any) -> None:
        self.n_tables += 1
        label, above = f"table {self.n_tables}", {}
        rows = (row for row in table.iter("{*}tr") if next(row.iterancestors("{*}tbl")) is table)
        for number, row in enumerate(rows, start=1):
            mark, cells = self.draft.mark(), []
            own = (cell for cell in row.iter("{*}tc") if next(cell.iterancestors("{*}tr")) is row)
            for column, cell in enumerate(own):
                start = self.draft.mark()
                with self.draft.apart():
                    self.walk(cell)
                merge = cell.find("{*}tcPr/{*}vMerge")
                if merge is None or attribute(merge, "val") == "restart":
                    above[column] = self.draft.since(start)
                cells.append(above.get(column, ""))
            self.draft.row(mark, cells, f"{label}, row {number}")

    def walk(self, parent: Any) -> None:
        for child in parent:
            {"p": self._paragraph, "tbl": self._table}.get(local(child), self.walk)(child)


def _without_deletions(root: Any) -> Any:
    for element in list(root.iter(*_UNREAD)):
        element.clear()
    return root


def _add_notes(walker: _Walker, package: zipfile.ZipFile, part: str) -> None:
    """Notes follow the text, each apart, so that a cited book's year dates nothing else."""
    for kind in ("footnote", "endnote"):
        if (root := read_part(package, _related(package, part, f"{kind}s"))) is not None:
            notes = {attribute(note, "id"): note for note in _without_deletions(root)}
            cited = dict.fromkeys(key for own, key in walker.cited if own == kind and key in notes)
            for number, key in enumerate(cited, start=1):
                with walker.draft.note(f"{kind} {number}"):
                    walker.walk(notes[key])


def read_word(source: Source, options: Options) -> Iterator[Record]:
    if (data := source.read()).startswith(_COMPOUND_FILE):
        raise TemporalError(
            "This Word file is locked, or is an old .doc. Open it in Word or LibreOffice, remove "
            "any password, and save it as .docx."
        )
    package = open_package(data)
    part = _related(package, "", "officeDocument") or "word/document.xml"
    if (root := read_part(package, part)) is None or local(root) != "document":
        raise ValueError("it holds no document")
    walker = _Walker(Draft(options), read_part(package, _related(package, part, "styles")))
    walker.walk(_without_deletions(root))
    _add_notes(walker, package, part)
    yield walker.draft.record(source.name, title=title_in(read_part(package, "docProps/core.xml")))
