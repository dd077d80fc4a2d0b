"""A collection as flat rows, which pandas and the spreadsheets take as they are."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from heapq import merge
from typing import Any

from ..errors import TemporalError
from .places import Atlas
from .windows import Window, say_days

Json = dict[str, Any]
Merged = Mapping[str, Any]

_ENDS = ("arrival", "departure")
_CITED = "n_documents source quotation"
COLUMNS = {
    name: columns.split()
    for name, columns in {
        "chronology": "date clock text status said_by people places earliest latest zone basis "
        f"until {_CITED} conflicts review score id",
        "stays": "person place status arrival arrival_clock departure departure_clock said_by "
        "arrival_earliest arrival_latest arrival_basis departure_earliest departure_latest "
        "departure_basis lat lon "
        f"{_CITED} conflicts review id",
        "people": "name kind names n_entries n_stays n_documents source quotation id",
        "conflicts": f"kind date clock text people {_CITED} rows id",
        "places": "name names within country lat lon n_documents source id",
        "sources": "row date clock text document page written author said_by quotation start end",
    }.items()
}


def say_date(when: Json) -> str | None:
    window = Window.from_json(when)
    return say_days(window) if window.is_known else None


def is_lasting(entry: Json) -> bool:
    """Say whether the text gives an entry an end of its own."""
    when, until = entry["when"], entry["until"]
    is_other = any(when[key] != until[key] for key in ("earliest", "latest", "clock"))
    return is_other and until["basis"] == "stated" and until["latest"] is not None


def stays_in_order(itinerary: Json) -> list[tuple[Json, bool]]:
    """Return a person's stays, and among them by date the absences, which are marked True."""
    stays = [(stay, False) for stay in itinerary["stays"]]
    absences = [(stay, True) for stay in itinerary["absences"]]
    return list(merge(stays, absences, key=lambda pair: _first_day(pair[0])))


def _first_day(stay: Json) -> str:
    days = (stay[end][side] for end in _ENDS for side in ("earliest", "latest"))
    return next(filter(None, days), "~")


def _when_of(row: Json) -> Json:
    """Return an entry's date, or the first that a stay has."""
    whens = [row[key] for key in ("when", *_ENDS) if key in row]
    return next((when for when in whens if when["earliest"] or when["latest"]), whens[0])


def cite(source: Json) -> str:
    return ", ".join(
        str(source[key]) for key in ("document", "page") if source.get(key) is not None
    )


def _listed(items: Iterable[object]) -> str | None:
    return "; ".join(dict.fromkeys(str(item) for item in items if item)) or None


def _cited(sources: list[Json]) -> Json:
    """Several sources are numbered, so that each quotation can be traced to its own."""

    def numbered(texts: Iterable[str]) -> str:
        marks = (f"[{n}] " if sources[1:] else "" for n in range(1, len(sources) + 1))
        return " ".join(
            mark + " ".join(text.split()) for mark, text in zip(marks, texts, strict=True)
        )

    return {
        "n_documents": len({str(source["document"]) for source in sources}),
        "source": numbered(map(cite, sources)),
        "quotation": numbered(source["text"] for source in sources),
    }


