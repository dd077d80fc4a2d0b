"""WikiWars (Mazur and Dale 2010): 22 histories of wars, with TIMEX2 values."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations.storage import TIMES
from ..formats.reading.tml import Mark
from .splits import split_wikiwars
from .temporal import mark_span

_FILES = "wikiwars/syntime/resources/wikiwars/*/keyinline/*.key.xml"
_TAG = re.compile(r"(</?TIMEX2[^>]*>)")


class History(NamedTuple):
    name: str
    text: str
    split: str
    date: str
    times: list[Mark]  # Each labelled with its value, which may be empty.


def _value(tag: str) -> str:
    match = re.search(r' val="([^"]*)"', tag)
    return match[1] if match else ""


def read_wikiwars(raw: Path) -> Iterator[History]:
    paths = {path.name.partition(".")[0]: path for path in sorted(raw.glob(_FILES))}
    for name, split in sorted(split_wikiwars(paths).items()):
        head, _, body = paths[name].read_text(encoding="utf-8").partition("<TEXT>")
        text, opened, times = "", [], []
        for part in _TAG.split(body.partition("</TEXT>")[0]):
            if part.startswith("<TIMEX2"):
                opened.append((len(text), _value(part)))
            elif part.startswith("</TIMEX2"):
                start, value = opened.pop()
                times.append((start, len(text), value))
            else:
                text += html.unescape(part)
        yield History(name, text, split, _value(head)[:10], sorted(times))


def convert_wikiwars(raw: Path, nlp: Language) -> tuple[dict[str, list[Doc]], Counter[str]]:
    """These Docs serve only to score values: TIMEX2's spans are longer than TIMEX3's, and nest."""
    files: dict[str, list[Doc]] = defaultdict(list)
    counts: Counter[str] = Counter()
    for history in read_wikiwars(raw):
        doc = nlp.make_doc(history.text)
        doc._.document_id, doc._.document_date = history.name, history.date
        spans = ((mark_span(doc, mark), mark[2]) for mark in history.times)
        doc.spans[TIMES] = [Span(doc, s.start, s.end, "TIMEX2", kb_id=value) for s, value in spans]
        files[f"wikiwars/{history.split}"].append(doc)
        counts[f"WikiWars documents, {history.split}"] += 1
    return files, counts
