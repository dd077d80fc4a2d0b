"""A head's thinc model: any `tok2vec` layer, and a torch network on its output."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d
from torch import nn

from ..encoder.shim import NetworkShim

Tok2Vec = Model[list[Doc], list[Floats2d]]

LISTENER_CONFIG = {"@architectures": "spacy_temporal.EncoderListener.v1"}


def head_model(name: str, tok2vec: Tok2Vec, build: Callable[[int, int], nn.Module]) -> Tok2Vec:
    """Pair `tok2vec` with the network that `build(input_width, n_labels)` makes.

    Calling the model gives the token states. The pipe then puts its task's questions to the
    network, which thinc optimises along with `tok2vec`.
    """
    shims = [NetworkShim(build)]
    return Model(name, _forward, layers=[tok2vec], refs={"tok2vec": tok2vec}, shims=list(shims))


def _forward(model: Tok2Vec, docs: list[Doc], is_train: bool) -> tuple[Any, Callable[..., Any]]:
    return model.layers[0](docs, is_train)
