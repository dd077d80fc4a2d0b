"""Compare a result's itineraries with a passage's labelled stays, by names as a user would."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..corpora.passages.labels import Passage, Person, Place, Stay

Json = dict[str, Any]

_WRITER = {"i", "me", "we", "us", "narrator"}
_POINTERS = set(
    "i me my mine myself we us our ours ourselves you your yours yourself he him his himself she "
    "her hers herself it its they them their theirs themselves there here thence thither".split()
)
_NEAR_KM, _EARTH_KM = 161, 6371


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.lower().removeprefix("the ")))


def _contains(whole: str, part: str) -> bool:
    return bool(part) and f" {part} " in f" {whole} "


def _names(entity: Person | Place, text: str) -> set[str]:
    """A named entity goes by its proper names, and another by any noun phrase."""
    forms = [text[start:end] for start, end in entity.mentions]
    if entity.is_named:
        forms = [form for form in forms if form.split()[-1][0].isupper()]
    nouns = {_plain(form) for form in forms if form == "US" or form.lower() not in _POINTERS}
    return nouns | {_plain(entity.name)}


def _belongs_to(itinerary: Json, person: Person, names: set[str]) -> bool:
    name = _plain(itinerary["name"])
    if name in names or (person.is_narrator and name in _WRITER):
        return True
    is_anothers = re.search(r"['\u2019]s \w", itinerary["name"])  # "Berg's wife" is not Berg.
    return not is_anothers and any(_contains(name, each) for each in names)


def _is_at(stay: Json, names: set[str]) -> bool:
    place = _plain(stay["place"])
    return any(_contains(place, name) or _contains(name, place) for name in names)


def _is_dated(stay: Json, label: Stay) -> bool:
    first, last = label.window
    sure = list(filter(None, [stay["arrival"]["latest"], stay["departure"]["earliest"]]))
    return bool(first and last and sure and first <= min(sure) and max(sure) <= last)


def _is_near(geo: Json | None, lat: float, lon: float) -> bool:
    if not geo:
        return False
    a, b, across = map(math.radians, (lat, geo["lat"], lon - geo["lon"]))
    haversine = math.sin((a - b) / 2) ** 2 + math.cos(a) * math.cos(b) * math.sin(across / 2) ** 2
    return 2 * _EARTH_KM * math.asin(math.sqrt(min(1, haversine))) < _NEAR_KM


class StayJudge:
    """`judge` adds to `counts`, and yields a line for each fault."""

    def __init__(self, passage: Passage, result: Json, counts: Counter[str]) -> None:
        self.labels, self.result, self.counts = passage.labels, result, counts
        self.place_names = [_names(place, passage.text) for place in self.labels.places]
        self.itineraries: list[list[Json]] = []
        for person in self.labels.people:
            names = _names(person, passage.text)
            own = [each for each in result["itineraries"] if _belongs_to(each, person, names)]
            self.itineraries.append(own)
        self.stays = [stay for stay in self.labels.stays if not stay.is_absence]

    def _matches(self, itinerary: Json, label: Stay) -> list[Json]:
        return [each for each in itinerary["stays"] if _is_at(each, self.place_names[label.place])]

    def _precision(self) -> Iterator[str]:
        """A label vouches for one stay, so a stay that is given twice is once wrong."""
        vouched: set[int] = set()
        for label in self.stays:
            own = self.itineraries[label.person]
            free = [s for each in own for s in self._matches(each, label) if id(s) not in vouched]
            if free:
                vouched.add(id(next((s for s in free if _is_dated(s, label)), free[0])))
        for itinerary in self.result["itineraries"]:
            for stay in itinerary["stays"]:
                self.counts.update(stays=1, true=id(stay) in vouched)
                if id(stay) not in vouched:
                    yield f"wrong stay: {itinerary['name']} at {stay['place']}"

    def _recall(self, person: int) -> Iterator[str]:
        """Only a person's best itinerary counts, since a person has one."""
        main = [label for label in self.stays if label.person == person and label.is_main]
        best: Json = max(
            self.itineraries[person],
            key=lambda each: sum(bool(self._matches(each, label)) for label in main),
            default={"stays": []},
        )
        positions = {place["id"]: place["geo"] for place in self.result.get("places") or []}
        for label in main:
            found, place = self._matches(best, label), self.labels.places[label.place]
            is_dated = any(_is_dated(stay, label) for stay in found)
            self.counts.update(main=1, found=bool(found))
            self.counts.update(datable_stays=label.window.is_closed, dated_stays=is_dated)
            what = f"{self.labels.people[person].name} at {place.name} {list(label.window)}"
            if not found or (label.window.is_closed and not is_dated):
                yield f"{'undated' if found else 'missed'} stay: {what}"
            if found and place.lat is not None and place.lon is not None:
                is_near = _is_near(positions.get(found[0].get("place_id")), place.lat, place.lon)
                self.counts.update(mappable=1, mapped=is_near)
                if positions and not is_near:
                    yield f"unmapped stay: {what}"

    def judge(self) -> Iterator[str]:
        for person in range(len(self.labels.people)):
            yield from self._recall(person)
        yield from self._precision()
