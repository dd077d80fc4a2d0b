"""The `temporal_encoder` component."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any, Self, cast

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model, Optimizer, torch2xp, xp2torch

from ..annotations.sharing import forget_last_view
from ..annotations.tasks import ENCODER, Task, declare
from ..errors import TemporalError
from .adapters import set_merged
from .base_model import copy_base_model
from .cache import StateCache
from .hardware import rows_at_once
from .listener import listens_to_encoder
from .memory import trim_for
from .network import EncoderNetwork
from .saving import FilesPipe, token_batches
from .shim import NetworkShim
from .states import States, put_states
from .threads import Crew
from .windows import split_pieces

Arrays = list[Any]  # NumPy's, or a book's `SpilledStates`.

_TOKENS_A_ROW = 1000
_TOKENS_AHEAD = 8000  # Their states wait in memory.
_PRECISIONS = ("auto", "float32")


@registry.architectures("spacy_temporal.Encoder.v1")
def build_encoder(
    name: str,
    revision: str | None = None,
    layers: list[int] | None = None,
    window_pieces: int = 200,
    adapter_rank: int = 8,
    adapter_alpha: float = 16.0,
    learn_rate_scale: float = 1.0,
    dropout: float | None = None,
    imitated_layers: list[int] | None = None,
    fixed_layers: int = 0,
) -> Model[list[Doc], list[Any]]:
    """A pretrained transformer, from the hub or a folder, that keeps the states of `layers`.

    `adapter_rank = 0` tunes, and saves, every weight. `dropout` replaces the transformer's own.
    `imitated_layers` are kept too, but only in training, for TEMPLATE's loss. Training leaves the
    lowest `fixed_layers` as they are.
    """
    build = partial(
        EncoderNetwork,
        name=name,
        revision=revision,
        layers=layers or [-1],
        window_pieces=window_pieces,
        adapter_rank=adapter_rank,
        adapter_alpha=adapter_alpha,
        dropout=dropout,
        imitated_layers=imitated_layers or [],
        fixed_layers=fixed_layers,
    )
    return Model("temporal-encoder", _forward, shims=[NetworkShim(build, learn_rate_scale)])


def _forward(
    model: Model[Any, Any], docs: list[Doc], is_train: bool
) -> tuple[list[Any], Callable[[list[Any]], list[Doc]]]:
    network = model.shims[0].network  # type: ignore[attr-defined]
    if network.training != is_train:
        network.train(is_train)
    with torch.set_grad_enabled(is_train):
        outputs = network([(split_pieces(doc, network.tokenizer), len(doc)) for doc in docs])

    def backprop(d_outputs: list[Any]) -> list[Doc]:
        live = [n for n, output in enumerate(outputs) if output.requires_grad]  # Not blank Docs'.
        if live:
            torch.autograd.backward(
                [outputs[n] for n in live], [xp2torch(d_outputs[n]) for n in live]
            )
        return []

    return [torch2xp(output.detach()) for output in outputs], backprop


@cache
def _use_one_thread_after_fork() -> None:
    """OpenMP's threads do not survive a fork, and `n_process` workers would wait for them."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


