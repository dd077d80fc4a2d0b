"""How well `collect` joins the tellings of one happening, by CoNLL F1 on ECB+."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..collection.merged import collect
from ..corpora.ecb import Article
from ..heads.clusters import conll_f1

if TYPE_CHECKING:
    from spacy.language import Language

Json = dict[str, Any]
Mention = tuple[str, int, int]


def _grouped(pairs: Iterable[tuple[Any, Hashable]]) -> list[list[Any]]:
    groups = defaultdict(list)
    for item, key in pairs:
        groups[key].append(item)
    return list(groups.values())


def score(found: Iterable[Sequence[Mention]], articles: Sequence[Article]) -> float:
    """All the articles count as one document, and clusters of one count, as in the literature."""
    gold = _grouped(((a.id, *span), name) for a in articles for span, name in a.events.items())
    return conll_f1([([each for each in found if each], gold)]) or 0.0


def _rows(results: Iterable[Json], articles: Sequence[Article]) -> Iterator[list[Mention]]:
    """Yield each row's words in the checked sentences. One is the labelled mention that has it."""
    merged, by_id, seen = collect(results, detail="all"), {a.id: a for a in articles}, set()
    for entry in merged["entries"]:
        mentions = []
        for source in (*entry["sources"], *entry["copies"]):
            article = by_id[source["document"]]
            for own in ((word["start"], word["end"]) for word in source["words"]):
                meeting = (x for x in article.events if x[0] < own[1] and own[0] < x[1])
                start, end = own if own in article.events else next(meeting, own)
                mention = article.id, start, end
                if article.sentence(own[0]) and mention not in seen:
                    seen.add(mention)
                    mentions.append(mention)
        yield mentions


def _joined(results: Sequence[Json], articles: Sequence[Article], name: str) -> Json:
    topics = _grouped(zip(results, (each.topic for each in articles), strict=True))
    by_topic = [row for own in topics for row in _rows(own, articles)]
    return {
        f"ECB+, {name}, by topic, CoNLL F1": score(by_topic, articles),
        f"ECB+, {name}, topics mixed, CoNLL F1": score(_rows(results, articles), articles),
    }


def given_figures(articles: Sequence[Article]) -> Json:
    return _joined([each.as_result() for each in articles], articles, "events given")


def raw_figures(nlp: "Language", articles: Sequence[Article]) -> Json:
    """Each article is read as far as its last checked sentence, since no more is scored."""
    articles = [each for each in articles if each.sentences]
    docs = nlp.pipe(each.text[: each.sentences[-1][1]] for each in articles)
    results = [
        doc._.temporal.to_json() | {"id": a.id} for doc, a in zip(docs, articles, strict=True)
    ]
    return _joined(results, articles, "from raw text")


def lemma_figures(english: "Language", articles: Sequence[Article]) -> Json:
    """The baseline joins mentions whose heads have one lemma."""
    lemmas = []
    for article in articles:
        docs = english.pipe(article.text[start:end] for start, end in article.sentences)
        for (first, last), doc in zip(article.sentences, docs, strict=True):
            for start, end in (each for each in article.events if first <= each[0] < last):
                span = doc.char_span(start - first, end - first, alignment_mode="expand")
                lemmas.append(
                    (article, (article.id, start, end), span and span.root.lemma_.lower())
                )
    scopes: dict[str, Callable[[Article], Hashable]] = {
        "told each article's story": lambda article: article.story,
        "by topic": lambda article: article.topic,
        "topics mixed": lambda _: None,
    }
    return {
        f"ECB+, lemma baseline, {name}, CoNLL F1": score(
            _grouped((mention, (scope(a), lemma)) for a, mention, lemma in lemmas), articles
        )
        for name, scope in scopes.items()
    }
