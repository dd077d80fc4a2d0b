"""The workflow's convert steps."""

from collections import Counter
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..corpora.dates import convert_dates
from ..corpora.docbins import read_docs, write_docs
from ..corpora.narratives import convert_narratives
from ..corpora.own import read_own
from ..corpora.passages import read_passages
from ..corpora.places import convert_places
from ..corpora.propbank import convert_propbank
from ..corpora.ranks import convert_ranks
from ..corpora.splits import SPLITS, split_own
from ..corpora.tdg import convert_tdg
from ..corpora.temporal import convert_temporal
from ..corpora.unlabelled import read_unlabelled
from ..corpora.whereabouts import (
    add_labels,
    read_bare,
    read_in_passages,
    read_invented,
    read_labelled,
)
from ..corpora.wikiwars import convert_wikiwars
from ..encoder.pipe import cache_states
from ..errors import TemporalError
from ..evaluation.whereabouts import read_upstream
from ..formats.reading.files import list_files
from ..pretrained.english import load_english
from ..pretrained.loading import load


def _convert_dates(
    raw: Path, nlp: Language, assets: Path, corpus: Path
) -> tuple[dict[str, list[Doc]], Counter[str]]:
    """TempEval-3 must have been converted already."""
    paths = {"train": "temporal/train.spacy", "dev": "temporal/dev"}
    news = {split: read_docs(corpus / path, nlp.vocab) for split, path in paths.items()}
    return convert_dates(raw, read_passages(raw, assets), news, nlp)


def prepare_corpora(raw: Path, assets: Path, corpus: Path) -> dict[str, int]:
    nlp = load_english()
    nlp.select_pipes(disable=["ner"])
    steps = (
        (convert_temporal, raw),
        (convert_narratives, assets / "narratives"),
        (partial(convert_ranks, assets=assets), raw),
        (convert_propbank, raw),
        (convert_tdg, raw),
        (convert_wikiwars, raw),
        (partial(_convert_dates, assets=assets, corpus=corpus), raw),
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


def prepare_unlabelled(raw: Path, corpus: Path) -> dict[str, int]:
    nlp = load_english()
    nlp.select_pipes(enable=["paragraph_breaks", "tok2vec", "parser"])
    docs = list(tqdm(read_unlabelled(raw, nlp), "Finding sentences", mininterval=5))
    if not docs:
        raise TemporalError(f"{raw} has no texts. Run `spacy project run fetch` first.")
    write_docs(corpus / "unlabelled/train.spacy", docs)
    return {"Unlabelled documents": len(docs), "Unlabelled tokens": sum(map(len, docs))}


def prepare_whereabouts(
    model: str | Path, raw: Path, assets: Path, corpus: Path, cache: Path | None
) -> dict[str, int]:
    """Write a DocBin for each split of the sentences and passages, the invented and bare texts."""
    folder, nlp = assets / "whereabouts", cache_states(load(model), cache)
    sources = {
        "": [
            *read_labelled(folder / "labels.jsonl", raw),
            *read_invented(folder / "invented"),
            *read_bare(raw, assets),
        ],
        "passages-": list(read_in_passages(raw, assets)),
    }
    names = ["invented", "bare", *(prefix + split for prefix in sources for split in SPLITS)]
    files: dict[str, list[Doc]] = {name: [] for name in names}
    counts: Counter[str] = Counter()
    for prefix, passages in sources.items():
        for passage, doc in read_upstream(nlp, passages):
            files[prefix + passage.split].append(add_labels(doc, passage.pairs))
            counts[f"Whereabouts pairs, {prefix}{passage.split}"] += len(passage.pairs)
    for name, labelled in files.items():
        write_docs(corpus / f"whereabouts/{name}.spacy", labelled)
    return dict(sorted((+counts).items()))


def prepare_own(paths: list[str], corpus: Path) -> dict[str, int]:
    files = [Path(name) for name in list_files(paths)[0]]
    nlp = load_english()
    nlp.select_pipes(disable=["ner"])
    labelled = (
        file for file in files if file.suffix.lower() in (".tml", ".xml", ".jsonl", ".ndjson")
    )
    docs = [doc for file in labelled for doc in read_own(nlp, file)]
    splits = split_own(doc.text for doc in docs)
    if len(splits) < len(SPLITS):
        raise TemporalError(
            f"There are {len(splits)} different documents, and train, dev and test need one each. "
            "Name more .tml or .jsonl files."
        )
    for split in SPLITS:
        write_docs(corpus / f"{split}.spacy", (doc for doc in docs if splits[doc.text] == split))
    return {f"Documents, {s}": sum(splits[doc.text] == s for doc in docs) for s in SPLITS}


def prepare_places(raw: Path, assets: Path, corpus: Path) -> dict[str, int]:
    counts = {}
    for name, docs in convert_places(raw, assets, load_english()):
        write_docs(corpus / f"places/{name}.spacy", docs)
        counts[f"Tokens with places labelled, {name}"] = sum(map(len, docs))
    return counts
