"""What a collection keeps of each result: a small part, so that thousands fit in memory."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .anchors import Anchor, find_anchors
from .completing import completed, has_entries
from .sentences import Offsets, Sentences
from .windows import STATED, Window

Json = dict[str, Any]


@dataclass(eq=False, slots=True)
class Named:
    """A person or a place in one document."""

    document: "Document"
    ref: str
    name: str
    forms: tuple[str, ...]
    is_fixed: bool  # A correction gave it its name.
    kind: str | None = None
    geo: Json | None = None
    within: "Named | None" = None
    id: str = ""  # In the collection.


class Quotation(NamedTuple):
    start: int
    end: int
    words: tuple[Offsets, ...]
    page: str | None
    author: Named | None
    is_quoted: bool  # It stands in a quoted or forwarded message.


@dataclass(eq=False, slots=True)
class Account:
    """What one document says of one thing."""

    document: "Document"
    quotations: tuple[Quotation, ...]
    said_by: Named | None
    review: str | None
    corrected: Collection[str]  # The fields that a correction has set.
    is_dated: bool  # Its own sentences, or a correction, give its date or its clock time.

    @property
    def voice(self) -> str | int:
        """Whose word it is: a person's id, or else the document's number."""
        person = self.said_by or next((each.author for each in self.quotations), None)
        return person.id if person else self.document.number

    @property
    def words(self) -> list[str]:
        return [self.document.text[a:b] for each in self.quotations for a, b in each.words]


@dataclass(eq=False, slots=True)
class Telling(Account):
    ref: str
    text: str
    when: Window
    until: Window
    status: str | None
    people: tuple[Named, ...]
    places: tuple[Named, ...]
    score: float | None
    is_minor: bool
    label: str | None  # From a correction: tellings with one label are one row.
    found_when: Window  # Before any correction, which should change a row and not break it up.
    found_places: tuple[Named, ...]
    anchor: Anchor | None = None
    turn: str = ""  # The clock time by which it sorts: its own, or the last before it that day.


@dataclass(eq=False, slots=True)
class Visit(Account):
    person: Named
    place: Named
    name: str  # Of the place.
    arrival: Window
    departure: Window
    is_absence: bool


@dataclass(eq=False, slots=True)
class Document:
    id: Any
    date: str | None
    author: str | None
    title: str | None
    text: str
    is_joined: bool  # Its own mentions of one happening are one telling already.
    people: list[Named] = field(default_factory=list)
    places: list[Named] = field(default_factory=list)
    tellings: list[Telling] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    number: int = 0


class _Stretches:
    def __init__(self, stretches: list[Json]) -> None:
        self._all = sorted(stretches, key=lambda each: each["start"])
        self._starts = [each["start"] for each in self._all]

    def at(self, offset: int) -> Json:
        index = bisect_right(self._starts, offset)
        return self._all[index - 1] if index and offset < self._all[index - 1]["end"] else {}


class _Reader:
    def __init__(self, result: Json, document: Document) -> None:
        self.result, self.document, self.sentences = result, document, Sentences(result)
        self.pages = _Stretches(result.get("pages", []))
        self.sections = _Stretches(result.get("sections", []))
        self.people = {each["id"]: self._named(each) for each in result["people"]}
        self.places = {each["id"]: self._named(each) for each in result["places"]}
        for each in result["places"]:
            self.places[each["id"]].within = self.places.get(each["within"])
        self.times = {each["id"]: each["start"] for each in result.get("times", ())}
        self.anchors = dict(find_anchors(result))
        writers = (each for each in self.people.values() if each.name == document.author)
        self.writer = next(writers, None)

    def _named(self, record: Json) -> Named:
        forms = tuple(dict.fromkeys(" ".join(each["text"].split()) for each in record["mentions"]))
        facts = record.get("review") == "corrected", record.get("kind"), record.get("geo")
        return Named(self.document, record["id"], " ".join(record["name"].split()), forms, *facts)

    def _is_dated(self, when: Json, sentences: Iterable[Offsets]) -> bool:
        at = self.times.get(when.get("time"), -1)
        return when["basis"] == STATED or any(start <= at < end for start, end in sentences)

    def _account(self, record: Json, sentences: dict[Offsets, list[Offsets]], *dates: str) -> Json:
        quotations = []
        for (start, end), words in sentences.items():
            section, page = self.sections.at(words[0][0]), self.pages.at(words[0][0]).get("label")
            is_quoted = section.get("kind") == "quoted"
            author = self.people.get(section.get("author"), None if is_quoted else self.writer)
            quotations.append(Quotation(start, end, tuple(words), page, author, is_quoted))
        return {
            "document": self.document,
            "quotations": tuple(quotations),
            "said_by": self.people.get(record.get("said_by")),
            "review": record.get("review"),
            "corrected": record.get("corrected", ()),
            "is_dated": any(self._is_dated(record[name], sentences) for name in dates),
        }

    def tellings(self, key: str) -> Iterator[Telling]:
        day, turn = None, ""
        for entry in self.result[key]:
            when = Window.from_json(entry["when"])
            day, turn = when[:2], when.clock or (turn if when[:2] == day else "")
            places = tuple(self.places[name] for name in entry["places"])
            found = entry.get("as_found")
            yield Telling(
                **self._account(entry, self.sentences.of_entry(entry), "when"),
                ref=entry["id"],
                text=entry["text"],
                when=when,
                until=Window.from_json(entry["until"]),
                status=entry["status"],
                people=tuple(self.people[name] for name in entry["people"]),
                places=places,
                found_when=Window.from_json(found["when"]) if found else when,
                found_places=tuple(map(self.places.__getitem__, found["places"]))
                if found
                else places,
                score=entry["score"],
                is_minor=key == "minor_entries",
                label=entry.get("label"),
                anchor=self.anchors.get(entry["id"]),
                turn=turn,
            )

    def visits(self, key: str) -> Iterator[Visit]:
        for itinerary in self.result["itineraries"]:
            for stay in itinerary[key]:
                yield Visit(
                    **self._account(stay, self.sentences.of_stay(stay), "arrival", "departure"),
                    person=self.people[itinerary["person"]],
                    place=self.places[stay["place_id"]],
                    name=" ".join(stay["place"].split()),
                    arrival=Window.from_json(stay["arrival"]),
                    departure=Window.from_json(stay["departure"]),
                    is_absence=key == "absences",
                )


def read_document(result: Mapping[str, Any]) -> Document:
    name, date, author, title = map(result.get, ("id", "date", "author", "title"))
    document = Document(name, date, author, title, result["text"], has_entries(result))
    reader = _Reader(completed(result), document)
    document.people, document.places = list(reader.people.values()), list(reader.places.values())
    document.tellings = [*reader.tellings("entries"), *reader.tellings("minor_entries")]
    document.visits = [*reader.visits("stays"), *reader.visits("absences")]
    return document
