"""Parse a book in pieces. A stock parser needs about 1 GB for every 100,000 characters."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc

from ..ligatures import mend_words
from .loading import OUR_FACTORIES, pipes_of

_PIECE_TOKENS = 5000
_BATCH_TOKENS = 2000
_ANNOTATIONS: list[int | str] = [
    "TAG",
    "POS",
    "MORPH",
    "LEMMA",
    "HEAD",
    "DEP",
    "ENT_IOB",
    "ENT_TYPE",
]


def _pieces(doc: Doc) -> Iterator[Doc]:
    """Cut after the last blank line in reach, or else the last line break or full stop."""
    start = 0
    while start < len(doc):
        end = min(start + _PIECE_TOKENS, len(doc))
        if end < len(doc):
            tail = doc[start + _PIECE_TOKENS // 2 : end]
            end = 1 + max((min(t.text.count("\n"), 2), t.text == ".", t.i) for t in tail)[-1]
        piece = doc[start:end]
        yield Doc(doc.vocab, [t.text for t in piece], [bool(t.whitespace_) for t in piece])
        start = end


def run_pipeline(nlp: Language, docs: Sequence[Doc]) -> Iterator[Doc]:
    """Do what `nlp.pipe(docs)` does. Only the components before ours see a long Doc in pieces."""
    for is_long, group in groupby(docs, lambda doc: len(doc) > 2 * _PIECE_TOKENS):
        run = list(group)
        if is_long:
            yield from (_run_in_pieces(nlp, doc) for doc in run)
        elif len(run) == 1:
            yield nlp(run[0])
        else:  # In small batches, the parser leaves the encoder's threads no time to run dry.
            batch_size = 1 + _BATCH_TOKENS * len(run) // (1 + sum(map(len, run)))
            yield from nlp.pipe(run, batch_size=batch_size)


def _run_in_pieces(nlp: Language, doc: Doc) -> Doc:
    if not (ours := pipes_of(nlp, OUR_FACTORIES)):
        return nlp(doc)
    if "paragraph_breaks" in nlp.pipe_names:
        mend_words(doc)  # Or the pieces would have fewer tokens than the whole.
    before = nlp.pipe_names[: nlp.pipe_names.index(ours[0])]
    after = nlp.pipe_names[len(before) :]
    arrays = [nlp(piece, disable=after).to_array(_ANNOTATIONS) for piece in _pieces(doc)]
    if sum(map(len, arrays)) != len(doc):  # A component of the user's merged tokens.
        return nlp(doc)
    joined: Any = numpy.concatenate(arrays)
    return nlp(doc.from_array(_ANNOTATIONS, joined), disable=before)
