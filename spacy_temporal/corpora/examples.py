"""Make Examples from labelled Docs, whole or cut into passages."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Protocol

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations.sentences import sentence_words
from ..annotations.storage import EVENTS, SCHEMES, get_links
from ..annotations.tables import cell
from .docbins import read_docs


def words_of(span: Span | Doc) -> Doc:
    return Doc(
        span.vocab,
        words=[token.text for token in span],
        spaces=[bool(token.whitespace_) for token in span],
        sent_starts=[token.is_sent_start for token in span],
    )


def _moved(span: Span, doc: Doc, shift: int = 0) -> Span:
    return Span(doc, span.start - shift, span.end - shift, span.label, kb_id=span.kb_id)


def make_example(reference: Doc, given: Collection[str] = (), parsed: bool = False) -> Example:
    """Pair a labelled Doc with its words, sentences and date, and the span groups in `given`.

    `parsed` passes on tags, parse and entities too. A table's name gives all its columns.
    """
    if parsed:
        predicted = reference.copy()
        predicted.spans.clear()
    else:
        predicted = words_of(reference)
    predicted._.document_date = reference._.document_date
    predicted._.document_author = reference._.document_author
    for key, group in reference.spans.items():
        if key in given or key.partition("/")[0] in given:
            predicted.spans[key] = [_moved(span, predicted) for span in group]
    if EVENTS in given and EVENTS not in reference.spans:
        # Only some events are labelled here: those in a relation.
        links = [link for scheme in SCHEMES for link in get_links(reference, scheme)]
        ends = {(span.start, span.end): cell(span) for link in links for span in link[:2]}
        predicted.spans[EVENTS] = [_moved(ends[key], predicted) for key in sorted(ends)]
    return Example(predicted, reference)


def read_examples(
    nlp: Language, path: Path, given: Collection[str] = (), parsed: bool = False
) -> list[Example]:
    return [make_example(doc, given, parsed) for doc in read_docs(path, nlp.vocab)]


def excerpt(span: Span) -> Doc:
    """Copy a run of tokens, with the spans and table rows that lie wholly inside it."""
    doc, start, end = span.doc, span.start, span.end
    passage = words_of(span)
    tables = defaultdict(list)
    for key in doc.spans:
        tables[key.partition("/")[0] + "/" * ("/" in key)].append(key)
    for keys in tables.values():
        rows = zip(*(doc.spans[key] for key in keys), strict=True)
        kept = [row for row in rows if all(start <= s.start and s.end <= end for s in row)]
        for column, key in enumerate(keys):
            passage.spans[key] = [_moved(row[column], passage, start) for row in kept]
    passage.user_data.update(doc.user_data)
    passage._.document_date, passage._.document_id = doc._.document_date, doc._.document_id
    return passage


def cut_passages(doc: Doc, max_words: int, rng: random.Random) -> Iterator[Span]:
    """Cut a Doc between sentences, into passages of random lengths up to about `max_words`."""
    sentences = sentence_words(doc)
    first = 0
    while first < len(sentences):
        limit, start = rng.randint(max_words // 2, max_words), sentences[first][0]
        last = min(first + 1, len(sentences) - 1)
        while last + 1 < len(sentences) and sentences[last + 1][-1] - start < limit:
            last += 1
        yield doc[start : sentences[last][-1] + 1]
        first = last + 1


class Written(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def date(self) -> str | None: ...
    @property
    def author(self) -> str | None: ...


def make_dated_doc(nlp: Language, source: Written) -> Doc:
    """Tokenise a text, and give it the date and the author that a user would."""
    doc = nlp.make_doc(source.text)
    doc._.document_date, doc._.document_author = source.date, source.author
    return doc
