"""A finished model, whose answers each head of a joint run can imitate."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import xp2torch
from torch import Tensor, nn

from ...annotations.memo import at_work
from ...corpora.examples import words_of
from ...encoder.pipe import cache_states
from ...encoder.states import States, put_states
from ...errors import TemporalError
from ...heads.pipe import Head
from ...pretrained.loading import encoder_of, load
from .losses import divergence
from .questions import question_for


class Teacher:
    def __init__(self, model: str, cache: str | None = None) -> None:
        self._model, self._cache = model, cache
        self._encoded = lru_cache(maxsize=1)(self._encode)  # A text's heads come one after another.

    @cached_property
    def _nlp(self) -> Language:
        return cache_states(load(self._model), Path(self._cache) if self._cache else None)

    def _encode(self, doc: Doc) -> Doc:
        """Called as a component, the encoder would also set the roles going."""
        own, encoder = words_of(doc), encoder_of(self._nlp)
        put_states(own, States(encoder.predict([own])[0], encoder.network.layers, encoder))
        return own

    def _head_like(self, head: Head) -> Head:
        own: Any = dict(self._nlp.pipeline).get(head.name)
        is_alike = type(own) is type(head) and own.labels == head.labels
        if not is_alike or type(own.stored_network) is not type(head.stored_network):
            raise TemporalError(
                f"The teacher {self._model} has no '{head.name}' with the student's labels and "
                "architecture. Name a teacher that has, or take that head out of the part."
            )
        return own

    def loss(self, head: Head, analysed: Doc, states: Tensor) -> Tensor | None:
        """Return how far the head's answers, from these states, are from its namesake's."""
        teacher = self._head_like(head)
        with at_work(analysed):
            if (ask := question_for(head, analysed)) is None:
                return None
        with torch.no_grad():
            theirs = xp2torch(teacher.model.predict([self._encoded(analysed)])[0])
            wanted = ask(teacher.stored_network.eval(), theirs)
        # There is too much text to learn by heart, so nothing drops out.
        network, was_training = head.stored_network, head.stored_network.training
        for module in network.modules():
            module.training = was_training and isinstance(module, nn.RNNBase)  # As cuDNN needs.
        answers = ask(network, states)
        network.train(was_training)
        losses = [
            weight * divergence(own.flatten(end_dim=-2), target.flatten(end_dim=-2))
            for (weight, own), (_, target) in zip(answers, wanted, strict=True)
            if own.numel()
        ]
        return torch.stack(losses).sum()
