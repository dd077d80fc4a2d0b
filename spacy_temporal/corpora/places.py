"""The labelled passages, travel-places, GUM and LitBank as Docs with mentions of places."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..annotations.places import DESCRIPTION, NAME, PLACE_MENTIONS, UNSURE, Place, set_places
from ..annotations.tables import cell
from ..places.mentions import POINTERS, split_name
from .coreference import Coreference
from .gum import read_coreference
from .litbank import read_litbank
from .passages import Passage, read_passages
from .travel_places import read_travel_places

_CATEGORIES = ("place", "GPE", "LOC", "FAC")
# They teach names alone, so a part is enough, and the rest need not be encoded.
_N_GUIDES, _N_LITBANK_SAMPLES, _TRAVEL_STRIDE = 4, 2, 10


def _span(doc: Doc, start: int, end: int) -> Span:
    return doc.char_span(start, end, alignment_mode="expand") or doc[:0]


def _own_words(span: Span, name: str | None, inner: list[Span]) -> Span:
    """Return a mention without those inside it: "Portland", or "depot" in "the Leeds depot"."""
    is_name = name is not None and span.text.lower() not in POINTERS
    if name and is_name and (span[-1].text[0].isupper() or span.text in name):
        return cell(next(split_name(span), span), NAME)
    return cell(
        span.doc[max((each.end for each in inner), default=span.start) : span.end], DESCRIPTION
    )


def label_passage(doc: Doc, passage: Passage) -> Doc:
    """Store the passage's mentions, none inside another, and its places without positions."""
    places = passage.labels.places
    spans = [(n, s) for n, p in enumerate(places) for m in p.mentions if (s := _span(doc, *m))]
    owners = {}
    for n, span in spans:
        inner = [s for _, s in spans if span.start <= s.start and s.end <= span.end]
        name = places[n].name if places[n].is_named else None
        if own := _own_words(span, name, [s for s in inner if len(s) < len(span)]):
            owners[own] = n
    doc.spans[PLACE_MENTIONS] = kept = filter_spans(owners)
    mentions = defaultdict(list)
    for span in kept:
        mentions[owners[span]].append(span)
    firsts: dict[int | None, Span] = {n: own[0] for n, own in mentions.items()}
    set_places(
        doc,
        (
            Place(places[n].name, tuple(own), firsts.get(places[n].within))
            for n, own in mentions.items()
        ),
    )
    return doc


def _label_entities(doc: Doc, source: Coreference) -> Doc:
    """Keep the mentions that are a bare name. Any other may hold one, and so may a firm's."""
    names: list[Span] = []
    unsure: list[Span] = []
    for mention in source.mentions:
        span = _span(doc, mention.start, mention.end)
        parts = list(split_name(span)) if mention.category in _CATEGORIES else []
        if parts and all(word.pos_ == "PROPN" and word.is_title for word in chain(*parts)):
            names += (cell(part, NAME) for part in parts)
        elif parts or mention.category in ("organization", "ORG"):
            unsure += (cell(doc[t.i : t.i + 1], UNSURE) for t in span if not t.is_lower)
    # These corpora do not mark every name that is a modifier, as in "the London papers".
    unsure += (cell(each, UNSURE) for each in doc.ents if each.label_ in _CATEGORIES)
    doc.spans[PLACE_MENTIONS] = [*filter_spans(names), *unsure]
    return doc


def travel_docs(raw: Path, split: str, nlp: Language, stride: int = 1) -> Iterator[Doc]:
    for text, names in islice(read_travel_places(raw, split), 0, None, stride):
        doc = nlp(text)
        parts = (part for name in names for part in split_name(_span(doc, *name)))
        doc.spans[PLACE_MENTIONS] = filter_spans(cell(part, NAME) for part in parts)
        yield doc


def convert_places(raw: Path, assets: Path, nlp: Language) -> Iterator[tuple[str, list[Doc]]]:
    """Yield each file's name and its Docs."""
    yield "travel", list(travel_docs(raw, "train", nlp, _TRAVEL_STRIDE))
    for split in ("train", "dev"):
        yield split, [label_passage(nlp(p.text), p) for p in read_passages(raw, assets, split)]
    guides = (each for each in read_coreference(raw, "train") if "_voyage_" in each.name)
    sources = chain(islice(guides, _N_GUIDES), read_litbank(raw, "train", _N_LITBANK_SAMPLES))
    yield "entities", [_label_entities(nlp(source.text), source) for source in sources]
