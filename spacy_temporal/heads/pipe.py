"""What every trainable head does the same way: training, checks and saving."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model, Optimizer, set_dropout_rate, torch2xp, xp2torch
from torch import Tensor

from ..annotations.memo import at_work
from ..encoder.listener import borrow_states, listens_to_encoder
from ..encoder.memory import trim_for
from ..encoder.products import with_packed_layers
from ..encoder.saving import FilesPipe, token_batches
from ..encoder.shim import NetworkShim
from ..encoder.spilling import SpilledStates
from ..encoder.states import HasDigest, get_states, release_states
from ..encoder.threads import one_thread
from ..errors import TemporalError
from .calibration import fit_temperature
from .rows import JoinedRows

Scorer = Callable[..., dict[str, Any]]
Lesson = TypeVar("Lesson")

BATCH_TOKENS = 1000

# Outside the heads, which must stay fit to pickle.
_LESSONS: "WeakKeyDictionary[Doc, dict[str, Any]]" = WeakKeyDictionary()


def untrained_error(name: str) -> TemporalError:
    return TemporalError(
        f"'{name}' is untrained. Get trained components from spacy_temporal.load(), which takes "
        "pipeline=your_nlp, or train this one from a config with `spacy-temporal train`."
    )


def align(span: Span, doc: Doc) -> Span | None:
    """Return the tokens of `doc` that cover a span of another tokenisation of the same text."""
    found = doc.char_span(span.start_char, span.end_char, span.label, alignment_mode="expand")
    return found if found is not None and len(found) else None


class Head(FilesPipe):
    """A subclass supplies `find_labels`, `compute_loss`, `predict_doc` and `annotate`."""

    file_names = ("cfg.json", "model.safetensors", "tok2vec.bin")
    # If so, `read_states` may give them in half precision, and the head calls `widen` on a
    # few at a time. That saves a gigabyte on a book.
    widens_states = False
    # Whether each decision needs the last. On a GPU it would wait for a copy back at every step.
    decides_in_turn = False
    # If so, it supplies `predict_batch`, in which no result may depend on the batch.
    shares_batches = False
    saves_half = False  # A finished model does. A checkpoint must keep every bit.

    def __init__(
        self,
        nlp: Language,
        model: Model[Any, Any],
        name: str,
        scorer: Scorer | None,
        loss_weight: float = 1.0,
    ) -> None:
        self.vocab, self.model, self.name, self.scorer = nlp.vocab, model, name, scorer
        self.loss_weight = loss_weight
        self.cfg: dict[str, Any] = {"labels": [], "width": None, "trained": False, "encoder": None}
        self._listens = listens_to_encoder(model)
        self._listens_to_stock = any(n.name == "transformer-listener" for n in model.walk())
        self._tuned_with: HasDigest | None = None

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        raise NotImplementedError

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        """Return the batch's loss, or None if it has no labels for this head."""
        raise NotImplementedError

    def predict_doc(self, doc: Doc, states: Tensor) -> Any:
        raise NotImplementedError

    def predict_batch(self, docs: list[Doc], states: list[Tensor]) -> list[Any]:
        raise NotImplementedError

    def annotate(self, doc: Doc, prediction: Any) -> None:
        raise NotImplementedError

    def lesson(self, example: Example, make: Callable[[Example], Lesson]) -> Lesson:
        """Return `make(example)`, which is kept for as long as the labelled Doc lives.

        A lesson must depend on no weight. It often takes longer to make than to learn from.
        """
        lessons = _LESSONS.setdefault(example.reference, {})
        if self.name not in lessons:
            lessons[self.name] = make(example)
        return lessons[self.name]

    def gold_logits(self, example: Example, states: Tensor) -> list[tuple[Tensor, Tensor]]:
        """Return the logits and targets of each softmax whose scores users see."""
        return []

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    @property
    def _shim(self) -> NetworkShim:
        return cast(NetworkShim, self.model.shims[0])

    @property
    def stored_network(self) -> Any:
        if (network := self._shim.network) is None:
            raise untrained_error(self.name)
        return network

    @property
    def network(self) -> Any:
        network = self.stored_network
        if self.decides_in_turn and not (network.training or torch.is_grad_enabled()):
            return self._shim.on_cpu()
        return network

    @property
    def packed_network(self) -> Any:
        return self._shim.derived("packed", partial(with_packed_layers, self.network))

    @property
    def encoder_digest(self) -> str | None:
        """The digest of the encoder that this head was trained on, if that was one of ours."""
        return self._tuned_with.digest if self._tuned_with else self.cfg["encoder"]

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        sample = [example.predicted for example in islice(get_examples(), 2)]
        tok2vec = self.model.layers[0]
        tok2vec.initialize(X=sample)
        labels = self.find_labels(get_examples())
        self.cfg["width"] = self._find_width(nlp)
        self.set_labels(labels)

    def set_labels(self, labels: Iterable[str]) -> None:
        """Start again, with an untrained network for these labels."""
        self.cfg.update(labels=list(labels), trained=False, encoder=None)
        self._tuned_with = None
        self._shim.create(self.cfg["width"], len(self.labels))

    def _find_width(self, nlp: Language | None) -> int:
        probe = Doc(self.vocab, words=["probe"])
        if self._listens and nlp is not None:
            for name, component in nlp.components:
                if nlp.get_pipe_meta(name).factory == "temporal_encoder":
                    component(probe)
        return self.model.predict([probe])[0].shape[1]

    def check_encoder(self, digest: str) -> None:
        if digest != self.encoder_digest:
            raise TemporalError(
                f"'{self.name}' was trained on the encoder {self.encoder_digest}, but runs after "
                f"{digest}. Take both from the same model, or train '{self.name}' on this encoder."
            )

    def blend(self, start: "Head", share: float, encoder_digest: str) -> None:
        """Move back toward the head from which this one was tuned, as its encoder has."""
        self._shim.blend(start._shim, share)
        self.cfg["encoder"] = self.cfg["encoder"] and encoder_digest  # Some heads read no states.
        self.cfg.pop("temperatures", None)

    def read_states(self, doc: Doc) -> Tensor:
        """Return the Doc's token states for prediction, once it is clear that they are valid."""
        if not self.cfg["trained"]:
            raise untrained_error(self.name)
        if self._listens:
            self.check_encoder(get_states(doc).encoder.digest)
        if self._listens_to_stock and len(doc) and doc._.trf_data is None:
            raise TemporalError(  # The stock listener would give zeros in silence.
                f"'{self.name}' listens to a 'transformer' component, which has not run. Put it "
                "earlier in the pipeline, and do not disable it."
            )
        if self.network.training:
            self.network.eval()
        borrowed = borrow_states(self.model.layers[0], doc) if self.widens_states and doc else None
        if isinstance(borrowed, SpilledStates):
            return cast(Tensor, JoinedRows(borrowed))
        if borrowed is not None:
            # Thinc's own takes as long as a small head's whole network.
            is_here = isinstance(borrowed, numpy.ndarray) and self.model.ops.device_type == "cpu"
            layers = torch.from_numpy(borrowed) if is_here else xp2torch(borrowed)
            is_apart = layers.stride(1) > layers.shape[2] and len(doc) > BATCH_TOKENS
            return cast(Tensor, JoinedRows(layers)) if is_apart else layers.flatten(1)
        return xp2torch(self.model.predict([doc])[0]) if len(doc) else torch.zeros(0, 0)

    def widen(self, states: Tensor) -> Tensor:
        return states.to(next(self.network.parameters()))

    def working(self, *docs: Doc) -> AbstractContextManager[None]:
        """Hold what all the work on these Docs shares."""
        return at_work(*docs)

    def __call__(self, doc: Doc) -> Doc:
        trim_for(doc)
        with at_work(doc):
            return super().__call__(doc)

    def predict(self, docs: Iterable[Doc]) -> list[Any]:
        docs = list(docs)
        # Their steps are too small to share among threads.
        with torch.no_grad(), self.working(*docs), one_thread():
            if self.shares_batches:
                return self.predict_batch(docs, list(map(self.read_states, docs)))
            return [self.predict_doc(doc, self.read_states(doc)) for doc in docs]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1) -> Iterator[Doc]:
        """Read short Docs in a run, while this head's weights are in the processor's cache."""
        for docs in token_batches(stream, BATCH_TOKENS):
            with ExitStack() as stack:
                with suppress(TemporalError):  # Each Doc raises it again, to the error handler.
                    stack.enter_context(self.working(*docs))
                stack.enter_context(one_thread())
                done = list(self._pipe_batch(docs))
            yield from done

    def _pipe_batch(self, docs: list[Doc]) -> Iterator[Doc]:
        predictions = None
        if self.shares_batches and len(docs) > 1:
            trim_for(*docs)
            with self.or_each_alone():
                predictions = self.predict(docs)
        if predictions is None:
            yield from super().pipe(docs)
            return
        for doc, prediction in zip(docs, predictions, strict=True):
            try:
                self.set_annotations([doc], [prediction])
            except Exception as error:
                self.get_error_handler()(self.name, self, [doc], error)
            else:
                yield doc

    def calibrate(self, examples: Iterable[Example]) -> None:
        """Fit the scores' temperatures on dev examples, whose Docs the encoder has just read."""
        with torch.no_grad():
            found = [self.gold_logits(eg, self.read_states(eg.predicted)) for eg in examples]
        self.cfg["temperatures"] = [
            fit_temperature(*(torch.cat(part).cpu().numpy() for part in zip(*softmax, strict=True)))
            for softmax in zip(*filter(None, found), strict=True)
        ]

    def temperature(self, index: int = 0) -> float:
        temperatures = self.cfg.get("temperatures")
        return temperatures[index] if temperatures else 1.0

    def set_annotations(self, docs: Iterable[Doc], scores: list[Any]) -> None:
        for doc, prediction in zip(docs, scores, strict=True):
            self.annotate(doc, prediction)
            release_states(doc, self.name)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if examples := list(examples):
            set_dropout_rate(self.model, drop)
            docs = [example.predicted for example in examples]
            losses[self.name] += self.learn(docs, partial(self.compute_loss, examples))
            if sgd is not None:
                self.finish_update(sgd)
        return losses

    def learn(self, docs: list[Doc], loss_of: Callable[[list[Tensor]], Tensor | None]) -> float:
        """Gather the gradients of a loss on the Docs' states, and return the loss."""
        self.network.train()
        arrays, backprop = self.model.begin_update(docs)
        tunes_upstream = self._note_encoder(docs[0])
        states = [xp2torch(array).requires_grad_(tunes_upstream) for array in arrays]
        if (loss := loss_of(states)) is not None:
            (loss * self.loss_weight).backward()
        if tunes_upstream:
            # Even with no loss: a stock listener may be the one that passes on others' gradients.
            grads = [torch.zeros_like(s) if s.grad is None else s.grad for s in states]
            backprop([torch2xp(grad.contiguous()) for grad in grads])
        self.cfg["trained"] = True
        self.cfg.pop("temperatures", None)  # They were fitted to the old weights.
        return 0.0 if loss is None else loss.item()

    def _note_encoder(self, doc: Doc) -> bool:
        """Record the encoder that this head learns from, and say whether gradients go upstream."""
        if not self._listens:
            return True
        states = get_states(doc)
        if states.gradient is not None:
            self._tuned_with = states.encoder
            return True
        self._tuned_with, self.cfg["encoder"] = None, states.encoder.digest
        return bool(self.model.layers[0].layers)  # Layers of the user's around the listener.

    def to_files(self) -> dict[str, bytes]:
        cfg = {**self.cfg, "encoder": self.encoder_digest}
        return {
            "cfg.json": json.dumps(cfg, indent=1).encode(),
            "model.safetensors": self._shim.to_bytes(torch.half if self.saves_half else None),
            "tok2vec.bin": self.model.layers[0].to_bytes(),
        }

    def from_files(self, files: dict[str, bytes]) -> None:
        self.cfg.update(json.loads(files["cfg.json"]))
        self._tuned_with = None
        if self.cfg["width"] is not None:
            self._shim.create(self.cfg["width"], len(self.labels))
            self._shim.from_bytes(files["model.safetensors"])
            self.model.layers[0].from_bytes(files["tok2vec.bin"])
