"""GUM, LitBank, GAP and the labelled passages, as Docs with labelled people."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.tokens import Doc, Span

from ..annotations.people import Person, refer, set_people
from ..annotations.structure import set_sections
from ..people.gold import ASKED, CUSTOM, EITHER, GENERIC, MEMBERS, OTHERS, PREDICATES
from ..people.mentions import NAME, PAIR
from ..people.plain import join_by_rule
from ..people.survey import Survey
from ..sections.finding import find_sections
from .coreference import Coreference
from .gap import read_gap
from .gum import read_coreference
from .litbank import read_litbank
from .passages import read_passages
from .passages.labels import Passage
from .splits import SPLITS

Parse = Callable[[str], Doc]
Sizes = tuple[int, int, int]  # How many to take for train, dev and test.

_GUM_KINDS = {"person": EITHER, "organization": "group"}
_PERSONS = {"PER": EITHER}


def _span(doc: Doc, start: int, end: int, label: str = "") -> Span:
    span = doc.char_span(start, end, label, alignment_mode="expand")
    assert span is not None
    return span


def label_corpus(
    doc: Doc, source: Coreference, kinds: dict[str, str] = _PERSONS, custom: int = GENERIC
) -> Doc:
    """Label the entities whose category is in `kinds`. Both corpora mark generic mentions too."""
    entities: dict[tuple[str, str], list[Span]] = defaultdict(list)
    others: list[Span] = []
    for start, end, entity, category in source.mentions:
        own = entities[entity, kinds[category]] if category in kinds else others
        own.append(_span(doc, start, end))
    people = (Person(refer(own[0], key), kind, tuple(own)) for (key, kind), own in entities.items())
    set_people(doc, people)
    doc.spans[OTHERS], doc.cats[CUSTOM] = others, custom
    return doc


def label_gap(doc: Doc, source: Coreference) -> Doc:
    """Label the pronoun and its two names, and let the plain form's guesses stand around them."""
    asked = [_span(doc, start, end, entity) for start, end, entity, _ in source.mentions]
    survey = Survey(doc)
    memory, _ = join_by_rule(survey)
    labelled = {survey.at(span[-1]): span.label_ for span in asked}
    labels = {
        memory.entity_of.get(m): label for m, label in labelled.items() if m and m.form == NAME
    }
    entities: dict[object, list[Span]] = defaultdict(list)
    for span in asked:
        entities[span.label_].append(span)
    for mention, entity in memory.entity_of.items():
        if mention not in labelled and mention.form != PAIR and entity.anchor:
            entities[labels.get(entity, entity)].append(mention.span)
    set_people(doc, (Person(refer(own[0], ""), EITHER, tuple(own)) for own in entities.values()))
    doc.spans[ASKED] = asked
    return doc


def label_passage(doc: Doc, passage: Passage) -> Doc:
    doc._.document_date, doc._.document_author = passage.date, passage.author
    set_sections(doc, find_sections(doc, False))
    labelled = passage.labels.people
    mentions = [tuple(_span(doc, *each) for each in person.mentions) for person in labelled]
    references = [
        refer((own or [doc[:1]])[0], p.name) for own, p in zip(mentions, labelled, strict=True)
    ]
    set_people(
        doc,
        (
            Person(reference, person.kind, own, tuple(references[n] for n in person.members))
            for person, reference, own in zip(labelled, references, mentions, strict=True)
        ),
    )
    doc.spans[OTHERS] = [_span(doc, *s) for place in passage.labels.places for s in place.mentions]
    doc.cats[MEMBERS] = 1.0
    return doc


def convert_people(
    parse: Parse, raw: Path, assets: Path, litbank: Sizes, gap: Sizes
) -> Iterator[tuple[str, list[Doc]]]:
    """Yield each file's name and its Docs."""
    for split in ("train", "dev", "fresh"):
        # Travel guides speak of few people.
        sources = [each for each in read_coreference(raw, split) if "_voyage_" not in each.name]
        yield (
            f"gum/{split}",
            [label_corpus(parse(s.text), s, _GUM_KINDS, PREDICATES) for s in sources],
        )
    for split, n_samples, n_pronouns in zip(SPLITS, litbank, gap, strict=True):
        sources = list(read_litbank(raw, split, n_samples))
        yield f"litbank/{split}", [label_corpus(parse(each.text), each) for each in sources]
        sources = list(read_gap(raw, split, n_pronouns))
        yield f"gap/{split}", [label_gap(parse(each.text), each) for each in sources]
    passages = read_passages(raw, assets)
    for split in SPLITS:
        own = (each for each in passages if each.split == split)
        yield f"passages/{split}", [label_passage(parse(each.text), each) for each in own]
