"""The collection as the page's scripts take it. core/types.ts describes the shape."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from os.path import commonprefix
from pathlib import Path
from typing import Any

from ....collection.correcting import Corrections
from ....collection.detail import DETAILS, entries_at
from ....collection.merged import Collection, collect
from ....errors import TemporalError
from .outline import outline
from .texts import Json, Text

_MAX_CHARACTERS = 20_000_000
_GEO = ("name", "country", "kind", "lat", "lon", "source")


def _filled(record: Json, *keys: str) -> Json:
    """Leave out what is empty, which would be half of the page's size."""
    return {key: record[key] for key in keys if record.get(key) not in (None, "")}


def _when(when: Json) -> Json:
    return _filled(when, "earliest", "latest", "basis", "clock", "zone")


def _short_names(ids: list[str]) -> tuple[str, list[str]]:
    """Return the name of the folder that holds all the documents, and their names within it."""
    folder = re.sub(r"[^/\\]*$", "", commonprefix(ids))  # noqa: RUF071 (cut back to a folder)
    return re.split(r"[/\\]", f"/{folder}")[-2], [each[len(folder) :] or each for each in ids]


def _tell_apart(records: list[Json], hints: list[str]) -> None:
    """The filters go by name, so two of one name each get a hint."""
    counts = Counter(each["name"] for each in records)
    seen: Counter[str] = Counter()
    for record, hint in zip(records, hints, strict=True):
        name = record["name"] + f" ({hint})" * (counts[record["name"]] > 1)
        seen[name] += 1
        record["name"] = f"{name} {seen[name]}" if seen[name] > 1 else name


