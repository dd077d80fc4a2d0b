"""TEMPLATE's examples: each labelled pair in its passage, and for the teacher, with its answer."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry

from ...annotations.sentences import sentence_numbers, sentence_words
from ...annotations.storage import EVENTS, Link, get_links, set_links
from ...corpora.docbins import read_docs
from ...corpora.examples import make_example
from ...errors import TemporalError
from ...temprel.templates import Templates, find_templates
from ..readers import Reader


def _labelled(parts: list[Span], links: list[Link], scheme: str) -> Doc:
    """Join the parts in a new Doc, with these links, which lie in the first part."""
    shift = parts[0].start
    doc = Doc(
        parts[0].vocab,
        words=[token.text for part in parts for token in part],
        spaces=[bool(t.whitespace_) or t.i == part.end - 1 for part in parts for t in part],
        sent_starts=[bool(t.is_sent_start) or t.i == part.start for part in parts for t in part],
    )
    moved = (
        Link(doc[a.start - shift : a.end - shift], doc[b.start - shift : b.end - shift], label)
        for a, b, label, _ in links
    )
    set_links(doc, scheme, moved)
    return doc


def pair_passages(doc: Doc, scheme: str) -> Iterator[Doc]:
    """Put each labelled pair in exactly one passage: the sentences from its source to its target.

    A pair within one sentence joins a two-sentence passage where there is one, to save a pass.
    """
    sentences, number = sentence_words(doc), sentence_numbers(doc)
    links = get_links(doc, scheme)
    ranges = [(number[link.source.start], number[link.target.end - 1]) for link in links]
    needed, by_range = set(ranges), defaultdict(list)
    for link, (first, last) in zip(links, ranges, strict=True):
        wider = [(first, first + 1), (first - 1, first)] if first == last else []
        by_range[next((each for each in wider if each in needed), (first, last))].append(link)
    for (first, last), own in sorted(by_range.items()):
        yield _labelled([doc[sentences[first][0] : sentences[last][-1] + 1]], own, scheme)


def read_passages(nlp: Language, path: str | Path, scheme: str) -> list[Doc]:
    docs = read_docs(Path(path), nlp.vocab)
    passages = [passage for doc in docs for passage in pair_passages(doc, scheme)]
    if not passages:
        raise TemporalError(
            f"{path} has no relation of the {scheme} scheme. Name another scheme or file."
        )
    return passages


def enhance(nlp: Language, link: Link, scheme: str, templates: Templates) -> Doc:
    """Return a record of the Enhanced Data-set: a pair's passage, then its label as a sentence."""
    answer = nlp.make_doc(templates[link.label].format(e1=link.source.text, e2=link.target.text))
    return _labelled([link.source.doc[:], answer[:]], [link], scheme)


@registry.readers("spacy_temporal.PairPassages.v1")
def create_student_reader(path: str, scheme: str, one_pair_each: bool = False) -> Reader:
    """Read passages with their gold events. `one_pair_each` repeats a passage for each pair."""
    examples: list[Example] = []

    def read(nlp: Language) -> Iterator[Example]:
        if not examples:
            docs = read_passages(nlp, path, scheme)
            if one_pair_each:
                docs = [_labelled([d[:]], [x], scheme) for d in docs for x in get_links(d, scheme)]
            examples.extend(make_example(doc, [EVENTS]) for doc in docs)
        yield from examples

    return read


@registry.readers("spacy_temporal.EnhancedPairs.v1")
def create_teacher_reader(
    path: str, scheme: str, templates: str = "fine", seed: int = 0, sample: int = 0
) -> Reader:
    """Read the Enhanced Data-set, shuffled each epoch, or always the same `sample` of it."""
    table, epochs = find_templates(templates, scheme), count()
    links: list[Link] = []

    def read(nlp: Language) -> Iterator[Example]:
        if not links:
            links.extend(
                x for doc in read_passages(nlp, path, scheme) for x in get_links(doc, scheme)
            )
        rng = random.Random(f"{seed} {'sample' if sample else next(epochs)}")
        for link in rng.sample(links, min(sample or len(links), len(links))):
            yield make_example(enhance(nlp, link, scheme, table), [EVENTS])

    return read
