"""Scores for whereabouts, on labelled pairs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ..annotations.storage import ANCHORS, GIVEN_PAIRS
from ..corpora.examples import make_example, read_examples
from ..corpora.whereabouts import LabelledPair, Passage, add_labels
from ..pretrained.loading import unneeded_pipes
from ..spatial.questions import INVALID
from ..spatial.scorer import weighted_f1
from ..spatial.task import WHEREABOUTS_GIVEN
from .running import named, run_heads

_RULES = {("paper", "wide"): "Whereabouts, ", ("paper",): "Whereabouts, the paper's pairs, "}

_RAW_GIVEN = [each for each in WHEREABOUTS_GIVEN if each != GIVEN_PAIRS.name]

_WHEREABOUTS = {
    "whereabouts_coarse_f": "coarse weighted F1",
    "whereabouts_fine_f": "fine weighted F1",
    "whereabouts_yes_p": "precision of yes",
    "whereabouts_yes_r": "recall of yes",
    "whereabouts_invalid_r": "share of invalid pairs left out",
    "whereabouts_ece": "calibration error",
}


def read_whereabouts(nlp: Language, path: Path) -> list[Example]:
    return read_examples(nlp, path, WHEREABOUTS_GIVEN, parsed=True)


def find_roles(nlp: Language, passages: list[Passage]) -> Iterator[tuple[Passage, Doc]]:
    """Parse each passage and predict its roles, which is all that a labelled pair starts from."""
    with nlp.select_pipes(disable=unneeded_pipes(nlp, ["semantic_roles"])):
        docs = nlp.pipe(passage.text for passage in passages)
        for passage, doc in zip(tqdm(passages, "Finding roles", mininterval=5), docs, strict=True):
            doc._.document_id = passage.document
            doc.tensor = doc.tensor[:0]
            yield passage, doc


def _valid_labels(pairs: Iterable[LabelledPair]) -> list[tuple[str, str]]:
    labels = (label for pair in pairs for label in zip(ANCHORS, pair.labels, strict=True))
    return [(anchor, label.partition(":")[0]) for anchor, label in labels if label != INVALID]


def whereabouts_figures(nlp: Language, passages: list[Passage], split: str) -> dict[str, Any]:
    """Score the labelled pairs, on the model's own parse and roles."""
    parsed = list(find_roles(nlp, [passage for passage in passages if passage.split == split]))
    figures: dict[str, Any] = {}
    for rules, prefix in _RULES.items():
        chosen = [(doc, [p for p in each.pairs if p.rule in rules]) for each, doc in parsed]
        docs = (add_labels(doc, pairs) for doc, pairs in chosen if pairs)
        examples = [make_example(doc, WHEREABOUTS_GIVEN, parsed=True) for doc in docs]
        figures |= named(run_heads(nlp, ["spatial_inference"], examples), _WHEREABOUTS, prefix)
        if "wide" in rules:
            labelled = (add_labels(doc, pairs) for doc, pairs in chosen if pairs)
            examples = [make_example(doc, _RAW_GIVEN, parsed=True) for doc in labelled]
            scores = run_heads(nlp, ["spatial_inference"], examples)
            figures |= named(scores, _WHEREABOUTS, "Whereabouts from raw text, ")
        seen = (p for each in passages if each.split == "train" for p in each.pairs)
        counts = Counter(_valid_labels(pair for pair in seen if pair.rule in rules))
        commonest = dict(key for key, _ in reversed(counts.most_common()))
        gold = _valid_labels(pair for _, pairs in chosen for pair in pairs)
        baseline = weighted_f1([(label, commonest.get(anchor, "unk")) for anchor, label in gold])
        figures[f"{prefix}majority baseline, coarse weighted F1"] = baseline
    return figures
