"""The trained form of `places`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model
from torch import Tensor

from ..annotations.places import PLACE_MENTIONS
from ..annotations.sentences import sentence_words
from ..grammar.fronting import verb_without_subject
from ..grammar.lexicon import PLACE, is_a
from ..heads.joining import JoiningHead, Steps, end_to_end, share_out, sizes
from ..heads.parts import map_rows
from .features import find_options, word_cues
from .gazetteer.index import Gazetteer, open_gazetteer
from .linking import Linker
from .matching import spelling
from .mentions import POINTERS, Mention, given_mentions, split_name, with_returns
from .model import IMPOSSIBLE, PlaceNetwork
from .placing import Placing
from .scorer import score_places
from .targets import LABELS, Lesson, make_lesson

_MENTIONS_AT_ONCE = 1024
LINK_LOSS_WEIGHT, _AGREEMENT = 0.2, 0.4
# Descriptions are labelled only where someone is at them, which is hard to tell, and a stay needs
# its place. So less belief will do than for a name.
_MIN_NAME, _MIN_DESCRIPTION = 0.55, 0.3
_LINKING_WORDS = set("of de des du del della di da do la le".split())  # No name ends in one.
_NO_NAMES = {
    "the",
    "h.m.s.",
    "s.s.",
    "u.s.s.",
}  # What is left where a name was cut after its first word.


def _loss(logits: Tensor, allowed: numpy.ndarray) -> Tensor:
    """Return the mean surprise, along dimension 1, that the answer is among those allowed."""
    barred = torch.tensor(~allowed, device=logits.device)
    return -logits.log_softmax(dim=1).masked_fill(barred, IMPOSSIBLE).logsumexp(dim=1).mean()


def _agreed(doc: Doc, names: numpy.ndarray) -> numpy.ndarray:
    """Move the belief in each lone capitalised word towards that in its other occurrences.

    "We went to Lydia" is doubtful alone, but not in a text that also has "Lydia laughed".
    """
    words = [token for token in doc if token.text[0].isupper()]
    proper = {word.i for word in words if word.pos_ == "PROPN"}
    alike = defaultdict(list)
    for word in words:
        if not (word.i - 1 in proper or word.i + 1 in proper or word.is_stop):
            alike[word.lower].append(word.i)
    names = names.copy()
    for own in alike.values():
        if len(own) > 1:
            others = (names[own].sum() - names[own]) / (len(own) - 1)
            names[own] += _AGREEMENT * (others - names[own])
    return names


def _without_subject(name: Span, gazetteer: Gazetteer) -> Span:
    """Cut "Priestley" from "While at Leeds Priestley studied", where the gazetteer has the rest."""
    if verb_without_subject(name) is None or gazetteer.find(name.text) or is_a(name[-1], PLACE):
        return name
    parts = (name[:end] for end in range(len(name) - 1, 0, -1))
    return next((part for part in parts if gazetteer.find(part.text)), name)


def _joins_wrapped(doc: Doc, runs: list[list[int]], word: int, gazetteer: Gazetteer) -> bool:
    """Make one run of a listed name, such as "New York", whose second word starts a line."""
    gap, last = doc[word - 1], word - 2
    if gap.text.count("\n") != 1 or not (doc[last].is_title and doc[word].is_title):
        return False
    is_begun = bool(runs) and runs[-1][-1] == last
    run = [*(runs[-1] if is_begun else [last]), word]
    found = gazetteer.find(spelling(doc[run[0] : word + 1]))
    if is_listed := any(match.is_plain for match in found):
        runs[len(runs) - is_begun :] = [run]
    return is_listed


def _decode(doc: Doc, beliefs: numpy.ndarray, gazetteer: Gazetteer) -> Iterator[Mention]:
    names, descriptions = _agreed(doc, beliefs[:, 1:3].sum(axis=1)), beliefs[:, 3:].sum(axis=1)
    is_in = (names / _MIN_NAME + descriptions / _MIN_DESCRIPTION >= 1).tolist()
    goes_on = (beliefs[:, 2::2].sum(axis=1) > beliefs[:, 1::2].sum(axis=1)).tolist()
    runs: list[list[int]] = []
    for words in sentence_words(doc):
        is_open = False
        for word in words:
            if is_in[word] and is_open and goes_on[word]:
                runs[-1].append(word)
            elif word > 1 and doc[word - 1].is_space and _joins_wrapped(doc, runs, word, gazetteer):
                is_in[word] = True
            elif is_in[word]:
                runs.append([word])
            is_open = is_in[word]
    for run in runs:
        first = next((word for word in run if doc[word].text[0].isalnum()), run[0])
        span = doc[first : run[-1] + 1]
        if span[0].is_title and span[-1].lower_ in _LINKING_WORDS and span.end < len(doc):
            span = doc[first : span.end + doc[span.end].is_title]
        is_pointer = span.text.lower() in POINTERS
        if not is_pointer and names[run].sum() > descriptions[run].sum():
            parts = (part for part in split_name(span) if part.text.lower() not in _NO_NAMES)
            yield from (Mention(_without_subject(part, gazetteer)) for part in parts)
        elif is_pointer or span[-1].pos_ in ("NOUN", "PROPN") or span[-1].lower_ == "home":
            yield Mention(span, is_named=False)


def _read(network: PlaceNetwork, states: Sequence[Tensor]) -> Sequence[Tensor]:
    like = network.project.weight
    words = map_rows(lambda part: network.read(part.to(like)), end_to_end(states))
    return words.split_with_sizes(sizes(states))


def _tag(
    network: PlaceNetwork, words: Sequence[Tensor], cues: Sequence[numpy.ndarray]
) -> Sequence[Tensor]:
    """Return the belief in each word's tags."""
    logits = network.tag(end_to_end(words), end_to_end(cues), sizes(words))
    return share_out(logits.softmax(dim=1), sizes(words))


