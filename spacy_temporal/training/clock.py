"""Turn the labelled passages into the corpus on which `story_clock` is trained."""

from pathlib import Path

from ..corpora.dates import with_gold_windows
from ..corpora.docbins import write_docs
from ..corpora.passages import read_passages
from ..encoder.pipe import cache_states
from ..pretrained.loading import load

_INVENTED_COPIES = 2  # They are the only mail, statements and logs among many books.


def prepare_clock(
    model: str | Path, raw: Path, assets: Path, corpus: Path, cache: Path | None
) -> dict[str, int]:
    """The times are the model's, so that the head also learns which of them not to trust."""
    nlp = cache_states(load(model, only=["events", "times"]), cache)
    counts = {}
    for split in ("train", "dev"):
        passages, docs = read_passages(raw, assets, split), []
        for passage in passages:
            doc = nlp.make_doc(passage.text)
            doc._.document_date = passage.date
            n_copies = _INVENTED_COPIES if passage.is_invented else 1
            docs += [with_gold_windows(nlp(doc), passage)] * n_copies
        write_docs(corpus / f"clock/{split}.spacy", docs)
        counts[f"Dated events, {split}"] = sum(len(each.labels.events) for each in passages)
    return counts
