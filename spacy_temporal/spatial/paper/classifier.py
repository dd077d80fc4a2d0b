"""`spatial_inference` with the paper's SVMs."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ...annotations.storage import Whereabout, set_whereabouts
from ...encoder.saving import FilesPipe
from ...errors import TemporalError
from ...heads.pipe import Scorer, untrained_error
from ..task import SpatialTask, collect_labelled
from .svm import SpatialSvms

_PAIRS_AT_ONCE = 256


class SvmInference(FilesPipe):
    """Is fitted whole by `initialize`, so training steps do nothing."""

    file_names = ("cfg.json", "model.safetensors")

    def __init__(
        self, nlp: Language, svms: SpatialSvms, name: str, scorer: Scorer | None, task: SpatialTask
    ) -> None:
        self.vocab, self.model, self.name, self.scorer = nlp.vocab, True, name, scorer
        self.cfg: dict[str, Any] = {}
        self.svms, self.task = svms, task

    @property
    def is_trainable(self) -> bool:
        return False

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        candidates, targets, documents = collect_labelled(get_examples())
        if not candidates:
            raise TemporalError(
                f"'{self.name}' has no labelled pair to learn from. Initialise it with examples "
                "that have whereabouts, as configs/spatial_svm.cfg does."
            )
        self.svms.fit(candidates, targets, documents)

    def update(self, examples: Iterable[Example], **options: Any) -> dict[str, float]:
        losses: dict[str, float] = {} if options.get("losses") is None else options["losses"]
        losses.setdefault(self.name, 0.0)
        return losses

    def use_params(self, params: Any) -> Any:
        return nullcontext()

    def predict(self, docs: Iterable[Doc]) -> list[list[Whereabout]]:
        if not self.svms.settings:
            raise untrained_error(self.name)
        return [
            [
                whereabout
                for batch in minibatch(self.task.candidates(doc), _PAIRS_AT_ONCE)
                for whereabout in self.task.whereabouts(batch, self.svms.logits(batch))
            ]
            for doc in docs
        ]

    def set_annotations(self, docs: Iterable[Doc], scores: list[list[Whereabout]]) -> None:
        for doc, whereabouts in zip(docs, scores, strict=True):
            set_whereabouts(doc, whereabouts)

    def to_files(self) -> dict[str, bytes]:
        return self.svms.to_files()

    def from_files(self, files: dict[str, bytes]) -> None:
        self.svms.from_files(files)