class _Page:
    def __init__(self, merged: Collection, texts: dict[str, list[Text]]) -> None:
        self.merged, documents = merged, merged["documents"]
        self.numbers = {str(each["id"]): n for n, each in enumerate(documents)}
        self.texts = [
            # The collection numbers an id that is missing or comes twice.
            max(texts[text], key=lambda one: str(one.id) == str(each["id"]))
            for each, text in zip(documents, merged.texts, strict=True)
        ]
        self.folder, self.names = _short_names(list(self.numbers))

    def _passage(self, document: Any, start: int, end: int) -> Json:
        units = self.texts[number := self.numbers[str(document)]].units
        return {"document": number, "start": units(start), "end": units(end)}

    def _text(self, source: Json) -> Text:
        return self.texts[self.numbers[str(source["document"])]]

    def _source(self, source: Json) -> Json:
        word = source["words"][0]["text"] if source["ref"] else None
        passage = self._passage(source["document"], source["start"], source["end"])
        keys = ("page", "said_by", "author", "word", "who", "place")
        return passage | _filled(source | {"word": word}, *keys)

    def _told(self, record: Json, look: str) -> Json:
        for source in (*record["sources"], *record["copies"]):
            self._text(source).mark_source(source, record["id"], look)
        lists = {key: list(map(self._source, record[key])) or None for key in ("sources", "copies")}
        return _filled(record | lists, "id", "said_by", "review", "sources", "copies")

    def _named(self, record: Json, look: str) -> Json:
        mentions = [
            self._passage(ref["document"], *found)
            for ref in record["refs"]
            if (found := self._text(ref).mark_named(ref["id"], record["id"], look))
        ]
        return _filled(record, "id", "name", "names") | {"mentions": mentions}

    def people(self) -> list[Json]:
        people = [
            self._named(person, "person")
            | {"kind": person["kind"]}
            | {
                "refs": [
                    {"document": self.numbers[str(ref["document"])], "name": ref["name"]}
                    for ref in person["refs"]
                ]
            }
            for person in self.merged["people"]
        ]
        ids = {
            (str(r["document"]), r["id"]): x["id"] for x in self.merged["people"] for r in x["refs"]
        }
        for person, record in zip(people, self.merged["people"], strict=True):
            members = (
                ids.get((str(ref["document"]), member))
                for ref in record["refs"]
                for member in self._text(ref).members.get(ref["id"], ())
            )
            person["members"] = sorted(set(filter(None, members)))
        _tell_apart(people, [self.names[each["refs"][0]["document"]] for each in people])
        return people

    def places(self) -> list[Json]:
        names = {each["id"]: each["name"] for each in self.merged["places"]}
        places, hints = [], []
        for place in self.merged["places"]:
            geo = place["geo"] and _filled(place["geo"], *_GEO)
            places.append(
                self._named(place, "place") | _filled(place | {"geo": geo}, "within", "geo")
            )
            document = self.names[self.numbers[str(place["refs"][0]["document"])]]
            hints.append(names.get(place["within"]) or (geo or {}).get("country") or document)
        _tell_apart(places, hints)
        return places

    def entries(self) -> list[Json]:
        levels: dict[str, int] = {}
        for level, detail in enumerate(DETAILS):
            levels = {each["id"]: level for each in entries_at(self.merged, detail)} | levels
        entries = []
        for entry in (*self.merged["entries"], *self.merged["minor_entries"]):
            source, level = entry["sources"][0], levels[entry["id"]]
            turn, rank = self._text(source).turns.get(source["ref"], ("", 0))
            plain = self._told(entry, "minor" if level == len(DETAILS) - 1 else "entry")
            plain |= _filled(entry | {"turn": turn}, "status", "turn", "people", "places")
            plain |= {"text": entry["text"], "level": level}
            plain |= {end: _when(entry[end]) for end in ("when", "until")}
            entries.append(((plain["sources"][0]["document"], rank), plain))
        return [entry for _, entry in sorted(entries, key=lambda pair: pair[0])]

    def stays(self) -> Iterator[Json]:
        for itinerary in self.merged["itineraries"]:
            for key in ("stays", "absences"):
                for stay in itinerary[key]:
                    speakers = {source["said_by"] for source in stay["sources"]}
                    said_by = speakers.pop() if len(speakers) == 1 else None
                    yield (
                        self._told(stay | {"said_by": said_by}, "stay")
                        | {"person": itinerary["person"], "absent": key == "absences"}
                        | _filled(stay, "place", "place_id")
                        | {end: _when(stay[end]) for end in ("arrival", "departure")}
                    )

    def conflicts(self) -> Iterator[Json]:
        """A conflict's sentence names its documents, as briefly as the page does elsewhere."""
        for each in self.merged["conflicts"]:
            text, sources = each["text"], list(map(self._source, each["sources"]))
            for source, plain in zip(each["sources"], sources, strict=True):
                text = text.replace(str(source["document"]), self.names[plain["document"]])
            yield each | {"text": text, "sources": sources}

    def documents(self) -> Iterator[Json]:
        """Call it last, when everything has left its marks."""
        for each, text, name in zip(self.merged["documents"], self.texts, self.names, strict=True):
            key = None if text.id is None else str(text.id)
            yield (
                {"id": str(each["id"]), "name": name, "text": text.text}
                | _filled(each | {"key": key}, "key", "title", "date", "author")
                | {"marks": list(text.marks())}
            )


def page_data(results: Iterable[Json], detail: str, corrections: Corrections | None) -> Json:
    entries_at({}, detail)
    texts: dict[str, list[Text]] = defaultdict(list)

    def kept() -> Iterator[Json]:
        n_characters = 0
        for result in results:
            if (n_characters := n_characters + len(result["text"])) > _MAX_CHARACTERS:
                raise TemporalError(
                    f"One page holds at most {_MAX_CHARACTERS:,} characters of text. Use --format "
                    "csv, or fewer files."
                )
            texts[result["text"]].append(Text(result))
            yield result

    page = _Page(collect(kept()), texts)
    data: Json = {"people": page.people(), "places": page.places(), "entries": page.entries()}
    data |= {"stays": list(page.stays()), "conflicts": list(page.conflicts())}
    data["documents"] = documents = list(page.documents())
    data["corrections"] = Path(corrections.path).read_text("utf-8-sig") if corrections else ""
    points = [(x["geo"]["lon"], x["geo"]["lat"]) for x in data["places"] if "geo" in x]
    title = documents[0].get("title") if len(documents) == 1 else page.folder
    return data | {
        "digest": hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16],
        "title": title or "Chronology",
        "details": DETAILS,
        "detail": detail,
        "unmatched": corrections.unmatched if corrections else [],
        "outline": outline(points),
    }
