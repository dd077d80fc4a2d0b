"""Score entries against labelled ones, by the events that they hold."""

from collections.abc import Iterable
from itertools import combinations
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc, Span
from spacy.training import Example

from ...annotations.entries import get_entries
from ...annotations.tables import ends
from ...heads.scoring import prf


def labelled_entries(reference: Doc, events: Iterable[Span]) -> list[int]:
    """Return the index of each event's labelled entry, or -1."""
    entries = enumerate(get_entries(reference))
    owners = {at: n for n, entry in entries for e in entry.events for at in range(*ends(e))}
    return [max(owners.get(at, -1) for at in range(*ends(event))) for event in events]


def score_entries(examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
    """Return the average precision of the ranking, and F1 for pairs of events joined.

    A row is right if it holds an event of a labelled entry that no better row has. A pair counts
    if either event is in a labelled entry.
    """
    ranked, n_labelled, joined = [], 0, PRFScore()
    for example in examples:
        labelled, seen = get_entries(example.reference), {-1}
        n_labelled += len(labelled)
        n_pairs = sum(len(list(combinations(entry.events, 2))) for entry in labelled)
        found = sorted(get_entries(example.predicted), key=lambda entry: -(entry.score or 0))
        answers = iter(labelled_entries(example.reference, (e for x in found for e in x.events)))
        for entry in found:
            own = [next(answers) for _ in entry.events]
            ranked.append((entry.score or 0, not seen.issuperset(own)))
            seen.update(own)
            pairs = [a == b for a, b in combinations(own, 2) if max(a, b) >= 0]
            joined.tp, joined.fp = joined.tp + sum(pairs), joined.fp + len(pairs) - sum(pairs)
            n_pairs -= sum(pairs)
        joined.fn += n_pairs
    ranked.sort(key=lambda row: -row[0])
    ranks = [rank for rank, (_, is_right) in enumerate(ranked, start=1) if is_right]
    total = sum(n / rank for n, rank in enumerate(ranks, start=1))
    return {"entries_ap": total / n_labelled if n_labelled else None} | prf(
        "entries_joined", joined
    )