class PlaceTagger(JoiningHead):
    """Finds names and descriptions of places, and what each repeats or lies in."""

    def __init__(self, nlp: Language, model: Model[Any, Any], name: str, placing: Placing) -> None:
        super().__init__(nlp, model, name, score_places)
        self.placing = placing

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return list(LABELS)

    @contextmanager
    def working(self, *docs: Doc) -> Iterator[None]:
        with super().working(*docs), open_gazetteer(self.placing.gazetteer):
            yield

    def make_lesson(self, example: Example) -> Lesson:
        with open_gazetteer(self.placing.gazetteer) as gazetteer:
            return make_lesson(example, gazetteer)

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        losses = []
        for example, own in zip(examples, states, strict=True):
            if PLACE_MENTIONS not in example.reference.spans or not len(own):
                continue
            lesson, words = self.lesson(example, self.make_lesson), self.network.read(own)
            loss = _loss(self.network.tag(words, lesson.cues), lesson.tags)
            if lesson.bounds:
                logits = self.network.link(
                    *self.network.read_mentions(words, lesson.bounds), lesson.options
                )
                loss = loss + LINK_LOSS_WEIGHT * _loss(logits, lesson.links)
            losses.append(loss)
        return torch.stack(losses).mean() if losses else None

    def steps(self, doc: Doc, states: Tensor) -> Steps[list[Mention]]:
        if not len(doc):
            return []
        with open_gazetteer(self.placing.gazetteer) as gazetteer:
            words = yield _read, states
            if (mentions := given_mentions(doc)) is None:
                beliefs = yield _tag, words, word_cues(doc, gazetteer)
                mentions = with_returns(doc, list(_decode(doc, beliefs.numpy(), gazetteer)))
            if len(mentions) > 1:
                self._link(mentions, words.float(), gazetteer)
        return mentions

    def _link(self, mentions: list[Mention], words: Tensor, gazetteer: Gazetteer) -> None:
        linker = Linker(mentions)
        choosers, chosen = self.network.read_mentions(words, [each.bounds for each in mentions])
        for batch in minibatch(enumerate(find_options(mentions, gazetteer)), _MENTIONS_AT_ONCE):
            rows, options = map(list, zip(*batch, strict=True))
            beliefs = self.network.link(choosers[rows], chosen, options).softmax(dim=1)
            for (row, own), belief in zip(batch, beliefs.cpu().numpy(), strict=True):
                linker.link(mentions[row], own, belief)

    def annotate(self, doc: Doc, prediction: list[Mention]) -> None:
        with open_gazetteer(self.placing.gazetteer) as gazetteer:
            self.placing.annotate(doc, prediction, gazetteer)
