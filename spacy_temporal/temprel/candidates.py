"""Which pairs of events get a relation."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate

from spacy.tokens import Doc, Span
from spacy.util import registry

from ..annotations.sentences import sentence_numbers, sentence_words
from ..annotations.storage import get_events

PairFinder = Callable[[Doc], list[tuple[Span, Span]]]


def _is_fragment(doc: Doc, words: list[int]) -> bool:
    """Say whether a parser's sentence is a stray quotation mark, or the rest of the one before."""
    tokens = [doc[word] for word in words if not doc[word].is_quote]
    if not any(token.is_alpha for token in tokens):
        return True
    follows_stop = any(t.text in (".", "!", "?") for t in doc[max(0, words[0] - 3) : words[0]])
    return tokens[0].text in (",", ";") or (tokens[0].is_lower and not follows_stop)


def nearby_pairs(
    doc: Doc, max_sentences_apart: int, max_events_apart: int
) -> list[tuple[Span, Span]]:
    whole = list(accumulate(not _is_fragment(doc, words) for words in sentence_words(doc)))
    events = get_events(doc) if whole else []
    sentence = [whole[number] for number in sentence_numbers(doc)] if events else []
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
