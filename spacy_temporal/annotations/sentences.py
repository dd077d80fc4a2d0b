"""Sentences as lists of words, which is how the encoder and the heads read a Doc."""

import re

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import TemporalError

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r]*\r|\u2029")


def sentence_words(doc: Doc) -> list[list[int]]:
    """Return each sentence's token indexes. Whitespace tokens and blank sentences are left out."""
    if len(doc) > 1 and not doc.has_annotation("SENT_START"):
        raise TemporalError(
            "The Doc has no sentence boundaries. Put a parser, or "
            "nlp.add_pipe('sentencizer', first=True), before the temporal components."
        )
    sentences: list[list[int]] = [[]]
    for token in doc:
        if token.is_sent_start and sentences[-1]:
            sentences.append([])
        if not token.text.isspace():  # `is_space` is never set in a Doc read into a bare Vocab.
            sentences[-1].append(token.i)
    return [words for words in sentences if words]


def sentence_numbers(doc: Doc) -> list[int]:
    """Return, for each token, the index of its sentence in `sentence_words`."""
    starts = {words[0] for words in sentence_words(doc)[1:]}
    numbers, number = [], 0
    for index in range(len(doc)):
        number += index in starts
        numbers.append(number)
    return numbers


@Language.component("paragraph_breaks", assigns=["token.is_sent_start"])
def paragraph_breaks(doc: Doc) -> Doc:
    """Start a sentence after each blank line, so that a parser never runs a heading on."""
    if not doc.has_annotation("DEP"):
        for token in doc[1:-1]:
            if token.is_space and _BLANK_LINE.search(token.text):
                doc[token.i + 1].is_sent_start = True
    return doc
