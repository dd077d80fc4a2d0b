"""The trained form of `places`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model
from torch import Tensor

from ..annotations.places import PLACE_MENTIONS
from ..annotations.sentences import sentence_words
from ..heads.pipe import Head
from .features import Option, find_options, word_cues
from .gazetteer.index import Gazetteer, open_gazetteer
from .mentions import POINTERS, Mention, given_mentions, split_name
from .model import IMPOSSIBLE
from .placing import Placing
from .scorer import score_places
from .targets import LABELS, allowed_links, allowed_tags, gold_mentions

_WORDS_AT_ONCE, _MENTIONS_AT_ONCE = 4096, 1024
_LINK_LOSS_WEIGHT = 0.2
# Descriptions are labelled only where someone is at them, which is hard to tell, and a stay needs
# its place. So less belief will do than for a name.
_MIN_NAME, _MIN_DESCRIPTION = 0.5, 0.3
_MIN_SAME, _MIN_POINTED, _MIN_WITHIN = 0.5, 0.4, 0.5


def _loss(logits: Tensor, allowed: numpy.ndarray) -> Tensor:
    """Return the mean surprise, along dimension 1, that the answer is among those allowed."""
    barred = torch.tensor(~allowed, device=logits.device)
    return -logits.log_softmax(dim=1).masked_fill(barred, IMPOSSIBLE).logsumexp(dim=1).mean()


def _decode(doc: Doc, beliefs: numpy.ndarray) -> Iterator[Mention]:
    names, descriptions = beliefs[:, 1:3].sum(axis=1), beliefs[:, 3:].sum(axis=1)
    is_in = (names / _MIN_NAME + descriptions / _MIN_DESCRIPTION >= 1).tolist()
    goes_on = (beliefs[:, 2::2].sum(axis=1) > beliefs[:, 1::2].sum(axis=1)).tolist()
    runs: list[list[int]] = []
    for words in sentence_words(doc):
        is_open = False
        for word in words:
            if is_in[word] and is_open and goes_on[word]:
                runs[-1].append(word)
            elif is_in[word]:
                runs.append([word])
            is_open = is_in[word]
    for run in runs:
        first = next((word for word in run if doc[word].text[0].isalnum()), run[0])
        span = doc[first : run[-1] + 1]
        is_pointer = span.text.lower() in POINTERS
        if not is_pointer and names[run].sum() > descriptions[run].sum():
            yield from map(Mention, split_name(span))
        elif is_pointer or span[-1].pos_ in ("NOUN", "PROPN") or span[-1].lower_ == "home":
            yield Mention(span, is_named=False)


def _pick(
    mentions: list[Mention], options: list[Option], beliefs: numpy.ndarray, least: float
) -> Mention | None:
    """Return the likeliest option, with the beliefs in the mentions of one name added up."""
    alike = defaultdict(list)
    for option, belief in zip(options, beliefs.tolist(), strict=False):
        if option.mention is not None:
            other = mentions[option.mention]
            alike[other.span.text.lower() if other.is_named else other].append(
                (belief, option.mention)
            )
    best = max(alike.values(), key=lambda own: sum(belief for belief, _ in own), default=[])
    return mentions[max(best)[1]] if sum(belief for belief, _ in best) >= least else None


def _may_repeat(mention: Mention, other: Mention) -> bool:
    """Say whether two mentions can be one place. Names spelt alike join without the model."""
    if not (mention.is_named and other.is_named):
        # A description looks back. Only within its own sentence may it look ahead to a name.
        first, second = sorted((mention, other), key=lambda each: each.span.start)
        between = mention.span.doc[first.span.start + 1 : second.span.start + 1]
        return not (second.is_named and any(token.is_sent_start for token in between))
    words, others = ({token.lower_ for token in each.span} for each in (mention, other))
    return words < others or others < words


class PlaceTagger(Head):
    """Finds names and descriptions of places, and what each repeats or lies in."""

    widens_states = True

    def __init__(self, nlp: Language, model: Model[Any, Any], name: str, placing: Placing) -> None:
        super().__init__(nlp, model, name, score_places)
        self.placing = placing

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return list(LABELS)

    def _tag(self, doc: Doc, words: Tensor, gazetteer: Gazetteer) -> Tensor:
        return self.network.tag(words, torch.tensor(word_cues(doc, gazetteer), device=words.device))

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        losses = []
        with open_gazetteer(self.placing.gazetteer) as gazetteer:
            for example, own in zip(examples, states, strict=True):
                if PLACE_MENTIONS not in example.reference.spans or not len(own):
                    continue
                words = self.network.read(own)
                loss = _loss(self._tag(example.predicted, words, gazetteer), allowed_tags(example))
                mentions, answers = gold_mentions(example)
                if mentions:
                    options = list(find_options(mentions, gazetteer))
                    read = self.network.read_mentions(words, [each.span for each in mentions])
                    logits = self.network.link(*read, options)
                    loss = loss + _LINK_LOSS_WEIGHT * _loss(logits, allowed_links(answers, options))
                losses.append(loss)
        return torch.stack(losses).mean() if losses else None

    def predict_doc(self, doc: Doc, states: Tensor) -> list[Mention]:
        if not len(doc):
            return []
        parts = states.split(_WORDS_AT_ONCE)
        words = torch.cat([self.network.read(self.widen(part)) for part in parts])
        with open_gazetteer(self.placing.gazetteer) as gazetteer:
            mentions = given_mentions(doc)
            if mentions is None:
                beliefs = self._tag(doc, words, gazetteer).softmax(dim=1).cpu().numpy()
                mentions = list(_decode(doc, beliefs))
            if mentions:
                self._link(mentions, words, gazetteer)
        return mentions

    def _link(self, mentions: list[Mention], words: Tensor, gazetteer: Gazetteer) -> None:
        choosers, chosen = self.network.read_mentions(words, [each.span for each in mentions])
        for batch in minibatch(enumerate(find_options(mentions, gazetteer)), _MENTIONS_AT_ONCE):
            rows, options = map(list, zip(*batch, strict=True))
            beliefs = self.network.link(choosers[rows], chosen, options).softmax(dim=1)
            for (row, own), belief in zip(batch, beliefs.cpu().numpy(), strict=True):
                mention = mentions[row]
                least = _MIN_POINTED if mention.is_pointer else _MIN_SAME
                same = _pick(mentions, own, belief[:, 0], least)
                mention.same = same if same and _may_repeat(mention, same) else None
                mention.holder = _pick(mentions, own, belief[:, 1], _MIN_WITHIN)

    def annotate(self, doc: Doc, prediction: list[Mention]) -> None:
        with open_gazetteer(self.placing.gazetteer) as gazetteer:
            self.placing.annotate(doc, prediction, gazetteer)
