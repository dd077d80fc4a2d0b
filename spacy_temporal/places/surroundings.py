"""A rough position for a name that the gazetteer lacks: that of the places named around it."""

from bisect import bisect
from collections.abc import Sequence

import numpy

from .evidence import Name
from .gazetteer.entries import Entry, kilometres
from .homonyms import NEAR_KM, Choice

# The point is another place's, so a guess stays under the default `min_score`.
MAX_GUESS = 0.5
_MIN_ANCHOR, _MAX_RADIUS_KM = 0.6, 400
_N_AROUND, _N_OCCURRENCES, _HALF_CHARACTERS = 6, 3, 300


def _guess(name: Name, anchors: list[tuple[int, Entry]]) -> tuple[Entry, float]:
    """Return the anchor that most of the others lie near, and their share of the weight."""
    gaps, entries = [], []
    for at in name.offsets[:_N_OCCURRENCES]:
        n = bisect(anchors, at, key=lambda anchor: anchor[0])
        for other_at, entry in anchors[max(0, n - _N_AROUND) : n + _N_AROUND]:
            gaps.append(abs(at - other_at))
            entries.append(entry)
    lats, lons, radii = numpy.array([(each.lat, each.lon, each.radius_km) for each in entries]).T
    weights = 1 / (1 + numpy.array(gaps) / _HALF_CHARACTERS) / (1 + radii / NEAR_KM)
    distances = kilometres(lats[:, None], lons[:, None], lats, lons) + radii[:, None] / 2
    totals = (1 / (1 + (distances / NEAR_KM) ** 2)) @ weights
    return entries[totals.argmax()], float(totals.max() / weights.sum())


def with_guesses(names: Sequence[Name], choices: Sequence[Choice | None]) -> list[Choice | None]:
    """Put a guess in place of each choice that is missing, or less likely than the guess."""
    anchors = sorted(
        (at, choice.entry)
        for name, choice in zip(names, choices, strict=True)
        if choice and choice.score >= _MIN_ANCHOR and choice.entry.radius_km <= _MAX_RADIUS_KM
        for at in name.offsets
    )

    def better(name: Name, choice: Choice | None) -> Choice | None:
        own = choice.score if choice else 0.0
        if not anchors or not name.spelling or own >= MAX_GUESS:
            return choice
        anchor, share = _guess(name, anchors)
        guessed = Entry(
            name.spelling, "other", anchor.country, anchor.lat, anchor.lon, anchor.source
        )
        score = MAX_GUESS * share * (1 - own)
        return Choice(guessed, score, is_guess=True) if score > own else choice

    return list(map(better, names, choices))
