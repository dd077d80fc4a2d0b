"""Which pairs of events get a relation."""

from collections.abc import Callable
from functools import partial

from spacy.tokens import Doc, Span
from spacy.util import registry

from ..annotations.sentences import sentence_numbers
from ..annotations.storage import get_events

PairFinder = Callable[[Doc], list[tuple[Span, Span]]]


def nearby_pairs(
    doc: Doc, max_sentences_apart: int, max_events_apart: int
) -> list[tuple[Span, Span]]:
    events, sentence = get_events(doc), sentence_numbers(doc)
    return [
        (source, target)
        for index, source in enumerate(events)
        for target in events[index + 1 : index + 1 + max_events_apart]
        if sentence[target.start] - sentence[source.start] <= max_sentences_apart
    ]


@registry.misc("spacy_temporal.nearby_pairs.v1")
def make_nearby_pairs(max_sentences_apart: int = 1, max_events_apart: int = 50) -> PairFinder:
    """Pair events in the same or neighbouring sentences.

    `max_events_apart` keeps the number of pairs linear in a text with no sentence breaks.
    """
    return partial(
        nearby_pairs, max_sentences_apart=max_sentences_apart, max_events_apart=max_events_apart
    )
