"""Start a run from another pipeline's weights, which `paths.weights` names."""

from collections.abc import Collection
from pathlib import Path

from spacy.language import Language

from ..encoder.saving import FilesPipe
from ..errors import TemporalError


def take_weights(nlp: Language, start: Path, frozen: Collection[str]) -> None:
    """Give each component that is to be trained the weights of its namesake in `start`."""
    pipes = {
        name: pipe
        for name, pipe in nlp.pipeline
        if isinstance(pipe, FilesPipe) and name not in frozen and (start / name).is_dir()
    }
    if not pipes:
        raise TemporalError(
            f"{start} has none of the components that this config trains. Set paths.weights to a "
            "pipeline that has, such as an earlier run's model-best."
        )
    for name, pipe in pipes.items():
        pipe.from_disk(start / name)
