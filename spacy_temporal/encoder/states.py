"""Token states on their way from the encoder to the heads.

They are kept beside the Doc and not on it, so they are never serialised with it. They go when
the last head has read them.
"""

from dataclasses import dataclass, field
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..errors import TemporalError


class HasDigest(Protocol):
    @property
    def digest(self) -> str: ...


@dataclass
class States:
    values: Any  # (n_tokens, n_layers, width)
    layers: list[int]
    encoder: HasDigest
    waiting: set[str] = field(default_factory=set)  # The heads that have yet to read them.
    is_int8: bool = False  # Whether they were made so.
    gradient: Any = None  # Where heads add theirs. None unless the encoder is being tuned.
    begun: dict[str, Any] = field(default_factory=dict)  # Heads' work on them, before their turn.


_STATES: "WeakKeyDictionary[Doc, States]" = WeakKeyDictionary()


def put_states(doc: Doc, states: States) -> None:
    _STATES[doc] = states


def get_states(doc: Doc) -> States:
    states = _STATES.get(doc)
    if states is None or len(states.values) != len(doc):
        raise TemporalError(
            "This component reads the states of 'temporal_encoder', which has not run on these "
            "tokens. Put the encoder earlier in the pipeline, after anything that merges tokens, "
            "and do not disable it. In training, list a frozen encoder in annotating_components."
        )
    return states


def release_states(doc: Doc, reader: str) -> None:
    """Note that a head is done with the Doc, and free the states if it was the last."""
    if states := _STATES.get(doc):
        states.waiting.discard(reader)
        if not states.waiting:
            del _STATES[doc]
