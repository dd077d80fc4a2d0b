"""Scores for mentions of places, and for their positions."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import filter_spans
from tqdm import tqdm

from ..annotations.places import NAME, PLACE_MENTIONS, get_places
from ..annotations.tables import cell
from ..corpora.passages import Passage, read_passages
from ..corpora.places import label_passage, travel_docs
from ..corpora.toponyms import CORPORA, Article, Toponym, read_toponyms
from ..places.completing import complete
from ..places.evidence import Name
from ..places.gazetteer.entries import kilometres
from ..places.gazetteer.index import Gazetteer, open_gazetteer
from ..places.homonyms import NEAR_KM, resolve
from ..places.joining import document_names
from ..places.mentions import PLACE_TYPES, Mention, split_name
from ..places.scorer import score_places
from ..places.surroundings import with_guesses
from ..pretrained.loading import OUR_FACTORIES, pipes_of, unneeded_pipes
from .running import named

_N_RAW_ARTICLES = 60  # Of each corpus, evenly spaced.
_NAMES = {"place_names_p": "names, precision", "place_names_r": "names, recall"}
_MENTIONS = {
    "place_names_f": "names, exact span F1",
    "place_descriptions_f": "descriptions, last word F1",
    "place_joins_f": "descriptions joined to a name, F1",
    "place_within_f": "within, F1",
}


def _is_right(found: Any, gold: Toponym) -> bool:
    return found is not None and bool(
        kilometres(found.lat, found.lon, gold.lat, gold.lon) < NEAR_KM
    )


def _shares(prefix: str, outcomes: dict[str, list[bool]]) -> dict[str, float]:
    return {prefix + name: sum(own) / len(own) for name, own in outcomes.items() if own}


def _largest(name: Name) -> Any:
    return max(
        (m.entry for m in name.matches if not m.fit), key=lambda e: e.population, default=None
    )


def given_names(
    nlp: Language, articles: Iterable[Article], gazetteer: Gazetteer
) -> dict[str, list[bool]]:
    """Place each labelled name, however doubtful, as `min_score = 0` does."""
    ways = "", ", with no guesses from the names around", ", by population alone"
    outcomes: dict[str, list[bool]] = {way: [] for way in ways}
    for text, toponyms in articles:
        doc = nlp.make_doc(text)
        spans = [doc.char_span(*each[:2], alignment_mode="expand") for each in toponyms]
        names = filter_spans(next(split_name(span), span) for span in spans if span)
        groups, senses = document_names(
            complete(doc, list(map(Mention, names)), gazetteer), gazetteer
        )
        found, choices = {}, resolve(senses)
        guesses = with_guesses(senses, choices)
        for group, sense, *own in zip(groups, senses, guesses, choices, strict=False):
            answers = *(choice and choice.entry for choice in own), _largest(sense)
            found.update({token.i: answers for mention in group for token in mention.span})
        for gold, span in zip(toponyms, spans, strict=True):
            answers = next((found[t.i] for t in span or () if t.i in found), (None,) * len(ways))
            for way, answer in zip(ways, answers, strict=True):
                outcomes[way].append(_is_right(answer, gold))
    return outcomes


def _positions(docs: Iterable[tuple[Doc, list[Toponym]]]) -> dict[str, list[bool]]:
    """Pair each labelled position with the mention that starts nearest to it, if one overlaps."""
    right, recalled = [], []
    for doc, toponyms in docs:
        mentions = [(mention, p.geo) for p in get_places(doc) for mention in p.mentions]
        for gold in toponyms:
            met = [e for e in mentions if e[0].start_char < gold.end and gold.start < e[0].end_char]
            geo = min(met, key=lambda e: abs(e[0].start_char - gold.start))[1] if met else None
            recalled.append(_is_right(geo, gold))
            right += [recalled[-1]] if geo else []
    return {"positions, precision": right, "positions, recall": recalled}


def _stayed_at(passage: Passage) -> list[Toponym]:
    stays = (stay for stay in passage.labels.stays if stay.is_main and not stay.is_absence)
    return _labelled_positions(passage, (stay.place for stay in stays))


def _labelled_positions(passage: Passage, numbers: Iterable[int] | None = None) -> list[Toponym]:
    """Return the places, or those numbered, each at its first mention with a capital."""
    places = passage.labels.places
    return [
        Toponym(*mention, place.lat, place.lon)
        for place in (places if numbers is None else (places[n] for n in numbers))
        if place.lat is not None and place.lon is not None
        for mention in [m for m in place.mentions if passage.text[m.start].isupper()][:1]
    ]


def _with_entities(reference: Doc) -> Example:
    doc = reference.copy()
    parts = (part for each in doc.ents if each.label_ in PLACE_TYPES for part in split_name(each))
    doc.spans[PLACE_MENTIONS] = [cell(part, NAME) for part in parts]
    return Example(doc, reference)


def _run(nlp: Language, texts: list[str]) -> Iterator[Doc]:
    with nlp.select_pipes(disable=unneeded_pipes(nlp, ["places", "sections"])):
        yield from map(nlp, tqdm(texts, "places", mininterval=5))


def _mention_figures(prefix: str, docs: list[Doc], references: list[Doc]) -> dict[str, float]:
    scores = score_places(map(Example, docs, references))
    baseline = score_places(map(_with_entities, references))
    entities = {"place_names_f": "names by the pipeline's entities, exact span F1"}
    return named(scores, _NAMES | _MENTIONS, prefix) | named(baseline, entities, prefix)


def toponym_figures(nlp: Language, raw: Path) -> dict[str, float]:
    figures: dict[str, float] = {}
    for corpus in CORPORA:
        articles = list(read_toponyms(raw, corpus))
        with open_gazetteer() as gazetteer:
            outcomes = given_names(nlp, articles, gazetteer)
        figures |= _shares(f"{corpus}, names given, within 161 km", outcomes)
        sample = articles[:: max(1, len(articles) // _N_RAW_ARTICLES)][:_N_RAW_ARTICLES]
        docs = list(_run(nlp, [article.text for article in sample]))
        pairs = zip(docs, (article.toponyms for article in sample), strict=True)
        figures |= _shares(f"{corpus} from raw text, ", _positions(pairs))
    return figures


def place_figures(nlp: Language, raw: Path, assets: Path, split: str) -> dict[str, float]:
    passages = read_passages(raw, assets, split)
    docs = list(_run(nlp, [passage.text for passage in passages]))
    references = [label_passage(d.copy(), p) for d, p in zip(docs, passages, strict=True)]
    figures = _mention_figures("Passages' places, ", docs, references)
    pairs = zip(docs, map(_labelled_positions, passages), strict=True)
    figures |= _shares("Passages' places, ", _positions(pairs))
    pairs = zip(docs, map(_stayed_at, passages), strict=True)
    figures |= _shares("Passages' places of main stays, ", _positions(pairs))
    if split == "test":
        with nlp.select_pipes(disable=pipes_of(nlp, OUR_FACTORIES)):
            references = list(travel_docs(raw, split, nlp))
        docs = list(_run(nlp, [reference.text for reference in references]))
        figures |= _mention_figures("travel-places, ", docs, references) | toponym_figures(nlp, raw)
    return figures
