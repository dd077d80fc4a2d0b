"""The layer through which a head reads `temporal_encoder`."""

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..errors import TemporalError
from .spilling import SpilledStates
from .states import States, get_states

LISTENER = "temporal-encoder-listener"


@registry.architectures("spacy_temporal.EncoderListener.v1")
def build_listener(layers: list[int] | None = None) -> Model[list[Doc], list[Floats2d]]:
    """Give each token its states from `layers`, side by side. The default is the last one kept."""
    return Model(LISTENER, _forward, attrs={"layers": layers})


def listens_to_encoder(model: object) -> bool:
    return isinstance(model, Model) and any(node.name == LISTENER for node in model.walk())


def _columns(states: States, layers: list[int] | None) -> list[int]:
    if layers is None:
        return [len(states.layers) - 1]
    if missing := [layer for layer in layers if layer not in states.layers]:
        raise TemporalError(
            f"A head listens to layers {missing}, but the encoder keeps only {states.layers}. "
            "Add them to the encoder's `layers`, or take them out of the listener's."
        )
    return [states.layers.index(layer) for layer in layers]


def borrow_states(model: Model[Any, Any], doc: Doc) -> Any:
    """Return a bare listener's layers in half precision, and if evenly spaced with no copy."""
    if model.name != LISTENER:
        return None
    states = get_states(doc)
    columns = _columns(states, model.attrs["layers"])
    if isinstance(states.values, SpilledStates):
        return states.values.with_layers(columns)
    step = max(1, columns[1] - columns[0]) if len(columns) > 1 else 1
    if columns != list(range(columns[0], columns[-1] + 1, step)):
        return states.values.take(columns, axis=1)
    return states.values[:, columns[0] : columns[-1] + 1 : step]


def _forward(
    model: Model[Any, Any], docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    batch = [get_states(doc) for doc in docs]
    columns = [_columns(states, model.attrs["layers"]) for states in batch]
    outputs: list[Any] = []
    for states, chosen in zip(batch, columns, strict=True):
        is_spilled = isinstance(states.values, SpilledStates)
        whole = states.values[:] if is_spilled else xp2torch(states.values)
        # Torch widens half precision many times faster than numpy does.
        values = model.ops.asarray(torch2xp(whole[:, chosen].float()))
        outputs.append(values.reshape((len(values), len(chosen) * states.values.shape[2])))

    def backprop(d_outputs: list[Floats2d]) -> list[Doc]:
        for states, chosen, d_output in zip(batch, columns, d_outputs, strict=True):
            if states.gradient is not None:
                shape = (len(d_output), len(chosen), states.values.shape[2])
                states.gradient[:, chosen] += d_output.reshape(shape)
        return []

    return outputs, backprop
