"""Apply corrections to results, one at a time, so that every format shows them."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from .completing import completed, place_named
from .corrections import Correction, read_corrections
from .sentences import Offsets, Sentences
from .windows import read_window
from .words import folded

Json = dict[str, Any]
Fields = dict[str, str]

_ENTRIES, _STAYS = ("entries", "minor_entries"), ("stays", "absences")
_DATES = {"date": "when", "until": "until", "arrival": "arrival", "departure": "departure"}


def _is_document(name: str, own: object) -> bool:
    """A folder may have been moved, or named by another path, since the line was written."""
    a, b = (re.split(r"[/\\]", str(each)) for each in (name, own))
    return a[-len(b) :] == b[-len(a) :]


def _is_called(record: Json, name: str | None) -> bool:
    forms = (record["name"], *record.get("was", ()), *(m["text"] for m in record["mentions"]))
    return name is None or folded(name) in map(folded, forms)


def _rename(record: Json, name: str) -> None:
    record.update(name=name, review="corrected", was=[*record.get("was", ()), record["name"]])


class _Editor:
    """Changes its own copy of a result. Each action returns whether it found anything to change."""

    def __init__(self, result: Mapping[str, Any]) -> None:
        self.result = completed(deepcopy(result))
        self.sentences = Sentences(self.result)
        self.quoted = [s for s in self.result.get("sections", ()) if s.get("kind") == "quoted"]

    def _rests_on(self, sentences: dict[Offsets, list[Offsets]], fields: Fields) -> bool:
        text, quote, word = self.result["text"], folded(fields["quote"]), fields.get("word")
        is_own = _is_document(fields.get("document") or self.result["id"], self.result["id"])
        for (start, end), words in sentences.items():
            sentence, own = folded(text[start:end]), [folded(text[a:b]) for a, b in words]
            if not (is_own or any(s["start"] <= start < s["end"] for s in self.quoted)):
                continue
            if word and not any(
                f" {folded(word)} " in f" {x} " or x in folded(word).split() for x in own
            ):
                continue
            # A new model may cut sentences elsewhere, so the quotation may be the longer.
            if f" {quote} " in f" {sentence} " or f" {sentence} " in f" {quote} ":
                return True
        return False

    def _entries(self, fields: Fields) -> list[tuple[list[Json], Json]]:
        found = [(self.result[key], entry) for key in _ENTRIES for entry in self.result[key]]
        found = [(own, x) for own, x in found if self._rests_on(self.sentences.of_entry(x), fields)]
        # Of several entries in a sentence, a part of it means those whose words it has.
        quote, text = f" {folded(fields['quote'])} ", self.result["text"]
        return [
            (own, entry)
            for own, entry in found
            for words in [self.sentences.of_entry(entry).values()]
            if any(f" {folded(text[a:b])} " in quote for each in words for a, b in each)
        ] or found

    def _record(self, key: str, name: str) -> Json:
        return next(each for each in self.result[key] if each["id"] == name)

    def _stays(self, fields: Fields) -> Iterator[tuple[list[Json], Json]]:
        for itinerary in self.result["itineraries"]:
            if _is_called(self._record("people", itinerary["person"]), fields.get("who")):
                for own, stay in [(itinerary[key], x) for key in _STAYS for x in itinerary[key]]:
                    place = self._record("places", stay["place_id"])
                    place = place | {
                        "was": [stay["place"], *place.get("was", ()), *stay.get("was", ())]
                    }
                    is_there = _is_called(place, fields.get("place"))
                    if is_there and self._rests_on(self.sentences.of_stay(stay), fields):
                        yield own, stay

    def _set(self, record: Json, changes: Json) -> None:
        if "events" in record:
            record.setdefault("as_found", {key: record[key] for key in ("when", "places")})
        corrected = sorted({*record.get("corrected", ()), *changes})
        record.update(changes, review="corrected", corrected=corrected)

    def review(self, verb: str, noun: str, fields: Fields) -> bool:
        found = list(self._stays(fields)) if noun == "stay" else self._entries(fields)
        for _, record in found:
            record["review"] = (
                record.get("review") if verb == "split" else record.get("review") or "confirmed"
            )
            if verb == "reject":
                record["review"] = "rejected"
            elif verb == "confirm" and record["review"] == "rejected":
                record["review"] = "corrected" if record.get("corrected") else "confirmed"
            elif verb in ("merge", "split"):
                record["label"] = fields.get("as", "")
            elif verb == "redate":
                dates = {_DATES[k]: read_window(fields[k]).to_json() for k in _DATES if k in fields}
                self._set(record, dates)
                for event in record.get("events", ()):
                    self._record("events", event).update(dates)
            elif verb == "move" and noun == "stay":
                record["was"] = [*record.get("was", ()), record["place"]]
                place = place_named(self.result, fields["to"])
                self._set(record, {"place": fields["to"], "place_id": place})
            elif verb == "move":
                self._set(record, {"places": [place_named(self.result, fields["to"])]})
        return bool(found)

    def _named(self, key: str, fields: Fields) -> list[Json]:
        if not _is_document(fields.get("document") or self.result["id"], self.result["id"]):
            return []
        exact = [
            each for each in self.result[key] if folded(each["name"]) == folded(fields["name"])
        ]
        return exact or [each for each in self.result[key] if _is_called(each, fields["name"])]

    def rename_people(self, fields: Fields) -> bool:
        for person in (found := self._named("people", fields)):
            _rename(person, fields.get("into") or fields["as"])
        for itinerary in self.result["itineraries"]:
            itinerary["name"] = self._record("people", itinerary["person"])["name"]
        return bool(found)

    def split_off(self, fields: Fields) -> bool:
        """Give to a new person what rests on the quotation."""
        if not (people := self._named("people", fields)):
            return False
        old, name = people[0]["id"], fields["as"]
        entries = [entry for _, entry in self._entries(fields) if old in entry["people"]]
        stays = list(self._stays(fields | {"who": people[0]["name"]}))
        new = f"p{len(self.result['people']) + 1}"
        person = {"id": new, "name": name, "kind": people[0]["kind"], "mentions": []}
        itinerary = {"name": name, "mentions": [], "stays": [], "person": new, "absences": []}
        for entry in entries:
            entry["people"] = [new if each == old else each for each in entry["people"]]
        for own, stay in stays:
            is_absence = any(own is each["absences"] for each in self.result["itineraries"])
            itinerary["absences" if is_absence else "stays"].append(stay)  # type: ignore[attr-defined]
            own.remove(stay)
        self.result["people"] += [person | {"review": "corrected"}] if entries or stays else []
        self.result["itineraries"] += [itinerary] if stays else []
        return bool(entries or stays)

    def fix_place(self, fields: Fields) -> bool:
        for place in (found := self._named("places", fields)):
            name = fields.get("to") or place["name"]
            _rename(place, name)
            if "lat" in fields or folded(name) != folded(place["was"][-1]):
                place.update(geo=None, within=None)
            if fields.get("lat"):
                point = {"lat": float(fields["lat"]), "lon": float(fields["lon"])}
                facts = {"source": "corrections", "score": 1.0}
                place["geo"] = {"name": name, "country": None, "kind": "other", **point, **facts}
            for itinerary in self.result["itineraries"]:
                for stay in (x for key in _STAYS for x in itinerary[key]):
                    stay["place"] = name if stay["place_id"] == place["id"] else stay["place"]
        return bool(found)

    def apply(self, correction: Correction) -> bool:
        action, fields = correction.action, correction.fields
        if action == "fix place":
            return self.fix_place(fields)
        if action == "split person" and fields.get("quote"):
            return self.split_off(fields)
        if action in ("merge people", "split person"):
            return self.rename_people(fields)
        verb, noun = action.split()
        return self.review(verb, noun, fields)

    def finish(self) -> Json:
        """Drop what was rejected. An entry that a person has reviewed matters."""
        result = self.result
        for each, keys in ((result, _ENTRIES), *((x, _STAYS) for x in result["itineraries"])):
            for key in keys:
                each[key] = [x for x in each[key] if x.get("review") != "rejected"]
        reviewed = [each for each in result["minor_entries"] if each.get("review")]
        result["minor_entries"] = [x for x in result["minor_entries"] if not x.get("review")]
        order = {event: n for n, event in enumerate(result["timeline"])}
        result["entries"] += reviewed
        if reviewed:
            result["entries"].sort(key=lambda entry: order.get(entry["events"][0], 0))
        return result


class Corrections:
    """A corrections file, which remembers the lines that have matched something."""

    def __init__(self, path: str | Path) -> None:
        self.path, self._lines = path, list(read_corrections(path))
        self._keys = [folded(x.fields.get("quote") or x.fields["name"]) for x in self._lines]
        self._matched: set[int] = set()

    def apply(self, result: Mapping[str, Any]) -> Json:
        """Return the result as corrected. The one given is not changed."""
        names = (each["name"] for key in ("people", "places") for each in result.get(key, ()))
        text = folded(
            " ".join([result["text"], result.get("author") or "", "the narrator", *names])
        )
        editor, is_changed = None, False
        for correction, key in zip(self._lines, self._keys, strict=True):
            if editor or key in text:
                editor = editor or _Editor(result)
                if editor.apply(correction):
                    self._matched.add(correction.line)
                    is_changed = True
        return editor.finish() if editor and is_changed else dict(result)

    @property
    def unmatched(self) -> list[Json]:
        return [
            {"line": x.line, "text": x.text} for x in self._lines if x.line not in self._matched
        ]
