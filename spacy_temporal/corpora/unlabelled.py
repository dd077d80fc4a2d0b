"""Bare texts for distillation: the training documents of the corpora that other tasks test on."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from .texts import TEXT_READERS

_RUN_WORDS = 12


def _runs(text: str) -> set[int]:
    words = re.findall(r"[a-z]+", text.lower())
    return {hash(tuple(words[n : n + _RUN_WORDS])) for n in range(len(words) - _RUN_WORDS + 1)}


def read_unlabelled(raw: Path, nlp: Language) -> Iterator[Doc]:
    """Yield each text with its sentences. EWT is left out, as it comes with its roles.

    Two of the corpora draw on Wikinews, so a text that shares a run of words with any dev or
    test text is left out too.
    """
    texts = [text for name, read in TEXT_READERS.items() if name != "ewt" for text in read(raw)]
    held_out = set().union(*(_runs(each.text) for each in texts if each.split != "train"))
    kept = (t.text for t in texts if t.split == "train" and held_out.isdisjoint(_runs(t.text)))
    return nlp.pipe(kept, batch_size=8)