class _Tables:
    def __init__(self, merged: Merged) -> None:
        self.merged, self.atlas = merged, Atlas(merged["places"])
        self.names = {each["id"]: each["name"] for each in (*merged["people"], *merged["places"])}
        self.disputed: dict[str, list[str]] = {}
        for conflict in merged["conflicts"]:
            for name in (*conflict["entries"], *conflict["stays"]):
                self.disputed.setdefault(name, []).append(conflict["id"])

    def _named(self, ids: Iterable[str | None]) -> str | None:
        return _listed(self.names[each] for each in ids if each)

    def _row(self, record: Json) -> Json:
        conflicts = _listed(self.disputed.get(record["id"], ()))
        return {**record, **_cited(record["sources"]), "conflicts": conflicts}

    def _point(self, place: str | None) -> Json:
        return {key: (self.atlas.geo(place) or {}).get(key) for key in ("country", "lat", "lon")}

    def chronology(self) -> Iterator[Json]:
        for entry in self.merged["entries"]:
            yield {
                **self._row(entry),
                **entry["when"],
                "date": say_date(entry["when"]),
                "until": say_date(entry["until"]) if is_lasting(entry) else None,
                **{key: self._named(entry[key]) for key in ("people", "places")},
                "said_by": self._named([entry["said_by"]]),
            }

    def _stays(self) -> Iterator[tuple[str, Json, bool]]:
        for itinerary in self.merged["itineraries"]:
            yield from ((itinerary["name"], *pair) for pair in stays_in_order(itinerary))

    def stays(self) -> Iterator[Json]:
        for name, stay, is_absence in self._stays():
            row = self._row(stay) | self._point(stay["place_id"])
            for end in _ENDS:
                row |= {f"{end}_{key}": value for key, value in stay[end].items()}
                row[end] = say_date(stay[end])
            speakers = [source["said_by"] for source in stay["sources"]]
            row["said_by"] = self._named(speakers) if all(speakers) else None
            yield row | {"person": name, "status": "not there" if is_absence else "there"}

    def _known(self, record: Json) -> Json:
        documents = dict.fromkeys(str(ref["document"]) for ref in record["refs"])
        facts = {"names": _listed(record["names"]), "source": _listed(documents)}
        return {**record, **facts, "n_documents": len(documents)}

    def people(self) -> Iterator[Json]:
        n_entries = Counter(each for entry in self.merged["entries"] for each in entry["people"])
        n_stays = {each["person"]: len(each["stays"]) for each in self.merged["itineraries"]}
        rows = [(each["people"], each) for each in self.merged["entries"]]
        rows += (([x["person"]], stay) for x in self.merged["itineraries"] for stay in x["stays"])
        first = {person: row["sources"][:1] for own, row in reversed(rows) for person in own}
        for person in sorted(self.merged["people"], key=lambda each: -n_entries[each["id"]]):
            counts = {"n_entries": n_entries[person["id"]], "n_stays": n_stays.get(person["id"], 0)}
            quoted = (
                f"{cite(x)}: {' '.join(x['text'].split())}" for x in first.get(person["id"], ())
            )
            yield self._known(person) | counts | {"quotation": _listed(quoted)}

    def places(self) -> Iterator[Json]:
        for place in self.merged["places"]:
            within = self._named([place["within"]])
            yield self._known(place) | self._point(place["id"]) | {"within": within}

    def conflicts(self) -> Iterator[Json]:
        rows = (*self.merged["entries"], *self.merged["minor_entries"])
        whens = {row["id"]: _when_of(row) for row in (*rows, *(x for _, x, _ in self._stays()))}
        for conflict in self.merged["conflicts"]:
            ids = [*conflict["entries"], *conflict["stays"]]
            told = [each["when"] for each in conflict["sources"] if each.get("when")]
            told = told or [whens[each] for each in ids]
            yield self._row(conflict) | {
                "date": _listed(map(say_date, told)),
                "clock": _listed(when["clock"] for when in told),
                "people": self._named(conflict["people"]),
                "rows": _listed(ids),
            }

    def sources(self) -> Iterator[Json]:
        """One row for each quotation, with the entry or the stay that it supports."""
        written = {str(each["id"]): each["date"] for each in self.merged["documents"]}
        rows = [(entry, entry["text"]) for entry in self.merged["entries"]]
        for name, stay, is_absence in self._stays():
            rows.append((stay, f"{name}: {'not ' * is_absence}at {stay['place']}"))
        for row, text in rows:
            for source in row["sources"]:
                when, document = source.get("when") or _when_of(row), str(source["document"])
                yield source | {
                    **{"row": row["id"], "date": say_date(when), "clock": when["clock"]},
                    **{"text": text, "document": document, "written": written.get(document)},
                    **{key: self._named([source[key]]) for key in ("author", "said_by")},
                    "quotation": " ".join(source["text"].split()),
                }


def records(merged: Merged, table: str) -> Iterator[Json]:
    """Yield rows with the table's COLUMNS. A value is text, a number or None."""
    if table not in COLUMNS:
        raise TemporalError(f"The table must be one of {', '.join(COLUMNS)}, not '{table}'.")
    rows = getattr(_Tables(merged), table)()
    return ({name: row[name] for name in COLUMNS[table]} for row in rows)
