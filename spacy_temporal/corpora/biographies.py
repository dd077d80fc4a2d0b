"""Our start relations on Strachey's biographies, which check the model outside news."""

import json
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.storage import Link, set_links
from ..errors import TemporalError
from .temporal import mark_span
from .texts import TEXT_READERS


def read_biographies(labels: Path, raw: Path, nlp: Language) -> Iterator[Doc]:
    """Join each passage's pairs to its text. All are from test chapters."""
    chapters = {each.name: each.text for each in TEXT_READERS["strachey"](raw)}
    for line in map(json.loads, labels.read_text(encoding="utf-8").splitlines()):
        text = chapters.get(line["document"], "")[slice(*line["passage"])]
        if any(text[a:b] != word for *events, _ in line["pairs"] for a, b, word in events):
            raise TemporalError(
                f"The labels for {line['document']} do not fit its text in {raw}. Run "
                "`spacy project run fetch` to get the pinned copy."
            )
        doc = nlp(text)
        links = [
            Link(mark_span(doc, tuple(source)), mark_span(doc, tuple(target)), label)
            for source, target, label in line["pairs"]
        ]
        set_links(doc, "start", links)
        yield doc
