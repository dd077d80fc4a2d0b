"""Make the corpus on which `event_order` is trained."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..annotations.storage import EVENTS, Link, get_links, links_table, set_links
from ..corpora.distant import (
    orders_by_date,
    orders_by_rank,
    orders_in,
    read_narrativetime,
    read_tddiscourse,
    sample,
    timebank_document,
)
from ..corpora.docbins import read_docs, write_docs
from ..corpora.examples import make_dated_doc
from ..corpora.passages import read_passages
from ..corpora.ranks import RANKS, RankedText, ranked_news, ranked_passages
from ..corpora.temporal import IMPLIED_STARTS
from ..encoder.pipe import cache_states
from ..evaluation.running import unread
from ..heads.pipe import align
from ..pretrained.loading import load, pipes_of
from ..timeline.positions.scorer import ORDERS

Labelled = Iterator[tuple[Doc, list[Link]]]


def _news(nlp: Language, raw: Path, path: Path, is_train: bool) -> Labelled:
    distant = read_tddiscourse(raw)
    for gold in read_docs(path, nlp.vocab):
        if (name := gold._.document_id) in distant:
            document = timebank_document(raw, name)
            links = orders_in(gold, document, distant[name])
            if is_train:
                near = (*get_links(gold, "start"), *get_links(gold, IMPLIED_STARTS))
                links += (link for link in near if link.label in ("BEFORE", "AFTER"))
                links += sample(orders_in(gold, document, read_narrativetime(raw, document)))
            doc = nlp(unread(nlp, gold, [EVENTS]))
            moved = ((align(a, doc), align(b, doc), label) for a, b, label, _ in links)
            yield doc, [Link(a, b, label) for a, b, label in moved if a and b]


def _ranked(nlp: Language, texts: Iterable[RankedText]) -> Labelled:
    docs = ((make_dated_doc(nlp, text), text) for text in texts)
    for doc, text in nlp.pipe(docs, as_tuples=True):
        yield doc, sample(orders_by_rank(doc, text))


def _passages(nlp: Language, raw: Path, assets: Path, split: str) -> Labelled:
    passages = read_passages(raw, assets, split)
    ranked = {each.name: each for each in ranked_passages(assets / RANKS, passages)}
    yield from _ranked(nlp, ranked.values())
    for passage in (each for each in passages if each.id not in ranked):
        doc = nlp(make_dated_doc(nlp, passage))
        yield doc, sample(orders_by_date(doc, passage.labels))


def _stored(labelled: Labelled, name: str) -> Iterator[Doc]:
    for doc, links in tqdm(labelled, name, mininterval=5):
        set_links(doc, ORDERS, links)
        for key in links_table("interval").keys:
            doc.spans.pop(key, None)
        yield doc


def prepare_order(
    model: str | Path, raw: Path, assets: Path, corpus: Path, cache: Path | None
) -> dict[str, int]:
    """The dates and the near relations are the model's, as they will be when the head is used."""
    nlp = cache_states(load(model, only=["timeline"]), cache)
    nlp.select_pipes(disable=pipes_of(nlp, ["event_order"]))
    sources = {
        "dev/news": _news(nlp, raw, corpus / "temporal/dev/tbdense.spacy", is_train=False),
        "dev/passages": _passages(nlp, raw, assets, "dev"),
        "dev/wikinews": _ranked(nlp, ranked_news(raw, assets, "dev")),
        "train/news": _news(nlp, raw, corpus / "temporal/train.spacy", is_train=True),
        "train/passages": _passages(nlp, raw, assets, "train"),
        "train/wikinews": _ranked(nlp, ranked_news(raw, assets, "train")),
    }
    counts = {}
    for name, labelled in sources.items():
        write_docs(corpus / f"order/{name}.spacy", docs := list(_stored(labelled, name)))
        counts[f"Ordered pairs, {name}"] = sum(len(get_links(doc, ORDERS)) for doc in docs)
    return counts
