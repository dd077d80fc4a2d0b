"""Turn the labelled passages into the corpus on which `stays` is trained."""

from pathlib import Path

from ..corpora.docbins import write_docs
from ..corpora.passages import read_passages
from ..corpora.stays import convert_stays
from ..encoder.pipe import cache_states
from ..pretrained.loading import load


def prepare_stays(
    model: str | Path, raw: Path, assets: Path, corpus: Path, cache: Path | None
) -> dict[str, int]:
    nlp = cache_states(load(model, only=["people", "places", "frames"]), cache)
    counts = {}
    for split in ("train", "dev"):
        passages = read_passages(raw, assets, split)
        docs = convert_stays(passages, nlp)
        write_docs(corpus / f"stays/{split}.spacy", docs)
        counts[f"Stays, {split}"] = sum(len(passage.labels.stays) for passage in passages)
    return counts
