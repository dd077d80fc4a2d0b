"""A collection's dates, speakers and sources, as people read them."""

import re
from collections.abc import Iterable, Mapping
from os.path import commonprefix
from typing import Any

from ...collection.records import say_date
from .chronology import Json, one_line
from .terminal import with_clock

# What XML 1.0 forbids, and the controls that no reader shows.
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MAX_CELL = 32_000  # Excel's limit is 32,767.


def writable(text: str) -> str:
    return _UNWRITABLE.sub("", one_line(text))


def cell_text(text: str) -> str:
    """Return text that fits a spreadsheet's cell. Excel counts an emoji as two characters."""
    text = writable(text)
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _MAX_CELL:
        return text
    return units[: 2 * _MAX_CELL].decode("utf-16-le", "ignore") + " [cut short]"


def say_moment(when: Json) -> str:
    """Return such as `14 March 2023, 14:20`. ~ marks days that the text only implies."""
    is_implied = when["earliest"] and when["latest"] and when["basis"] != "stated"
    return "~" * bool(is_implied) + with_clock(say_date(when) or "", when, ", ")


class Citations:
    """Names documents without the folder that they all share."""

    def __init__(self, merged: Mapping[str, Any]) -> None:
        self.names = {each["id"]: each["name"] for each in (*merged["people"], *merged["places"])}
        shared = commonprefix([str(document["id"]) for document in merged["documents"]])  # noqa: RUF071
        self.folder = shared[: max(shared.rfind("/"), shared.rfind("\\")) + 1]
        self.disputed: dict[str, list[int]] = {}
        for number, conflict in enumerate(merged["conflicts"], start=1):
            for name in (*conflict["entries"], *conflict["stays"]):
                self.disputed.setdefault(name, []).append(number)

    def document(self, name: object) -> str:
        return str(name).removeprefix(self.folder) or str(name)

    def source(self, source: Json) -> str:
        return ", ".join(filter(None, (self.document(source["document"]), source["page"])))

    def sources(self, sources: Iterable[Json], limit: int = 4) -> str:
        cited = list(dict.fromkeys(map(self.source, sources)))
        return "; ".join(cited[:limit] + [f"{len(cited) - limit} more"] * (len(cited) > limit))

    def quotation(self, source: Json) -> str:
        return f"\u201c{one_line(source['text'])}\u201d"

    def speakers(self, row: Json) -> str:
        """Return whom a row rests on, unless some writer states it too."""
        ids = [source["said_by"] for source in row["sources"]]
        return "; ".join(dict.fromkeys(self.names[each] for each in ids)) if all(ids) else ""

    def dispute(self, row: Json) -> str:
        numbers = ", ".join(map(str, self.disputed.get(row["id"], ())))
        return numbers and f" [conflict {numbers}]"

    def conflict(self, conflict: Json) -> str:
        text: str = conflict["text"]
        for name in {str(source["document"]) for source in conflict["sources"]}:
            text = text.replace(name, self.document(name))
        return text
