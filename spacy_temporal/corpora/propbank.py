"""PropBank's roles for the English Web Treebank, joined to Universal Dependencies' words."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..annotations.storage import Frame, set_frames
from ..formats.reading.tml import Mark
from .conllu import ConlluText, Offsets, read_conllu
from .splits import SPLITS
from .temporal import mark_span

Sentence = list[list[str]]  # The columns of each word.

_TAG, _ROLESET, _FIRST_ROLES = 4, 7, 8
# These senses are auxiliaries, which take no roles. Copulas have senses of their own.
_AUXILIARIES = {"be.03", "do.01", "get.03", "have.01"}


def ewt_documents(raw: Path) -> Iterator[tuple[str, str]]:
    """Yield each document's name, such as `weblog/NAME.xml`, and its official split."""
    for split in SPLITS:
        listing = raw / f"propbank-ewt/docs/evaluation/ewt.{split}.txt"
        for line in listing.read_text(encoding="utf-8").split():
            yield line.replace("/00/", "/").removesuffix(".conllu"), split


def read_ewt_text(raw: Path, name: str) -> ConlluText:
    return read_conllu(raw / f"ud-ewt/not-to-release/sources/{name}.conllu")


def _read_skeleton(path: Path) -> list[Sentence]:
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    return [[line.split() for line in block.strip().splitlines()] for block in blocks]


def _role_marks(column: list[str], words: list[Offsets]) -> Iterator[Mark]:
    start, label = 0, ""
    for bracket, (word_start, word_end) in zip(column, words, strict=True):
        if bracket.startswith("("):
            start, label = word_start, bracket.strip("(*)").removesuffix("-DSP")
        if bracket.endswith(")") and label not in ("V", "C-V"):
            yield start, word_end, label


def _verbal_frames(doc: Doc, sentence: Sentence, words: list[Offsets]) -> Iterator[Frame]:
    predicates = [index for index, row in enumerate(sentence) if row[_ROLESET] != "-"]
    for column, index in enumerate(predicates, start=_FIRST_ROLES):
        if sentence[index][_TAG].startswith("VB") and sentence[index][_ROLESET] not in _AUXILIARIES:
            verb = mark_span(doc, (*words[index], "V"))[:1]
            marks = _role_marks([row[column] for row in sentence], words)
            # Where spaCy's tokens are coarser than the treebank's, spans can come to overlap.
            roles = filter_spans(mark_span(doc, mark) for mark in marks)
            yield Frame(verb, [role for role in roles if not role.start <= verb.start < role.end])


def _make_doc(
    nlp: Language, source: ConlluText, kept: list[int]
) -> tuple[Doc, list[list[Offsets]]]:
    """Tokenise the kept sentences with spaCy, and return where their treebank words now lie."""
    text, sentences = "", []
    for index in kept:
        words = source.sentences[index]
        if text:
            text += source.text[source.sentences[index - 1][-1][1] : words[0][0]]
        shift = len(text) - words[0][0]
        text += source.text[words[0][0] : words[-1][1]]
        sentences.append([(start + shift, end + shift) for start, end in words])
    doc = nlp.make_doc(text)
    starts = {words[0][0] for words in sentences}
    doc = Doc(
        doc.vocab,
        words=[token.text for token in doc],
        spaces=[bool(token.whitespace_) for token in doc],
        sent_starts=[token.idx in starts for token in doc],
    )
    return doc, sentences


def convert_propbank(raw: Path, nlp: Language) -> tuple[dict[str, list[Doc]], Counter[str]]:
    """Keep verbal predicates. Drop, and count, sentences whose two sources do not line up."""
    files: dict[str, list[Doc]] = defaultdict(list)
    counts: Counter[str] = Counter()
    for name, split in ewt_documents(raw):
        path = raw / f"propbank-ewt/data/google/ewt/{name.replace('/', '/00/')}.gold_skel"
        if not path.exists():
            counts["EWT documents without PropBank roles"] += 1
            continue
        skeleton, source = _read_skeleton(path), read_ewt_text(raw, name)
        kept = []
        if len(skeleton) == len(source.sentences):  # Else positions cannot be trusted.
            kept = [n for n, rows in enumerate(skeleton) if len(rows) == len(source.sentences[n])]
        counts["EWT sentences, joined"] += len(kept)
        counts["EWT sentences, dropped"] += len(skeleton) - len(kept)
        if not kept:
            continue
        doc, sentences = _make_doc(nlp, source, kept)
        frames = {
            frame.predicate.start: frame
            for index, words in zip(kept, sentences, strict=True)
            for frame in _verbal_frames(doc, skeleton[index], words)
        }
        set_frames(doc, frames.values())
        doc._.document_id = name
        counts[f"EWT verbal predicates, {split}"] += len(frames)
        files[f"roles/{split}"].append(doc)
    return files, counts
