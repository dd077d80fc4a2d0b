"""Docs to and from `.spacy` files."""

from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import TemporalError


def write_docs(path: Path, docs: Iterable[Doc]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(docs=docs, store_user_data=True).to_disk(path)


def read_docs(path: Path, vocab: Vocab) -> list[Doc]:
    """Read one file, or every `.spacy` file in a folder."""
    files = sorted(path.glob("*.spacy")) if path.is_dir() else [path]
    if not files or not files[0].is_file():
        raise TemporalError(
            f"There is no corpus at {path}. Run `spacy project run convert`, or name a "
            ".spacy file of your own."
        )
    bins = (DocBin(store_user_data=True).from_disk(file) for file in files)
    return [doc for docbin in bins for doc in docbin.get_docs(vocab)]
