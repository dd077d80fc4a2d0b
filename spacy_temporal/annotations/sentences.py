"""Sentences as lists of words, which is how the encoder and the heads read a Doc."""

from itertools import pairwise

import numpy
from spacy.attrs import IS_SPACE, ORTH, SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import TemporalError
from ..ligatures import mend_words
from .lines import find_breaks
from .memo import once_a_doc


@once_a_doc
def _words_and_cuts(doc: Doc) -> tuple[numpy.ndarray, numpy.ndarray]:
    """Return the tokens that are no whitespace, and where among them the sentences part."""
    if len(doc) > 1 and not doc.has_annotation("SENT_START"):
        raise TemporalError(
            "The Doc has no sentence boundaries. Put a parser, or "
            "nlp.add_pipe('sentencizer', first=True), before the temporal components."
        )
    spellings, starts, is_space = doc.to_array([ORTH, SENT_START, IS_SPACE]).reshape(-1, 3).T
    # A bare Vocab, which a Doc may be read into, never sets it.
    if IS_SPACE not in doc.vocab.lex_attr_getters:  # type: ignore[attr-defined]
        is_space = numpy.array([doc.vocab.strings[key].isspace() for key in spellings.tolist()])
    words = (is_space == 0).nonzero()[0]
    owners = (starts == 1).cumsum()[words]
    return words, (owners[1:] != owners[:-1]).nonzero()[0] + 1


@once_a_doc
def sentence_words(doc: Doc) -> list[list[int]]:
    """Return each sentence's token indexes. Whitespace tokens and blank sentences are left out."""
    words, cuts = _words_and_cuts(doc)
    listed = words.tolist()
    return [listed[a:b] for a, b in pairwise([0, *cuts.tolist(), len(listed)]) if a < b]


@once_a_doc
def sentence_numbers(doc: Doc) -> list[int]:
    """Return, for each token, the index of its sentence in `sentence_words`."""
    words, cuts = _words_and_cuts(doc)
    is_start = numpy.zeros(len(doc), dtype=int)
    is_start[words[cuts]] = 1
    return is_start.cumsum().tolist()


@once_a_doc
def paragraph_numbers(doc: Doc) -> list[int]:
    """Return, for each token, how many blank lines there have been up to it, itself included."""
    spellings, is_space = doc.to_array([ORTH, IS_SPACE]).reshape(-1, 2).T
    knows_spaces = IS_SPACE in doc.vocab.lex_attr_getters  # type: ignore[attr-defined]
    texts = {
        key: doc.vocab.strings[key]
        for key in set((spellings[is_space > 0] if knows_spaces else spellings).tolist())
    }
    blanks = [key for key, text in texts.items() if text.isspace() and text.count("\n") > 1]
    if not blanks:
        return [0] * len(doc)
    return numpy.isin(spellings, numpy.array(blanks, "uint64")).cumsum().tolist()


@Language.component("paragraph_breaks", assigns=["token.is_sent_start"])
def paragraph_breaks(doc: Doc) -> Doc:
    """Start a sentence after each blank line, and at each line of a log or a bare list.

    So a parser never runs a heading on, nor makes one sentence of a text with no full stops.
    """
    if doc.has_annotation("DEP"):
        return doc
    mend_words(doc)
    if breaks := find_breaks([token.text for token in doc]):
        # Token.is_sent_start would look through the whole Doc each time that it is set.
        starts = doc.to_array(SENT_START).astype("int64")
        starts[list(breaks)] = [1 if is_start else -1 for is_start in breaks.values()]
        doc.from_array([SENT_START], starts.astype("uint64"))  # type: ignore[arg-type]
    return doc
