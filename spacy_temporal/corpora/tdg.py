"""Temporal dependency graphs (Yao et al. 2020): each Wikinews event's reference time."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..annotations.storage import EVENTS, TIMES, TimeLink, set_time_links
from .conllu import Offsets
from .splits import SPLITS
from .temporal import mark_span

_PLAIN = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": '"', "''": '"', "`": "'"},
}
_NO_SPACE_BEFORE = re.compile(r"[,.;:!?%]|-R.B-|''?|n't|'(s|d|m|re|ve|ll)")
_NO_SPACE_AFTER = re.compile(r"-L.B-|``?|\$")
_RELATIONS = {
    "included": "IS_INCLUDED",
    "overlap": "IS_INCLUDED",
    "before": "BEFORE",
    "after": "AFTER",
}


class Article(NamedTuple):
    name: str
    text: str
    split: str
    date: str | None
    words: list[list[Offsets]]  # By sentence. The dateline, sentence 0, is left out of the text.
    edges: list[list[str]]

    def offsets(self, node: str) -> Offsets | None:
        sentence, first, last = map(int, node.split("_"))
        if sentence <= 0:
            return None
        return self.words[sentence][first][0], self.words[sentence][last][1]


def _read_date(line: str) -> str | None:
    try:
        return datetime.strptime(line.strip(), "%B %d , %Y").date().isoformat()
    except ValueError:
        return None


def read_tdg(raw: Path) -> Iterator[Article]:
    for split in SPLITS:
        content = (raw / f"tdg/tdg_data/{split}.txt").read_text(encoding="utf-8")
        for block in content.split("filename:")[1:]:
            sentences, _, edges = block.partition("\nEDGE_LIST")
            header, dateline, *lines = sentences.split("\n")
            text, gap = "", ""
            words: list[list[Offsets]] = [[]]
            for line in lines:
                words.append([])
                for word in line.split(" "):
                    text += "" if _NO_SPACE_BEFORE.fullmatch(word) else gap
                    start, text = len(text), text + _PLAIN.get(word, word)
                    words[-1].append((start, len(text)))
                    gap = "" if _NO_SPACE_AFTER.fullmatch(word) else " "
                gap = "\n"
            rows = [line.split("\t") for line in edges.strip().splitlines()]
            yield Article(header.split('"')[1], text, split, _read_date(dateline), words, rows)


def convert_tdg(raw: Path, nlp: Language) -> tuple[dict[str, list[Doc]], Counter[str]]:
    """Keep each event's first edge, which leads to a time. The later one leads to an event."""
    files: dict[str, list[Doc]] = defaultdict(list)
    counts: Counter[str] = Counter()
    for doc, article in nlp.pipe(((each.text, each) for each in read_tdg(raw)), as_tuples=True):
        doc._.document_id, doc._.document_date = article.name, article.date
        nodes = {node for edge in article.edges for node in (edge[0], edge[2])}
        spans = {n: mark_span(doc, (*at, "")) for n in nodes if (at := article.offsets(n))}
        times = {child for child, kind, _, _ in article.edges if kind == "Timex"}
        links: dict[str, TimeLink] = {}
        for child, kind, parent, relation in article.edges:
            is_link = kind == "Event" and parent in times and relation in _RELATIONS
            if is_link and child in spans and child not in links:
                links[child] = TimeLink(spans[child], spans.get(parent), _RELATIONS[relation])
        doc.spans[TIMES] = filter_spans(spans[time] for time in times if time in spans)
        doc.spans[EVENTS] = filter_spans(link.event for link in links.values())
        set_time_links(doc, links.values())
        files[f"time_links/{article.split}"].append(doc)
        counts[f"tdg links, {article.split}"] += len(links)
    return files, counts
