"""Cut a Doc into wordpieces, and the wordpieces into windows of whole sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy
from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

from ..annotations.sentences import sentence_words
from ..ligatures import spelt_out

# Corpora and users' texts spell quotation marks differently. The encoder sees one kind.
_PLAIN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_TREEBANK_QUOTES = {"``": '"', "''": '"'}


@dataclass(frozen=True)
class Pieces:
    """A Doc's wordpieces. Token `tokens[k]` overlaps piece `pieces[k]`."""

    ids: list[int]
    tokens: numpy.ndarray
    pieces: numpy.ndarray
    sentence_starts: list[int]


@dataclass(frozen=True)
class Window:
    """Wordpieces of Doc number `owner`. Token `tokens[k]` gets `shares[k]` of `pieces[k]`."""

    owner: int
    ids: list[int]
    tokens: numpy.ndarray
    pieces: numpy.ndarray
    shares: numpy.ndarray


def _plain(text: str) -> str:
    text = spelt_out(text) or text
    return _TREEBANK_QUOTES.get(text) or text.translate(_PLAIN_QUOTES)


def split_pieces(doc: Doc, tokenizer: Any) -> Pieces:
    """Tokenise the text with each run of whitespace as one space, so layout cannot matter."""
    sentences = sentence_words(doc)
    parts: list[str] = []
    token_at: list[int] = []
    columns: Any = doc.to_array([ORTH, SPACY])
    keys, has_space = columns.reshape(-1, 2).T.tolist()
    texts = {key: _plain(doc.vocab.strings[key]) for key in set(keys)}
    last = -2
    for index in (index for words in sentences for index in words):
        if index > last + 1 or has_space[last]:  # The tokens between two words are whitespace.
            parts.append(" ")
            token_at.append(-1)
        text, last = texts[keys[index]], index
        parts.append(text)
        token_at.extend([index] * len(text))
    # Set on each call, as a pickle drops it: "<s>" in a user's text is text.
    tokenizer.encode_special_tokens = True
    encoding = tokenizer.encode("".join(parts), add_special_tokens=False)
    overlaps = [
        (token, piece)
        for piece, (start, end) in enumerate(encoding.offsets)
        for token in dict.fromkeys(token_at[start:end])
        if token >= 0
    ]
    tokens, pieces = numpy.array(overlaps, dtype="int64").reshape(-1, 2).T
    firsts = numpy.searchsorted(tokens, [words[0] for words in sentences[1:]])
    starts = [0, *pieces[firsts[firsts < len(pieces)]].tolist()]
    return Pieces(encoding.ids, tokens, pieces, starts)


def plan_windows(
    sentence_starts: Sequence[int], n_pieces: int, target_pieces: int, max_pieces: int
) -> list[tuple[int, int]]:
    """Cover all pieces with windows in which any two neighbouring sentences meet.

    A window takes sentences up to `target_pieces`, but always two, and the next window begins
    with its last one. A sentence longer than half of `max_pieces` counts as several.
    """
    if not n_pieces:
        return []
    cuts = []
    for start, end in pairwise(sorted({0, *sentence_starts, n_pieces})):
        n_parts = -(-(end - start) // (max_pieces // 2))
        cuts += [start + (end - start) * part // n_parts for part in range(n_parts)]
    cuts.append(n_pieces)
    limit, final = min(target_pieces, max_pieces), len(cuts) - 1
    windows, first = [], 0
    while True:
        last = min(first + 2, final)
        while last < final and cuts[last + 1] - cuts[first] <= limit:
            last += 1
        windows.append((cuts[first], cuts[last]))
        if last == final:
            return windows
        first = last - 1


def cut_windows(
    pieces: Pieces, owner: int, target_pieces: int, max_pieces: int
) -> Iterator[Window]:
    planned = plan_windows(pieces.sentence_starts, len(pieces.ids), target_pieces, max_pieces)
    n_windows = numpy.zeros(len(pieces.ids))
    for start, end in planned:
        n_windows[start:end] += 1
    shares = 1 / (n_windows[pieces.pieces] * numpy.bincount(pieces.tokens)[pieces.tokens])
    for start, end in planned:
        own = slice(*pieces.pieces.searchsorted([start, end]))
        links = pieces.tokens[own], pieces.pieces[own] - start, shares[own].astype("float32")
        yield Window(owner, pieces.ids[start:end], *links)
