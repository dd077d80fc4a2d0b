"""The workflow's convert steps."""

from collections import Counter, defaultdict
from pathlib import Path

from spacy.tokens import Doc
from tqdm import tqdm

from ..corpora.docbins import write_docs
from ..corpora.narratives import convert_narratives
from ..corpora.propbank import convert_propbank
from ..corpora.splits import SPLITS
from ..corpora.temporal import convert_temporal
from ..corpora.whereabouts import add_labels, read_invented, read_labelled
from ..encoder.pipe import cache_states
from ..errors import TemporalError
from ..pretrained.english import load_english
from ..pretrained.loading import load


def prepare_corpora(raw: Path, assets: Path, corpus: Path) -> dict[str, int]:
    nlp = load_english()
    nlp.select_pipes(disable=["ner", "lemmatizer"])
    steps = (
        (convert_temporal, raw),
        (convert_narratives, assets / "narratives"),
        (convert_propbank, raw),
    )
    counts: Counter[str] = Counter()
    for convert, folder in tqdm(steps, "Converting"):
        try:
            files, own_counts = convert(folder, nlp)
        except FileNotFoundError as error:
            message = f"{error.filename} is missing. Run `spacy project run fetch` first."
            raise TemporalError(message) from error
        counts.update(own_counts)
        for name, docs in files.items():
            write_docs(corpus / f"{name}.spacy", docs)
    return dict(sorted(counts.items()))


def prepare_whereabouts(
    model: Path, raw: Path, assets: Path, corpus: Path, cache: Path | None
) -> dict[str, int]:
    """Write each split, the invented passages, and under `paper/` the pairs of the paper's rule."""
    folder = assets / "whereabouts"
    passages = [*read_labelled(folder / "labels.jsonl", raw), *read_invented(folder / "invented")]
    nlp = cache_states(load(model), cache)
    files: dict[str, list[Doc]] = {
        name: [] for name in (*SPLITS, "invented", *(f"paper/{split}" for split in SPLITS))
    }
    counts: dict[str, int] = defaultdict(int)
    docs = nlp.pipe(passage.text for passage in passages)
    for passage, doc in zip(tqdm(passages, "Finding roles", mininterval=5), docs, strict=True):
        doc._.document_id = passage.document
        doc.tensor = doc.tensor[:0]
        by_paper = [pair for pair in passage.pairs if pair.rule == "paper"]
        for name, pairs in ((passage.split, passage.pairs), (f"paper/{passage.split}", by_paper)):
            if pairs:
                files[name].append(doc.copy())
                add_labels(files[name][-1], pairs)
                counts[f"Whereabouts pairs, {name}"] += len(pairs)
    for name, labelled in files.items():
        write_docs(corpus / f"whereabouts/{name}.spacy", labelled)
    return dict(sorted(counts.items()))
