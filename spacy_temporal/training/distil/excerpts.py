"""Have the teacher analyse bare excerpts, so that every head of the student has its inputs."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ...corpora.docbins import write_docs
from ...corpora.examples import make_dated_doc
from ...corpora.unlabelled import Excerpt, read_excerpts
from ...encoder.pipe import cache_states
from ...pretrained.loading import load, pipes_of


def _analysed(nlp: Language, excerpts: Iterable[Excerpt]) -> Iterator[Doc]:
    # No head reads what the last two write.
    last = pipes_of(nlp, ["stays", "entries"])
    for doc in nlp.pipe((make_dated_doc(nlp, each) for each in excerpts), disable=last):
        doc.tensor = doc.tensor[:0]
        yield doc.copy()  # The states go with the original.


def teach_excerpts(
    model: str, raw: Path, assets: Path, corpus: Path, cache: Path | None, book_words: int
) -> dict[str, int]:
    excerpts = read_excerpts(raw, assets, book_words)
    docs = _analysed(cache_states(load(model), cache), excerpts)
    shown = tqdm(docs, "Asking the teacher", len(excerpts), mininterval=5)
    write_docs(corpus / "unlabelled/excerpts/train.spacy", shown)
    return {"Excerpts": len(excerpts), "Their words": sum(len(e.text.split()) for e in excerpts)}
