"""Lines With Every Word Capitalised, where a capital is no sign of a name."""

from collections.abc import Iterator
from itertools import pairwise

from spacy.tokens import Doc, Span, Token

from ..grammar.lexicon import PHYSICAL, is_a
from .naming import leads_a_name

_MIN_WORDS, _MAX_WORDS = 4, 16


def _headlines(doc: Doc) -> Iterator[Span]:
    # A bar parts a signature's name from its post, and a page's title from its site.
    breaks = (t.i for t in doc if t.text == "|" or (t.is_space and "\n" in t.text))
    for before, end in pairwise([-1, *breaks, len(doc)]):
        line = doc[before + 1 : end]
        if _MIN_WORDS <= len(line) <= _MAX_WORDS and line[-1].text not in ".,;":
            words = [token.text for token in line if token.is_alpha]
            is_capitalised = all(word[0].isupper() or len(word) < 5 for word in words)
            n_capitals = sum(word[0].isupper() for word in words)
            if is_capitalised and n_capitals >= _MIN_WORDS and "," not in line.text:
                yield line


def common_words(doc: Doc) -> set[int]:
    """Return the headlines' tokens that would have no capital in a sentence."""
    inside = {token.i for line in _headlines(doc) for token in line}
    if not inside:
        return set()
    body = {token.text for token in doc if token.i not in inside and not token.is_sent_start}

    def is_common(token: Token) -> bool:
        word = token.lower_
        if word.title() in body or word.upper() in body or leads_a_name(word):
            return False
        before = doc[token.i - 1] if token.i - 1 in inside else None
        # A surname follows a given name or a title.
        if before is not None and leads_a_name(before.lower_) and word not in body:
            return False
        is_inflected = before is not None and word.endswith(("s", "ed", "ing"))
        return is_inflected or word in body or token.is_stop or is_a(token, PHYSICAL)

    return {i for i in inside if doc[i].is_alpha and is_common(doc[i])}
