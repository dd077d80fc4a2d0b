"""A head that finds labelled spans by BIO tags. Events and time expressions both use it."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

import numpy
import torch
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry
from torch import Tensor, nn

from ..annotations.given import given_spans, put_spans
from ..annotations.sentences import sentence_words
from ..errors import TemporalError
from .model import LISTENER_CONFIG, Tok2Vec, head_model
from .parts import map_blocks
from .pipe import Head, align

TAGGER_CONFIG = {"@architectures": "spacy_temporal.SpanTagger.v1", "tok2vec": LISTENER_CONFIG}


def bio_tags(words: list[int], spans: Iterable[Span], labels: tuple[str, ...]) -> list[int]:
    """Tag each word: 0 is outside, 1 + 2k begins a span with label k, and 2 + 2k is inside it."""
    position = {word: index for index, word in enumerate(words)}
    tags = [0] * len(words)
    for span in spans:
        covered = [position[word] for word in range(span.start, span.end) if word in position]
        for index in covered:
            tags[index] = 2 * labels.index(span.label_) + (1 if index == covered[0] else 2)
    return tags


def _tagger_network(width: int, n_labels: int, hidden_width: int, dropout: float) -> nn.Module:
    return nn.Sequential(
        nn.Dropout(dropout),
        nn.Linear(width, hidden_width),
        nn.GELU(),
        nn.Linear(hidden_width, 1 + 2 * n_labels),
    )


@registry.architectures("spacy_temporal.SpanTagger.v1")
def build_span_tagger(tok2vec: Tok2Vec, hidden_width: int = 128, dropout: float = 0.1) -> Tok2Vec:
    build = partial(_tagger_network, hidden_width=hidden_width, dropout=dropout)
    return head_model("span-tagger", tok2vec, build)


class SpanTagger(Head):
    """Fills `doc.spans[key]`, unless the user has filled it already."""

    widens_states = shares_batches = True
    key: ClassVar[str]
    known_labels: ClassVar[tuple[str, ...]]

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return list(self.known_labels)

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        inputs, tags = [], []
        for example, doc_states in zip(examples, states, strict=True):
            if self.key not in example.reference.spans:
                continue  # A Doc that nobody labelled says nothing about what it lacks.
            gold = example.reference.spans[self.key]
            if unknown := {span.label_ for span in gold} - set(self.labels):
                raise TemporalError(
                    f"Spans in doc.spans['{self.key}'] have the labels {sorted(unknown)}. To train "
                    f"'{self.name}', give each one of: {', '.join(self.labels)}."
                )
            words = [token.i for token in example.predicted if not token.is_space]
            spans = filter(None, (align(span, example.predicted) for span in gold))
            inputs.append(doc_states[words])
            tags += bio_tags(words, spans, self.labels)
        if not tags:
            return None
        logits = self.network(torch.cat(inputs))
        return nn.functional.cross_entropy(logits, torch.tensor(tags, device=logits.device))

    def predict_batch(self, docs: list[Doc], states: list[Tensor]) -> list[list[Span] | None]:
        found: list[list[Span] | None] = [None] * len(docs)
        asked = [n for n, doc in enumerate(docs) if given_spans(doc, self.key) is None]
        rows = [states[n] for n in asked if len(docs[n])]
        probabilities = numpy.zeros((0, 0))
        if rows:
            network = self.packed_network
            like = next(network.parameters())
            logits = map_blocks(lambda part: network(part.to(like)), *rows)
            probabilities = logits.softmax(dim=1).cpu().numpy()
        for n in asked:
            own, probabilities = probabilities[: len(docs[n])], probabilities[len(docs[n]) :]
            found[n] = self._decode(docs[n], own) if len(own) else []
        return found

    def _decode(self, doc: Doc, probabilities: numpy.ndarray) -> list[Span]:
        is_inside = (probabilities[:, 0] < 0.5).tolist()
        begins, insides = probabilities[:, 1::2], probabilities[:, 2::2]
        # The extent is settled first, with the labels' probabilities summed, so that doubt
        # between two labels does not lose a span.
        runs: list[list[int]] = []
        for words in sentence_words(doc):
            is_open = False
            for word in words:
                is_in = is_inside[word]
                if is_in and is_open and insides[word].sum() > begins[word].sum():
                    runs[-1].append(word)
                elif is_in:
                    runs.append([word])
                is_open = is_in
        votes = begins + insides
        return [
            Span(doc, run[0], run[-1] + 1, self.labels[votes[run].sum(axis=0).argmax()])
            for run in runs
        ]

    def annotate(self, doc: Doc, prediction: list[Span] | None) -> None:
        if prediction is not None:
            put_spans(doc, self.key, prediction)
