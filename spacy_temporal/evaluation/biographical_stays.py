"""Score stays on Stranisci et al.'s biographical events, which no head has learnt from.

Each is one Wikipedia sentence, with the words for its subject, and often for a place and a time.
"""

import csv
import re
from collections import Counter, defaultdict
from pathlib import Path

from spacy.language import Language

from ..annotations.results import Stay
from ..annotations.tasks import with_prerequisites
from ..pretrained.loading import unneeded_pipes

_FILE = "biographical-events/biographical_events_corpus.csv"
_ARTICLE = re.compile(r"\s\s\(.*\)$")  # The title that follows each sentence.
_FIGURES = {
    "found": ("found", "labels"),
    "true, at least": ("true", "stays"),
    "dated": ("dated", "datable"),
    "given a position": ("placed", "found"),
}


def _read(path: Path) -> dict[tuple[str, str], dict[str, list[int]]]:
    """Return, for each sentence and its subject, the words for each place and its years."""
    labels: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(dict)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if (place := row["ARGx-LOC"]) and (who := row["WRITER-ARG0"] or row["WRITER-ARGx"]):
                years = map(int, re.findall(r"\b\d{4}\b", row["TIME"]))
                labels[_ARTICLE.sub("", row["text"]), who].setdefault(place, []).extend(years)
    return labels


def _overlap(first: str, second: str) -> bool:
    a, b = (" " + " ".join(re.findall(r"\w+", each.lower())) + " " for each in (first, second))
    return a in b or b in a


def _is_dated(stay: Stay, years: list[int]) -> bool:
    sure = [day.year for day in (stay.arrival.latest, stay.departure.earliest) if day]
    return bool(years and sure) and min(years) <= min(sure) and max(sure) <= max(years)


def biographical_stay_figures(nlp: Language, raw: Path) -> dict[str, float]:
    """Not every place of a sentence is labelled, so the share of true stays is a lower bound."""
    if not (raw / _FILE).is_file():
        return {}
    labels, counts = _read(raw / _FILE), Counter[str]()
    with nlp.select_pipes(disable=unneeded_pipes(nlp, with_prerequisites(["stays"]))):
        docs = nlp.pipe(text for text, _ in labels)
        for ((_, who), places), doc in zip(labels.items(), docs, strict=True):
            result = doc._.temporal
            own = (i for i in result.itineraries if any(_overlap(m.text, who) for m in i.mentions))
            stays = [stay for itinerary in own for stay in itinerary.stays]
            placed = {place.id for place in result.places if place.geo}
            true = sum(any(_overlap(stay.place.text, each) for each in places) for stay in stays)
            counts.update(stays=len(stays), true=true)
            for place, years in places.items():
                found = [stay for stay in stays if _overlap(stay.place.text, place)]
                counts.update(labels=1, found=bool(found), datable=bool(years))
                counts.update(dated=any(_is_dated(stay, years) for stay in found))
                counts.update(placed=any(stay.place_id in placed for stay in found))
    return {
        f"Biographical events, stays {name}": counts[part] / counts[whole]
        for name, (part, whole) in _FIGURES.items()
        if counts[whole]
    }
