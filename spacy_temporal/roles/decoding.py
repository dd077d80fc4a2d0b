"""From tag scores to roles that cannot overlap each other or their predicate."""

from itertools import pairwise
from typing import NamedTuple

import numpy


class Run(NamedTuple):
    start: int
    end: int
    label: int
    score: float  # The probability of its least likely tag.


def best_tags(scores: numpy.ndarray) -> list[int]:
    """Find, by Viterbi, the best tags in which an inside tag only follows its own label's tags."""
    tags: list[int] = scores.argmax(axis=1).tolist()
    if all(tag % 2 or tag in (0, last, last + 1) for last, tag in pairwise([0, *tags])):
        return tags  # Each word's own best nearly always keeps the rule.
    n_words, n_tags = scores.shape
    insides = numpy.arange(2, n_tags, 2)
    best = scores[0].copy()
    best[insides] = -numpy.inf
    origins = numpy.zeros((n_words, n_tags), dtype="int64")
    for position in range(1, n_words):
        origins[position] = best.argmax()
        origins[position, insides] = insides - (best[insides - 1] >= best[insides])
        best = best[origins[position]] + scores[position]
    tags = [int(best.argmax())]
    for position in range(n_words - 1, 0, -1):
        tags.append(int(origins[position, tags[-1]]))
    return tags[::-1]


def decode_roles(log_probabilities: numpy.ndarray, predicate: int) -> list[Run]:
    """Return one predicate's roles, from (n_words, n_tags) in the layout of `bio_tags`."""
    scores = log_probabilities.copy()
    scores[predicate, 1:] = -numpy.inf
    runs: list[Run] = []
    tags = best_tags(scores)
    probabilities = numpy.exp(scores[numpy.arange(len(tags)), tags]).tolist()
    for position, (tag, probability) in enumerate(zip(tags, probabilities, strict=True)):
        if tag % 2:
            runs.append(Run(position, position + 1, tag // 2, probability))
        elif tag:
            runs[-1] = runs[-1]._replace(end=position + 1, score=min(runs[-1].score, probability))
    return runs
