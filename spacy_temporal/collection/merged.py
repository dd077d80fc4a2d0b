"""`collect`: many results as one chronology, with its people, places, stays and conflicts."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

from ..errors import TemporalError
from . import questions, records
from .alibis import stay_conflicts
from .conflicts import time_conflicts
from .correcting import Corrections
from .denials import denial_conflicts
from .detail import NORMAL, entries_at
from .documents import Document, read_document
from .happenings import group_tellings
from .people import is_proper, join_people, list_people
from .places import Atlas, merge_places
from .rows import date_by_anchors, rows_of
from .similarity import Similarity
from .stays import merge_stays

Json = dict[str, Any]
Read = TypeVar("Read")

FORMAT_VERSION = 1


class Collection(Json):
    """The merged object, as `--format merged` prints it. `texts` has each document's text."""

    def __init__(self, merged: Mapping[str, Any], texts: Iterable[str] = ()) -> None:
        super().__init__(merged)
        self.texts = list(texts)

    def to_json(self) -> Json:
        return dict(self)

    def where(self, person: str, when: str | int | date, *, absences: bool = False) -> list[Json]:
        """Return where a person was in a day, a month, a year or a range such as `1914..1918`.

        `person` is any of their names, or a part of one. `absences` adds where they were not.
        """
        return questions.where(self, person, when, absences)

    def who(self, place: str, when: str | int | date, *, absences: bool = False) -> list[Json]:
        """Return who was at a place, or at any place within it, as `where` does."""
        return questions.who(self, place, when, absences)

    def records(self, table: str = "chronology") -> list[Json]:
        """Return `chronology`, `stays`, `people`, `places`, `conflicts` or `sources`, flat."""
        return list(records.records(self, table))


def _plain(result: Any) -> Mapping[str, Any]:
    """Take a result as plain data, a line of JSON, a row from Ray, a Doc or its typed view."""
    if isinstance(result, Mapping) and "text" not in result and "result" in result:
        result = result["result"]
    if isinstance(result, str | bytes):
        return json.loads(result)
    view = result._.temporal if hasattr(result, "user_data") else result
    return result if isinstance(result, Mapping) else view.to_json()


def read_each(
    results: Iterable[Any], corrections: Corrections | None, read: Callable[[Any], Read]
) -> Iterator[Read]:
    """Yield what `read` makes of each result, as plain data and corrected."""
    if isinstance(results, Mapping | str) or hasattr(results, "to_json"):
        results = [results]
    elif hasattr(results, "iter_rows"):  # A Ray dataset.
        results = results.iter_rows()
    for number, result in enumerate(results, start=1):
        if isinstance(result, Mapping) and result.get("result") == "":
            continue  # A row that Ray could not analyse.
        try:
            plain = _plain(result)
            yield read(corrections.apply(plain) if corrections else plain)
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            if isinstance(error, TemporalError):
                raise
            raise TemporalError(
                f"Item {number} is no whole result ({error!r}). Give Docs that the pipeline has "
                "read, or the lines that `analyze --format jsonl` wrote."
            ) from error


def _in_order(documents: list[Document]) -> list[Document]:
    """Sort the documents, drop one that came twice, and make their ids unique."""

    def key(document: Document) -> tuple[Any, ...]:
        name = (0, document.id) if isinstance(document.id, int) else (1, str(document.id))
        told = len(document.tellings), len(document.visits)
        return name, document.date or "", document.text, document.author or "", told

    kept = [next(same) for _, same in groupby(sorted(documents, key=key), key)]
    seen: Counter[str] = Counter()
    for document in kept:
        name = str(document.id)
        seen[name] += 1
        if document.id is None:
            document.id = f"document {seen[name]}"
        elif seen[name] > 1:
            document.id = f"{name} ({seen[name]})"
    for number, document in enumerate(kept):
        document.number = number
    return kept


def _merge(documents: list[Document]) -> Json:
    similarity = Similarity(documents)
    same = join_people(documents, similarity.neighbours)
    atlas = Atlas(places := merge_places(documents))
    happenings = group_tellings(documents, similarity, atlas)
    people = list_people(same, happenings)
    names = {person["id"]: person["name"] for person in people}
    rows = [row for tellings in happenings for row in rows_of(tellings)]
    date_by_anchors(rows)
    rows.sort(key=lambda row: (row.is_minor, row.order))
    for number, row in enumerate(rows, start=1):
        row.id = f"c{number}"
    stays = merge_stays(documents)
    conflicts = [each for own in stays.values() for each in stay_conflicts(own, atlas, names)]
    conflicts += [
        *time_conflicts(rows, names),
        *denial_conflicts(rows, similarity.neighbours, names),
    ]
    keys = ("id", "date", "author", "title")
    return {
        "format": FORMAT_VERSION,
        "documents": [{key: getattr(each, key) for key in keys} for each in documents],
        "people": people,
        "places": places,
        "entries": [row.to_json() for row in rows if not row.is_minor],
        "minor_entries": [row.to_json() for row in rows if row.is_minor],
        "itineraries": [
            {
                "person": person,
                "name": names[person],
                "stays": [each.to_json() for each in own if not each.visits[0].is_absence],
                "absences": [each.to_json() for each in own if each.visits[0].is_absence],
            }
            for person, own in sorted(
                stays.items(), key=lambda x: (not is_proper(names[x[0]]), -len(x[1]))
            )
        ],
        "conflicts": [{"id": f"x{n}", **each} for n, each in enumerate(conflicts, start=1)],
    }


def collect(
    results: Iterable[Any],
    *,
    corrections: str | Path | Corrections | None = None,
    detail: str = NORMAL,
) -> Collection:
    """Join results, in any order, into one collection. It needs no model.

    A result is a Doc, its `doc._.temporal`, or its JSON. `corrections` names a corrections file.
    `detail` is `brief`, `normal` or `all`, and moves the cut between the entries and the minor.
    """
    entries_at({}, detail)
    if isinstance(corrections, str | Path):
        corrections = Corrections(corrections)
    documents = _in_order(list(read_each(results, corrections, read_document)))
    merged = _merge(documents)
    if detail != NORMAL:
        everything = [*merged["entries"], *merged["minor_entries"]]
        merged["entries"] = entries_at(merged, detail)
        shown = {entry["id"] for entry in merged["entries"]}
        merged["minor_entries"] = [entry for entry in everything if entry["id"] not in shown]
    merged["unmatched"] = corrections.unmatched if corrections else []
    return Collection(merged, (document.text for document in documents))
