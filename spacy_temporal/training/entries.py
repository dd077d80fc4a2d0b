"""Turn the labelled passages into the corpus on which `entries` is trained."""

from pathlib import Path

from spacy.tokens import Doc

from ..annotations.entries import Entry, set_entries
from ..annotations.whens import OPEN
from ..corpora.docbins import write_docs
from ..corpora.passages import read_passages
from ..corpora.passages.labels import Labels
from ..encoder.pipe import cache_states
from ..pretrained.loading import load


def _labelled(doc: Doc, labels: Labels) -> Doc:
    spans = [doc.char_span(e.start, e.end, alignment_mode="expand") for e in labels.events]
    told = (tuple(filter(None, (spans[n] for n in entry))) for entry in labels.entries)
    set_entries(
        doc, (Entry(each, "", OPEN, OPEN, None, (), (), None, None) for each in told if each)
    )
    return doc


def prepare_entries(
    model: str | Path, raw: Path, assets: Path, corpus: Path, cache: Path | None
) -> dict[str, int]:
    """The events are the model's, so that the head also learns which of them are no happening."""
    nlp = cache_states(load(model, only=["events", "times"]), cache)
    counts = {}
    for split in ("train", "dev"):
        passages = read_passages(raw, assets, split)
        docs = (_labelled(nlp(passage.text), passage.labels) for passage in passages)
        write_docs(corpus / f"entries/{split}.spacy", docs)
        counts[f"Entries, {split}"] = sum(len(passage.labels.entries) for passage in passages)
    return counts
