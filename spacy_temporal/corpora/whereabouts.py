"""Our whereabouts labels: stand-off ones on public texts, and invented passages."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..annotations.storage import ANCHORS, GIVEN_PAIRS, Answer, Whereabout, set_whereabouts
from ..errors import TemporalError
from ..spatial.questions import INVALID
from .conllu import Offsets
from .passages import read_passages
from .tdg import read_tdg
from .temporal import mark_span
from .texts import TEXT_READERS

HEADS = ("entity", "place", "verb")


class LabelledPair(NamedTuple):
    heads: list[Offsets]
    labels: list[str]
    rule: str = "invented"


class Passage(NamedTuple):
    document: str
    text: str
    split: str
    pairs: list[LabelledPair]
    date: str | None = None
    author: str | None = None


def read_label_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def read_labelled(path: Path, raw: Path) -> Iterator[Passage]:
    """Join each label to its sentence. The split is that of the sentence's document."""
    by_sentence = defaultdict(list)
    for line in read_label_lines(path):
        by_sentence[line["corpus"], line["document"], *line["sentence"]].append(line)
    texts = {
        (corpus, text.name): text
        for corpus in {key[0] for key in by_sentence}
        for text in TEXT_READERS[corpus](raw)
    }
    for (corpus, name, start, end), lines in by_sentence.items():
        source = texts.get((corpus, name))
        heads = [line[head] for line in lines for head in HEADS]
        if source is None or any(source.text[a:b] != word for a, b, word in heads):
            raise TemporalError(
                f"The labels for {corpus}/{name} do not fit its text in {raw}. Run "
                "`spacy project run fetch` to get the pinned copy."
            )
        pairs = [
            LabelledPair(
                [(line[head][0] - start, line[head][1] - start) for head in HEADS],
                [line[anchor] for anchor in ANCHORS],
                line["rule"],
            )
            for line in lines
        ]
        yield Passage(f"{corpus}/{name}", source.text[start:end], source.split, pairs)


def read_in_passages(raw: Path, assets: Path) -> Iterator[Passage]:
    """Join the pairs that were labelled inside the passages to their whole texts."""
    by_passage = defaultdict(list)
    for line in read_label_lines(assets / "whereabouts/passages.jsonl"):
        by_passage[line["passage"]].append(line)
    for passage in read_passages(raw, assets):
        lines, text = by_passage.get(passage.id, []), passage.text
        heads = (line[head] for line in lines for head in HEADS)
        if any(text[a:b] != word for a, b, word in heads):
            raise TemporalError(
                f"The whereabouts labels for passage {passage.id} do not fit its text. Take "
                "assets/whereabouts and assets/passages from one version of the project."
            )
        pairs = [
            LabelledPair(
                [tuple(line[head][:2]) for head in HEADS],
                [line[anchor] for anchor in ANCHORS],
                "mentions",
            )
            for line in lines
        ]
        if pairs:
            name = f"passages/{passage.id}"
            yield Passage(name, text, passage.split, pairs, passage.date, passage.author)


def read_bare(raw: Path, assets: Path) -> Iterator[Passage]:
    """Yield whole training texts that have no labelled pairs, for a teacher to answer."""
    labelled = {line["passage"] for line in read_label_lines(assets / "whereabouts/passages.jsonl")}
    for each in read_passages(raw, assets, "train"):
        if each.id not in labelled:
            yield Passage(f"passages/{each.id}", each.text, "bare", [], each.date, each.author)
    for article in read_tdg(raw):
        if article.split == "train":
            yield Passage(f"tdg/{article.name}", article.text, "bare", [], article.date)


def read_invented(folder: Path) -> Iterator[Passage]:
    """Read lines of `TEXT | ENTITY PLACE VERB LABELS | ...`, each head a word that occurs once."""
    for path in sorted(folder.glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
            text, *items = line.split(" | ")
            pairs = []
            for fields in map(str.split, items):
                found = [list(re.finditer(rf"\b{re.escape(word)}\b", text)) for word in fields[:3]]
                labels = [INVALID] * 3 if fields[3:] == [INVALID] else fields[3:]
                if len(labels) != 3 or any(len(matches) != 1 for matches in found):
                    raise TemporalError(
                        f"{path}:{number}: give three words that each occur once in the text, "
                        f"then three labels or '{INVALID}', not {fields}."
                    )
                pairs.append(LabelledPair([matches[0].span() for matches in found], labels))
            yield Passage(f"invented/{path.stem}:{number}", text, "invented", pairs)


def add_labels(doc: Doc, pairs: list[LabelledPair]) -> Doc:
    """Return a copy with the gold answers, and the bare pairs to ask a classifier about."""
    doc, whereabouts = doc.copy(), []
    for pair in pairs:
        entity, place, verb = (mark_span(doc, (*offsets, "")) for offsets in pair.heads)
        answers = tuple(map(Answer.from_fine_label, pair.labels))
        whereabouts.append(Whereabout(entity, place, verb, answers))
    set_whereabouts(doc, whereabouts)
    GIVEN_PAIRS.write(doc, (whereabout[:3] for whereabout in whereabouts))
    return doc
