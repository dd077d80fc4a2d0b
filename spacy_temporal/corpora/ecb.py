"""ECB+ (Cybulska and Vossen 2014): news articles whose events are joined across documents."""

import csv
import re
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from ..errors import TemporalError

Offsets = tuple[int, int]

_DEV = {2, 5, 12, 18, 21, 23, 34, 35}
_FIRST_TEST = 36
_CLOSING = re.compile(r"[-.,;:?!)%\u201d]|['\u2019]s|n't")
_OPENING = ("(", "$", "-", "\u201c")
_QUOTES = {"``": "\u201c", "''": "\u201d"}


class Article(NamedTuple):
    id: str
    topic: int
    story: str  # Each topic has two stories that are alike, such as two earthquakes in Indonesia.
    text: str
    sentences: list[Offsets]  # Those whose labels were checked, which alone are scored.
    events: dict[Offsets, str]  # Each mention in those, with its happening.

    def sentence(self, start: int) -> Offsets | None:
        return next((each for each in self.sentences if each[0] <= start < each[1]), None)

    def as_result(self) -> dict[str, Any]:
        """Return a result that has the labelled events, and no dates, people or places."""

        def span(start: int, end: int) -> dict[str, Any]:
            return {"start": start, "end": end, "text": self.text[start:end]}

        unknown = dict.fromkeys(("earliest", "latest", "basis"))
        events = [
            {
                "id": f"e{n}",
                **span(*mention),
                "sentence": span(*self.sentence(mention[0]) or mention),
            }
            | {"status": "happened", "when": unknown, "until": unknown}
            for n, mention in enumerate(self.events, start=1)
        ]
        empty = dict.fromkeys(("frames", "whereabouts", "itineraries", "timeline"), ())
        return {"id": self.id, "text": self.text, "events": events, **empty}


def _split(topic: int) -> str:
    return "test" if topic >= _FIRST_TEST else "dev" if topic in _DEV else "train"


def _text(root: Any) -> tuple[str, dict[str, Offsets], dict[str, Offsets]]:
    """Return the text, and the offsets of its tokens and sentences. Its address is left out."""
    text, tokens, sentences = "", {}, {}
    for number, group in groupby(root.iter("token"), lambda token: token.get("sentence")):
        own = [(token.get("t_id"), (token.text or "").strip()) for token in group]
        if number == "0" and own[0][1].lower().startswith(("http", "www")):
            continue
        start = len(text)
        for name, word in own:
            word = _QUOTES.get(word, word)
            is_joined = len(text) == start or text.endswith(_OPENING) or _CLOSING.fullmatch(word)
            text += "" if is_joined else " "
            tokens[name] = len(text), len(text) + len(word)
            text += word
        sentences[number] = start, len(text)
        text += "\n\n"
    return text.rstrip(), tokens, sentences


def _article(path: Path, checked: set[str]) -> Article:
    root = etree.parse(path, etree.XMLParser(resolve_entities=False)).getroot()
    text, tokens, sentences = _text(root)
    happenings = {
        source.get("m_id"): link.get("note") or f"{path.stem} link {link.get('r_id')}"
        for link in root.iter("INTRA_DOC_COREF", "CROSS_DOC_COREF")
        for source in link.iter("source")
    }
    topic, kept = path.parent.name, [own for n, own in sentences.items() if n in checked]
    story = topic + path.stem.partition("_")[2].lstrip("0123456789")
    article = Article(path.stem, int(topic), story, text, kept, {})
    for mark in root.iterfind("Markables/*"):
        words = sorted(tokens[t.get("t_id")] for t in mark if t.get("t_id") in tokens)
        if "ACTION" in mark.tag and words and article.sentence(words[0][0]):
            own = happenings.get(mark.get("m_id"), f"{path.stem} {mark.get('m_id')}")
            article.events[words[0][0], words[-1][1]] = own
    return article._replace(events=dict(sorted(article.events.items())))


def read_articles(raw: Path, split: str) -> list[Article]:
    folder = raw / "ecb/ECB+_LREC2014"
    if not (index := folder / "ECBplus_coreference_sentences.csv").is_file():
        raise TemporalError(f"{index} is missing. Run `spacy-temporal fetch` first.")
    checked = defaultdict(set)
    for topic, name, number in list(csv.reader(index.read_text("utf-8").splitlines()))[1:]:
        checked[f"{topic}_{name}"].add(number)
    paths = sorted(folder.glob("ECB+/*/*.xml"), key=Path.as_posix)
    return [_article(p, checked[p.stem]) for p in paths if _split(int(p.parent.name)) == split]