class TemporalEncoder(FilesPipe):
    """Encodes each Doc once, for all the heads after it."""

    file_names = ("cfg.json", "model.safetensors")

    def __init__(
        self, nlp: Language, model: Model[Any, Any], name: str, precision: str = "auto"
    ) -> None:
        if precision not in _PRECISIONS:
            raise TemporalError(f"'{precision}' is no precision. Set it to 'auto' or 'float32'.")
        self.vocab, self.model, self.name, self.precision = nlp.vocab, model, name, precision
        self._prepared = -1  # The weights' version that the int8 copy was made from.
        self.cfg: dict[str, Any] = {}
        _use_one_thread_after_fork()
        self.cache: StateCache | None = None
        self.bundles_base = False  # Whether `to_disk` saves the pretrained weights too.
        self._bundled: dict[str, str] = {}
        self._nlp = nlp
        self._readers: list[Any] = []
        self._pending: tuple[list[States], Callable[..., Any]] | None = None
        self._digest = (-1, "")
        # spaCy calls `find_listeners` on any component that has these and the methods below.
        self.listeners: list[Model[Any, Any]] = []
        self.listener_map: dict[str, list[Model[Any, Any]]] = {}

    @property
    def listening_components(self) -> list[str]:
        return list(self.listener_map)

    def add_listener(self, listener: Model[Any, Any], component_name: str) -> None:
        self.listener_map.setdefault(component_name, []).append(listener)

    def remove_listener(self, listener: Model[Any, Any], component_name: str) -> bool:
        return self.listener_map.pop(component_name, None) is not None

    def find_listeners(self, component: Any) -> None:
        if listens_to_encoder(getattr(component, "model", None)):
            self.add_listener(component.model, component.name)
            # spaCy rebuilds the map without disabled pipes, and not when they are enabled again.
            if component not in self._readers:
                self._readers.append(component)

    @property
    def _shim(self) -> NetworkShim:
        return cast(NetworkShim, self.model.shims[0])

    @property
    def network(self) -> EncoderNetwork:
        if self._shim.network is None:
            raise TemporalError(
                f"'{self.name}' has no weights. Get a trained pipeline from spacy_temporal.load(), "
                "or call nlp.initialize() before you train one."
            )
        self._shim.network.full_precision = self.precision == "float32"
        return self._shim.network

    @property
    def digest(self) -> str:
        """Names these exact weights. A head records it, and refuses any other encoder."""
        if self._digest[0] != self._shim.n_changes:
            digest = hashlib.sha256(self.network.base_digest.encode())
            for _, weight in sorted(self._shim.weights().items()):
                digest.update(weight.detach().cpu().numpy().tobytes())
            self._digest = (self._shim.n_changes, digest.hexdigest()[:16])
        return self._digest[1]

    def blend(self, start: "TemporalEncoder", share: float) -> None:
        """Move this share of the way back to the encoder from which this one was tuned."""
        self._shim.blend(start._shim, share)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        self._shim.create()

    def predict(self, docs: Iterable[Doc]) -> Arrays:
        """Return states in half precision, as on disk, so heads train on what they later meet."""
        docs, network = list(docs), self._ready_network()
        if self.cache is None:
            return self._encode(docs)
        key = f"{self.digest} {network.layers} {network.window_pieces} {network.rounding}"
        return self.cache.get(docs, key, self._encode)

    def _ready_network(self) -> EncoderNetwork:
        network = self.network
        has_changed = self._prepared != self._shim.n_changes
        if has_changed or network.runs_int8 != bool(network.int8):
            network.prepare_int8()
            self._prepared = self._shim.n_changes
            if network.int8 and not self._pending:  # A batch in training still needs them.
                network.shelve_weights()
        return network

    def _start(self, docs: list[Doc], crew: Crew, is_alone: bool = False) -> Callable[[], Arrays]:
        forget_last_view()  # Or two books would be in memory at once.
        network = self._ready_network()
        pieces = [(split_pieces(doc, network.tokenizer), len(doc)) for doc in docs]
        trim_for(*docs)
        finish = network.start(pieces, crew, is_alone=is_alone)
        return lambda: [each.numpy() if torch.is_tensor(each) else each for each in finish()]

    def _encode(self, docs: list[Doc]) -> Arrays:
        with closing(Crew()) as crew:
            return self._start(docs, crew, is_alone=True)()

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        """In int8, other threads encode the next Docs while the heads read the last."""
        n_rows = rows_at_once(self.network.transformer.device)
        batches = token_batches(stream, n_rows * _TOKENS_A_ROW)
        if self.cache:
            return self.pipe_ahead(batches, lambda docs, _: partial(self.predict, docs), 0)
        if n_rows == 1 and not self.network.runs_int8:
            # In float32 the last bits would depend on the batch, for little gain on a CPU.
            return super().pipe(stream)
        return self.pipe_ahead(batches, self._start, _TOKENS_AHEAD)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Gather the heads' scores under the one key for spans that `spacy evaluate` prints."""
        if any("spancat" in self._nlp.get_pipe_meta(n).factory for n in self._nlp.pipe_names):
            return {}  # The key is theirs.
        heads = (head for head in self._readers if head.name in self._nlp.pipe_names)
        scores = {key: value for head in heads for key, value in head.score(examples).items()}
        names = (key.removesuffix("_f") for key in scores if key.endswith("_f"))
        rows = {name: {key: scores.get(f"{name}_{key}") for key in "prf"} for name in names}
        return {
            "spans_sc_per_type": {k: row for k, row in rows.items() if None not in row.values()}
        }

    def set_annotations(self, docs: Iterable[Doc], scores: Arrays) -> None:
        network = self.network
        readers = {reader.name for reader in self._readers} - set(self._nlp.disabled)
        for doc, values in zip(docs, scores, strict=True):
            put_states(doc, States(values, network.layers, self, set(readers), bool(network.int8)))
        if len(scores) == 1:  # No later Doc of the batch would keep the other cores busy.
            for reader in self._readers:
                if reader.name in readers and hasattr(reader, "begin_early"):
                    reader.begin_early(doc)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Encode the batch. The heads add their gradients, and `finish_update` sends them back."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        self._backprop_pending()
        if sgd is not None:
            self.finish_update(sgd)
        docs = [example.predicted for example in examples]
        if docs:
            outputs, backprop = self.model.begin_update(docs)
            zeros_like, layers = self.model.ops.xp.zeros_like, self.network.training_layers
            batch = [States(v, layers, self, gradient=zeros_like(v)) for v in outputs]
            for doc, states in zip(docs, batch, strict=True):
                put_states(doc, states)
            self._pending = (batch, backprop)
        return losses

    def _backprop_pending(self) -> None:
        set_merged(self.network, False)
        # `nlp.update` finishes each pipe before it updates the next. There the heads' gradients
        # are not in yet, and wait for the next batch.
        if self._pending and any(states.gradient.any() for states in self._pending[0]):
            batch, backprop = self._pending
            self._pending = None
            backprop([states.gradient for states in batch])

    def finish_update(self, sgd: Optimizer) -> None:
        self._backprop_pending()
        self.model.finish_update(sgd)

    def to_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path)
        if self.bundles_base:
            copy_base_model(self.network.base_folder, Path(path) / "base")

    def from_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> Self:
        self.bundles_base = (Path(path) / "base").is_dir()
        self._bundled = {"name": str(Path(path) / "base")} if self.bundles_base else {}
        return super().from_disk(path)

    def to_files(self) -> dict[str, bytes]:
        cfg = {"has_weights": self._shim.network is not None}
        return {"cfg.json": json.dumps(cfg).encode(), "model.safetensors": self._shim.to_bytes()}

    def from_files(self, files: dict[str, bytes]) -> None:
        if json.loads(files["cfg.json"])["has_weights"]:
            self._shim.create(**self._bundled)
            self._shim.from_bytes(files["model.safetensors"])
            set_merged(self.network, True)


@Language.factory(
    "temporal_encoder",
    requires=["token.is_sent_start"],
    default_config={
        "model": {"@architectures": "spacy_temporal.Encoder.v1", "name": "FacebookAI/roberta-base"},
        "precision": "auto",
    },
)
def make_temporal_encoder(
    nlp: Language, name: str, model: Model, precision: str = "auto"
) -> TemporalEncoder:
    return TemporalEncoder(nlp, model, name, precision)


def cache_states(nlp: Language, folder: Path | None) -> Language:
    """Keep the encoder's states in `folder`, for work that reads the same texts many times."""
    for _, component in nlp.components:
        if isinstance(component, TemporalEncoder):
            component.cache = StateCache(folder) if folder else None
    return nlp


@registry.callbacks("spacy_temporal.cache_states.v1")
def create_cache_callback(path: str) -> Callable[[Language], Language]:
    """For `[initialize.after_init]`, where the encoder is frozen."""
    return partial(cache_states, folder=Path(path))


declare(Task(ENCODER, fills=(), reads_tags=False))
