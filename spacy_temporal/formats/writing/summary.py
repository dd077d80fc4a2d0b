"""A collection, and its answers to questions, for a terminal."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...collection.records import stays_in_order
from .chronology import Json
from .citing import Citations, say_moment
from .terminal import SAID_BY, SOURCES, TEXT, columns, marked, moment, plain

_WIDTH = 100


def _paragraph(text: str, first: str) -> str:
    return textwrap.fill(
        plain(text), _WIDTH, initial_indent=first, subsequent_indent=" " * len(first)
    )


def _stays(merged: Mapping[str, Any], cite: Citations) -> Iterator[list[str]]:
    for itinerary in merged["itineraries"]:
        for stay, is_absence in stays_in_order(itinerary):
            yield [
                itinerary["name"],
                "[not at] " * is_absence + stay["place"],
                *(moment(stay["arrival"]), moment(stay["departure"]), cite.speakers(stay)),
                cite.sources(stay["sources"]) + cite.dispute(stay),
            ]


def format_summary(merged: Mapping[str, Any]) -> str:
    cite, n_documents = Citations(merged), len(merged["documents"])
    entries = [
        [
            moment(entry["when"]),
            marked(entry["text"], entry["status"]),
            cite.speakers(entry),
            cite.sources(entry["sources"]) + cite.dispute(entry),
        ]
        for entry in merged["entries"]
    ]
    n_hidden = len(merged["minor_entries"])
    conflicts = [
        _paragraph(cite.conflict(conflict), f"  {number}. ")
        for number, conflict in enumerate(merged["conflicts"], start=1)
    ]
    header = ["who", "where", "arrived", "left", SAID_BY, SOURCES]
    parts = {
        "Chronology": columns(["when", TEXT, SAID_BY, SOURCES], entries)
        + f"\n  ({n_hidden} more with --detail all)" * bool(n_hidden),
        "Itineraries": columns(header, list(_stays(merged, cite))),
        "Conflicts": "\n".join(conflicts) or "  (none found)",
    }
    title = f"{n_documents:,} document{'s' * (n_documents != 1)}"
    title += cite.folder and f" in {plain(cite.folder)}"
    return f"== {title}\n" + "".join(f"\n{name}\n{part}\n" for name, part in parts.items())


def _dates(stay: Json) -> str:
    """Someone who came by a day and left on it or later was simply there on that day."""
    first, last = say_moment(stay["arrival"]), say_moment(stay["departure"])
    if first == last or f"{first} or later" == f"by {last}":
        return first.removeprefix("by ")
    return "; ".join(filter(None, (first and f"arrived {first}", last and f"left {last}")))


def _answer(answer: Json, cite: Citations) -> Iterator[str]:
    claim = f"{answer['name']}: {'NOT at ' * answer['is_absence']}{answer['place']}"
    doubt = "" if answer["certainty"] == "certain" else " (possibly then)"
    yield _paragraph(f"{claim}, {_dates(answer)}{doubt}{cite.dispute(answer)}", "")
    for source in answer["sources"]:
        voice = cite.names.get(source["said_by"] or source["author"])
        origin = cite.source(source) + (f" ({voice})" if voice else "")
        yield _paragraph(f"{origin}: {cite.quotation(source)}", "  - ")


def format_answers(merged: Mapping[str, Any], answers: Sequence[Json]) -> str:
    """Give each stay with its quotations, and then the conflicts that any of them is in."""
    cite = Citations(merged)
    lines = [line for answer in answers for line in _answer(answer, cite)]
    numbers = sorted({n for answer in answers for n in cite.disputed.get(answer["id"], ())})
    lines += [""] * bool(numbers)
    for number in numbers:
        lines.append(
            _paragraph(f"Conflict {number}: {cite.conflict(merged['conflicts'][number - 1])}", "")
        )
    return "".join(f"{line}\n" for line in lines)
