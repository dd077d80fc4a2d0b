"""Fit the weights that choose among homonyms to the positions in the training passages.

Run it after `spacy-temporal fetch`. It rewrites spacy_temporal/places/homonyms.json.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy
import spacy
import torch

from spacy_temporal.annotations.places import NAME, PLACE_MENTIONS
from spacy_temporal.corpora.passages import Passage, read_passages
from spacy_temporal.corpora.places import label_passage
from spacy_temporal.places.completing import complete
from spacy_temporal.places.evidence import Evidence, Name, gather_evidence, is_named_after_town
from spacy_temporal.places.gazetteer.entries import Entry, kilometres
from spacy_temporal.places.gazetteer.index import Gazetteer, open_gazetteer
from spacy_temporal.places.homonyms import NEAR_KM, WEIGHED, WEIGHTS_FILE, find_beliefs
from spacy_temporal.places.joining import document_names
from spacy_temporal.places.mentions import Mention

# The fit starts here, and is drawn back here where the labels say little.
START = {
    "fame": {
        "town": -1.5,
        "town's people": 0.55,
        "town's names": 1.0,
        "region": 1.5,
        "region's people": 0.55,
        "named after a town": -1.5,
        "country or continent": 9,
        "wide sea": 3,
        "in areas.csv": 6,
        "other name": -3,
        "by sound": -3,
    },
    "bond": {"listed": 2, "distance": -1.5, "gap": -0.5, "unlisted": 1, "unlisted, gap": -0.5},
    "context": {"power": 1.4},
}
PULL, N_STEPS, WIDE_KM = 0.5, 80, 300
ENGLISH = spacy.blank("en")


def reach(entry: Entry, name: Name) -> float:
    """A label's point may be anywhere in a region. But one at New York is not for the state."""
    return NEAR_KM + (0 if is_named_after_town(entry, name.matches) else 1.5 * entry.radius_km)


def answers(passage: Passage, groups: list[list[Mention]], names: list[Name]) -> Iterator[bool]:
    """Say of each candidate whether it may be right."""
    places = passage.labels.places
    points = [(place.lat, place.lon) for place in places if place.lat is not None]
    for group, name in zip(groups, names, strict=True):
        at = group[0].span.start_char
        around = [(m.end - m.start, p) for p in places for m in p.mentions if m.start <= at < m.end]
        place = min(around, key=lambda each: each[0])[1] if around else None
        is_placed = place is not None and place.lat is not None
        # A place with no labelled position is unlisted, too wide for one, or near another.
        lats, lons = numpy.array([(place.lat, place.lon)] if is_placed else points).reshape(-1, 2).T
        near = [
            bool((kilometres(e.lat, e.lon, lats, lons) < reach(e, name)).any())
            or (not is_placed and e.radius_km >= WIDE_KM)
            for e in (match.entry for match in name.matches)
        ]
        yield from (*near, not (is_placed and any(near)))


def read(passage: Passage, gazetteer: Gazetteer) -> tuple[Evidence, list[bool]]:
    doc = label_passage(ENGLISH(passage.text), passage)
    mentions = [Mention(span) for span in doc.spans[PLACE_MENTIONS] if span.label_ == NAME]
    groups, names = document_names(complete(doc, mentions, gazetteer), gazetteer)
    return gather_evidence(names), list(answers(passage, groups, names))


def as_one(parts: list[Evidence]) -> Evidence:
    shifted, n_candidates, n_slots = [], 0, 0
    for part in parts:
        shifts = 0, False, n_candidates, n_candidates, n_slots, 0, n_slots
        shifted.append([column + shift for column, shift in zip(part, shifts, strict=True)])
        n_candidates, n_slots = n_candidates + len(part.names), n_slots + len(part.pairs)
    return Evidence(*map(numpy.concatenate, zip(*shifted, strict=True)))


def fit(evidence: Evidence, is_right: list[bool]) -> dict[str, dict[str, float]]:
    start = {
        key: torch.tensor([float(START.get(key, {}).get(each, 0)) for each in own])
        for key, own in WEIGHED.items()
    }
    weights = {key: own.clone().requires_grad_() for key, own in start.items()}
    names, right = torch.from_numpy(evidence.names), torch.tensor(is_right)
    optimizer = torch.optim.LBFGS(weights.values(), max_iter=N_STEPS, line_search_fn="strong_wolfe")

    def find_loss() -> torch.Tensor:
        optimizer.zero_grad()
        beliefs = find_beliefs(evidence, weights) * right
        totals = torch.zeros_like(beliefs).index_add(0, names, beliefs)[names.unique()]
        loss = -(totals + 0.002).log().sum()  # A wrong label costs only so much.
        loss = loss + PULL * sum(((weights[key] - start[key]) ** 2).sum() for key in start)
        loss.backward()
        return loss

    optimizer.step(find_loss)
    return {
        key: {each: round(x, 2) for each, x in zip(WEIGHED[key], own.tolist(), strict=True)}
        for key, own in weights.items()
    }


if __name__ == "__main__":
    with open_gazetteer() as gazetteer:
        passages = read_passages(Path("work/raw"), Path("assets"), "train")
        parts, marks = zip(*(read(passage, gazetteer) for passage in passages), strict=True)
    fitted = fit(as_one(list(parts)), [mark for own in marks for mark in own])
    WEIGHTS_FILE.write_text(json.dumps(fitted, indent=1) + "\n", encoding="utf-8")
