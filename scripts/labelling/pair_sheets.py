"""Write sheets for `pair_labels.py`, of candidates in the passages that have no pair labelled yet.

Usage: python scripts/labelling/pair_sheets.py MODEL SPLIT N_PAIRS
"""

import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, Token

import spacy_temporal
from spacy_temporal.annotations.sentences import sentence_numbers
from spacy_temporal.corpora.examples import make_dated_doc
from spacy_temporal.corpora.passages import read_passages
from spacy_temporal.corpora.passages.labels import Passage
from spacy_temporal.corpora.whereabouts import read_label_lines
from spacy_temporal.encoder.pipe import cache_states
from spacy_temporal.spatial.candidates.mentions import mention_pairs
from spacy_temporal.spatial.candidates.pairs import Pair, read_sentences

FOLDER = Path("work/pair-labelling")
_SHEET_PAIRS = 150
_TRAINING_PAIRS = 6  # For each sentence. More of them would teach little that is new.


class Block(NamedTuple):
    passage: Passage
    words: list[Token]  # A sentence, with the one before it.
    n_earlier: int
    pairs: list[Pair]


def find_blocks(passage: Passage, doc: Doc, rng: random.Random) -> Iterator[Block]:
    sentences, numbers = read_sentences(doc), sentence_numbers(doc)
    by_sentence = defaultdict(list)
    for pair in mention_pairs(doc, sentences):
        by_sentence[numbers[pair.verb.i]].append(pair)
    for n, pairs in by_sentence.items():
        if passage.split == "train" and len(pairs) > _TRAINING_PAIRS:
            pairs = [pairs[at] for at in sorted(rng.sample(range(len(pairs)), _TRAINING_PAIRS))]
        earlier = sentences[n - 1].words if n else []
        yield Block(passage, [doc[i] for i in earlier + sentences[n].words], len(earlier), pairs)


def _show(block: Block, first: int) -> str:
    """Tag a head with a number only if its word occurs twice."""
    counts = Counter(word.lower_ for word in block.words)
    heads = sorted({head.i for pair in block.pairs for head in pair if counts[head.lower_] > 1})
    names = {word.i: word.text for word in block.words}
    names |= {i: f"{names[i]}/{n}" for n, i in enumerate(heads, 1) if i in names}
    words = [
        names[word.i] + " " * bool(word.whitespace_ or _ends_line(word)) for word in block.words
    ]
    passage, cut = block.passage, block.n_earlier
    lines = [
        f"# {passage.genre}" + (f" by {passage.author}" if passage.author else ""),
        f"({''.join(words[:cut]).strip()}) {''.join(words[cut:]).strip()}",
    ]
    for n, pair in enumerate(block.pairs, first):
        lines.append(f"{n} " + " | ".join(names.get(head.i, "WRITER") for head in pair))
    return "\n".join(lines)


def _ends_line(word: Token) -> bool:
    return word.doc[word.i + 1 : word.i + 2].text.isspace()


def _item(passage: Passage, pair: Pair) -> dict[str, Any]:
    heads = {role: [t.idx, t.idx + len(t), t.text] for role, t in pair._asdict().items()}
    return {"passage": passage.id, **heads}


def write_sheets(read: Iterable[tuple[Passage, Doc]], split: str, n_pairs: int) -> None:
    """Sample sentences. For training, those that name a place are likelier to come first."""
    rng = random.Random(0)
    blocks = [block for passage, doc in read for block in find_blocks(passage, doc, rng)]

    def turn(block: Block) -> float:
        is_named = any(pair.place.pos_ == "PROPN" for pair in block.pairs)
        return rng.random() * (0.6 if is_named and split == "train" else 1.0)

    blocks.sort(key=turn, reverse=True)
    (FOLDER / "sheets").mkdir(parents=True, exist_ok=True)
    for number in range(1, n_pairs // _SHEET_PAIRS + 1):
        shown: list[str] = []
        items: list[dict[str, Any]] = []
        while blocks and len(items) < _SHEET_PAIRS:
            block = blocks.pop()
            shown.append(_show(block, len(items) + 1))
            items += (_item(block.passage, pair) for pair in block.pairs)
        if items:
            path = FOLDER / f"sheets/{split}-{number:02}"
            path.with_suffix(".txt").write_text("\n".join(shown) + "\n", encoding="utf-8")
            path.with_suffix(".json").write_text(json.dumps(items), encoding="utf-8")


if __name__ == "__main__":
    model, split, n_pairs = sys.argv[1:]
    nlp = spacy_temporal.load(model, only=["people", "places", "frames"])
    cache_states(nlp, Path("work/states"))
    lines = read_label_lines(Path("assets/whereabouts/passages.jsonl"))
    done = {line["passage"] for line in lines}
    passages = read_passages(Path("work/raw"), Path("assets"), split)
    passages = [passage for passage in passages if passage.id not in done]
    docs = (make_dated_doc(nlp, passage) for passage in passages)
    write_sheets(zip(passages, nlp.pipe(docs), strict=True), split, int(n_pairs))
