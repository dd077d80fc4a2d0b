"""Corpus readers for training configs. spaCy's own drops span groups and the document date."""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..annotations.storage import get_links, links_table, set_links
from ..corpora.docbins import read_docs
from ..corpora.examples import cut_passages, excerpt, make_example
from ..corpora.temporal import IMPLIED_STARTS

Reader = Callable[[Language], Iterable[Example]]


def _add_implied_starts(doc: Doc) -> None:
    set_links(doc, "start", [*get_links(doc, "start"), *get_links(doc, IMPLIED_STARTS)])
    for key in links_table(IMPLIED_STARTS).keys:
        doc.spans.pop(key, None)


def _read_all(paths: list[str], nlp: Language, implied_starts: bool) -> list[Doc]:
    docs = [doc for path in paths for doc in read_docs(Path(path), nlp.vocab)]
    for doc in docs if implied_starts else ():
        _add_implied_starts(doc)
    return docs


@registry.readers("spacy_temporal.Corpus.v1")
def create_corpus_reader(
    paths: list[str],
    given: list[str] | None = None,
    parsed: bool = False,
    max_words: int = 0,
    implied_starts: bool = False,
) -> Reader:
    """Read documents, whole or, with `max_words`, cut the same way every time.

    `given` names the span groups that the pipeline starts from. `parsed` adds tags, parse and
    entities to those. `implied_starts` adds the start relations that interval links imply.
    """
    examples: list[Example] = []

    def read(nlp: Language) -> Iterator[Example]:
        if not examples:
            docs, rng = _read_all(paths, nlp, implied_starts), random.Random(0)
            if max_words:
                docs = [excerpt(span) for doc in docs for span in cut_passages(doc, max_words, rng)]
            examples.extend(make_example(doc, given or (), parsed) for doc in docs)
        yield from examples

    return read


@registry.readers("spacy_temporal.Passages.v1")
def create_passage_reader(
    paths: list[str], max_words: int = 200, implied_starts: bool = False, seed: int = 0
) -> Reader:
    """Read shuffled passages, cut afresh each epoch. It needs `training.max_epochs = -1`.

    Passages do not overlap, so an epoch encodes each word once. The pairs that one epoch's
    cuts part are seen in the others.
    """
    epochs = count()
    docs: list[Doc] = []

    def read(nlp: Language) -> Iterator[Example]:
        if not docs:
            docs.extend(_read_all(paths, nlp, implied_starts))
        rng = random.Random(f"{seed} {next(epochs)}")
        passages = [passage for doc in docs for passage in cut_passages(doc, max_words, rng)]
        rng.shuffle(passages)
        for passage in passages:
            yield make_example(excerpt(passage))

    return read
