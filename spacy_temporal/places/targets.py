"""What a labelled Doc allows the network to answer. Several answers may be right."""

from typing import NamedTuple

import numpy
from spacy.training import Example

from ..annotations.places import DESCRIPTION, NAME, PLACE_MENTIONS, PLACES, UNSURE, get_places
from ..annotations.tables import ends
from ..errors import TemporalError
from ..heads.pipe import align
from ..heads.tagger import bio_tags
from .features import N_OPTIONS, Option, find_options, word_cues
from .gazetteer.index import Gazetteer
from .mentions import Mention

LABELS = (NAME, DESCRIPTION)
_NOT_A_NAME = [0, 3, 4]


class Lesson(NamedTuple):
    cues: numpy.ndarray
    tags: numpy.ndarray
    bounds: list[tuple[int, int]]  # Of the mentions whose places are labelled.
    options: list[list[Option]]
    links: numpy.ndarray


def allowed_tags(example: Example) -> numpy.ndarray:
    """Return (n_tokens, n_tags). A Doc with no `places` is labelled for names alone."""
    doc, gold = example.predicted, example.reference.spans[PLACE_MENTIONS]
    if unknown := {span.label_ for span in gold} - {*LABELS, UNSURE}:
        raise TemporalError(
            f"Spans in doc.spans['{PLACE_MENTIONS}'] have the labels {sorted(unknown)}. Give each "
            f"one of: {', '.join(LABELS)}."
        )
    spans = [span for each in gold if (span := align(each, doc))]
    tags = numpy.array(
        bio_tags(list(range(len(doc))), (s for s in spans if s.label_ != UNSURE), LABELS)
    )
    allowed = numpy.eye(1 + 2 * len(LABELS), dtype=bool)[tags]
    if not PLACES.is_set(example.reference):
        allowed[numpy.ix_(tags == 0, _NOT_A_NAME)] = True
    for span in spans:
        if span.label_ == UNSURE:
            allowed[span.start : span.end][tags[span.start : span.end] == 0] = True
    return allowed


def gold_mentions(example: Example) -> tuple[list[Mention], list[tuple[int, int | None]]]:
    """Return the mentions of a Doc's `places`, and for each the numbers of its place and holder."""
    places = get_places(example.reference)
    numbers = {ends(mention): n for n, place in enumerate(places) for mention in place.mentions}
    mentions, answers = [], []
    for gold in sorted(example.reference.spans[PLACE_MENTIONS], key=ends):
        if ends(gold) in numbers and (span := align(gold, example.predicted)):
            within = places[numbers[ends(gold)]].within
            mentions.append(Mention(span, gold.label_ == NAME))
            answers.append((numbers[ends(gold)], numbers.get(ends(within)) if within else None))
    return mentions, answers


def allowed_links(
    mentions: list[Mention], answers: list[tuple[int, int | None]], options: list[list[Option]]
) -> numpy.ndarray:
    """Return (n_mentions, N_OPTIONS, 2). None is right when no other option is.

    A description must choose its place's name, if that is on offer.
    """
    allowed = numpy.zeros((len(answers), N_OPTIONS, 2), dtype=bool)
    for row, (wanted, own) in enumerate(zip(answers, options, strict=True)):
        for column, option in enumerate(own):
            if option.mention is not None:
                allowed[row, column] = [answers[option.mention][0] == place for place in wanted]
        is_name = [each.mention is not None and mentions[each.mention].is_named for each in own]
        same = allowed[row, : len(own), 0]
        if not mentions[row].is_named and (same & is_name).any():
            same &= is_name
    allowed[:, 0] = ~allowed.any(axis=1)
    return allowed


def make_lesson(example: Example, gazetteer: Gazetteer) -> Lesson:
    tags, (mentions, answers) = allowed_tags(example), gold_mentions(example)
    options = list(find_options(mentions, gazetteer))
    bounds, links = [each.bounds for each in mentions], allowed_links(mentions, answers, options)
    return Lesson(word_cues(example.predicted, gazetteer), tags, bounds, options, links)
