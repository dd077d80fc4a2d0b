"""Which pairs of events get a relation."""

from bisect import bisect
from collections.abc import Callable
from functools import partial
from itertools import accumulate

from spacy.tokens import Doc, Span
from spacy.util import registry

from ..annotations.memo import once_a_doc
from ..annotations.sentences import sentence_numbers, sentence_words
from ..annotations.storage import get_events

PairFinder = Callable[[Doc], list[tuple[Span, Span]]]


def _is_fragment(doc: Doc, words: list[int]) -> bool:
    """Say whether a parser's sentence is a stray quotation mark, or the rest of the one before."""
    if not any(doc[word].is_alpha for word in words):
        return True
    first = next(doc[word] for word in words if not doc[word].is_quote)
    follows_stop = any(t.text in (".", "!", "?") for t in doc[max(0, words[0] - 3) : words[0]])
    return first.text in (",", ";") or (first.is_lower and not follows_stop)


@once_a_doc
def _whole_sentences(doc: Doc) -> list[int]:
    """Number the sentences so that a fragment goes with the one before."""
    return list(accumulate(not _is_fragment(doc, words) for words in sentence_words(doc)))


def nearby_pairs(
    doc: Doc, max_sentences_apart: int, max_events_apart: int
) -> list[tuple[Span, Span]]:
    whole, numbers = _whole_sentences(doc), sentence_numbers(doc)
    events = get_events(doc) if whole else []
    sentences = [whole[numbers[event.start]] for event in events]
    pairs = []
    for index, (source, sentence) in enumerate(zip(events, sentences, strict=True)):
        end = min(bisect(sentences, sentence + max_sentences_apart), index + 1 + max_events_apart)
        pairs += [(source, target) for target in events[index + 1 : end]]
    return pairs


@registry.misc("spacy_temporal.nearby_pairs.v1")
def make_nearby_pairs(max_sentences_apart: int = 1, max_events_apart: int = 50) -> PairFinder:
    """Pair events in the same or neighbouring sentences.

    `max_events_apart` keeps the number of pairs linear in a text with no sentence breaks.
    """
    return partial(
        nearby_pairs, max_sentences_apart=max_sentences_apart, max_events_apart=max_events_apart
    )
