"""Read an answer's people and places."""

import re
from dataclasses import dataclass, field, replace

from candidates import ANY_PRONOUN, PLACE_WORDS, Candidates, fold
from lines import Faults, Line
from references import find_alike, find_spans

from spacy_temporal.corpora.passages.labels import Labels, Person, Place, Span

_KINDS = {"P": "person", "G": "group", "B": "vessel"}


@dataclass
class Keys:
    """The index of each person and place, by the key that the answer gave it."""

    people: dict[str, int] = field(default_factory=dict)
    places: dict[str, int] = field(default_factory=dict)


def _share_mentions(lines: list[Line], candidates: Candidates, faults: Faults) -> list[list[Span]]:
    """A mention goes to the line that lists it, else to a ranged pronoun, else to a default."""
    claims = []
    for n, line in enumerate(lines):
        with faults.of(line):
            for word in line.body:
                alike = find_alike(candidates, word)
                rank = (2 if word.endswith('"+') else 0) if alike is None else 2 - (":" in word)
                spans = find_spans(candidates, word, "m") if alike is None else alike
                claims += [(rank, span, n, word) for span in spans]
    owners: dict[Span, tuple[int, int]] = {}
    for rank, span, n, word in sorted(claims):
        first_rank, owner = owners.setdefault(span, (rank, n))
        if owner != n and first_rank == rank:
            other = lines[owner].source[:30]
            faults.append(f"{lines[n].source[:50]}  <-- {word} is also in {other}")
    return [sorted(s for s, (_, owner) in owners.items() if owner == n) for n in range(len(lines))]


def _is_proper(words: str) -> bool:
    return words[0].isupper() and words.split()[-1].lstrip("_\"'")[:1].isupper()


def _name(line: Line, mentions: list[str]) -> tuple[str, bool]:
    """Return the fullest name among the mentions, and whether it is a proper name."""
    nouns = [each for each in mentions if fold(each) not in ANY_PRONOUN | PLACE_WORDS]
    proper = list(filter(_is_proper, nouns))
    is_named = line.head[0][0].isupper() if line.head else bool(proper)
    if "name" in line.options:
        return line.options["name"].strip('"'), is_named
    if is_named and nouns:
        key = "".join(line.head[:1]).lower()[:4]
        return max(proper or nouns, key=lambda each: (key in each.lower(), len(each))), True
    return (nouns or line.head[:1] or mentions)[0], is_named


def _place(line: Line, name: str, is_named: bool, spans: list[Span], keys: Keys) -> Place:
    lat = lon = None
    for word in line.head[1:]:
        if not re.fullmatch(r"-?[\d.]+,-?[\d.]+", word):
            raise ValueError(f"{word} is not LAT,LON, and a key is one word")
        lat, lon = map(float, word.split(","))
        if abs(lat) > 90 or abs(lon) > 180:
            raise ValueError(f"{word} is not on the globe")
    within = keys.places[line.options["in"]] if "in" in line.options else None
    return Place(name, is_named, within, lat, lon, spans)


def read_entities(
    all_lines: list[Line],
    candidates: Candidates,
    author: str | None,
    labels: Labels,
    faults: Faults,
) -> Keys:
    lines, keys = [], Keys()
    for line in (line for line in all_lines if line.kind in "PGBL"):
        lines += [line] if line.head else [replace(line, body=[word]) for word in line.body]
    for index, kinds in ((keys.people, "PGB"), (keys.places, "L")):
        for n, line in enumerate(line for line in lines if line.kind in kinds):
            if line.head and index.setdefault(line.head[0], n) != n:
                faults.append(f"{line.source[:70]}  <-- the key {line.head[0]} is used twice")
    for line, spans in zip(lines, _share_mentions(lines, candidates, faults), strict=True):
        with faults.of(line):
            is_narrator = line.head[:1] == ["me"]
            if not spans and not is_narrator and line.head[:1] != ["we"]:
                raise ValueError("it has no mention")
            mentions = [candidates.text[start:end] for start, end in spans]
            name, is_named = _name(line, mentions)
            if line.kind == "L":
                labels.places.append(_place(line, name, is_named, spans, keys))
                continue
            if len(line.head) > 1:
                raise ValueError("a key is one word")
            if is_narrator:
                given = author or line.options.get("name", "").strip('"')
                name, is_named = given or "the narrator", bool(given)
            members = [keys.people[key] for key in line.options.get("has", "").split(",") if key]
            kind = _KINDS[line.kind]
            labels.people.append(Person(name, kind, is_named, is_narrator, members, spans))
    return keys
