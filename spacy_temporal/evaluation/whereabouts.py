"""Scores for whereabouts, on labelled pairs."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ..annotations.storage import ANCHORS, GIVEN_PAIRS
from ..annotations.tasks import TASKS, with_prerequisites
from ..corpora.examples import make_dated_doc, make_example, read_examples
from ..corpora.whereabouts import LabelledPair, Passage, add_labels, read_in_passages, read_labelled
from ..pretrained.loading import unneeded_pipes
from ..spatial.questions import INVALID
from ..spatial.scorer import weighted_f1
from ..spatial.task import WHEREABOUTS_GIVEN
from .running import named, run_heads

_SETS = {
    ("paper", "wide"): "Whereabouts",
    ("paper",): "Whereabouts, the paper's pairs",
    ("mentions",): "Whereabouts in passages",
}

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


def read_upstream(nlp: Language, passages: list[Passage]) -> Iterator[tuple[Passage, Doc]]:
    """Predict each passage's parse, roles, people and places, which a labelled pair starts from."""
    needed = with_prerequisites(TASKS["spatial_inference"].uses)
    with nlp.select_pipes(disable=unneeded_pipes(nlp, needed)):
        docs = nlp.pipe(make_dated_doc(nlp, passage) for passage in passages)
        for passage, doc in zip(tqdm(passages, "Reading texts", mininterval=5), docs, strict=True):
            doc._.document_id = passage.document
            doc.tensor = doc.tensor[:0]
            yield passage, doc


def _valid_labels(pairs: Iterable[LabelledPair]) -> list[tuple[str, str]]:
    labels = (label for pair in pairs for label in zip(ANCHORS, pair.labels, strict=True))
    return [(anchor, label.partition(":")[0]) for anchor, label in labels if label != INVALID]


def _scores(
    nlp: Language, chosen: list[tuple[Doc, list[LabelledPair]]], given: Collection[str], prefix: str
) -> dict[str, float]:
    docs = (add_labels(doc, pairs) for doc, pairs in chosen if pairs)
    examples = [make_example(doc, given, parsed=True) for doc in docs]
    scores = run_heads(nlp, ["spatial_inference"], examples) if examples else {}
    return named(scores, _WHEREABOUTS, prefix)


def _baseline(seen: Iterable[LabelledPair], asked: Iterable[LabelledPair]) -> float | None:
    """Score each anchor's commonest label."""
    commonest = dict(key for key, _ in reversed(Counter(_valid_labels(seen)).most_common()))
    return weighted_f1([(label, commonest.get(at, "unk")) for at, label in _valid_labels(asked)])


def whereabouts_figures(nlp: Language, raw: Path, assets: Path, split: str) -> dict[str, Any]:
    """Score the labelled pairs, on the model's own parse, roles, people and places."""
    sentences = read_labelled(assets / "whereabouts/labels.jsonl", raw)
    passages = [*sentences, *read_in_passages(raw, assets)]
    parsed = list(read_upstream(nlp, [passage for passage in passages if passage.split == split]))
    figures: dict[str, Any] = {}
    for rules, name in _SETS.items():
        chosen = [(doc, [p for p in each.pairs if p.rule in rules]) for each, doc in parsed]
        figures |= _scores(nlp, chosen, WHEREABOUTS_GIVEN, f"{name}, ")
        if rules != ("paper",):
            figures |= _scores(nlp, chosen, _RAW_GIVEN, f"{name} from raw text, ")
        seen = (p for each in passages if each.split == "train" for p in each.pairs)
        figures[f"{name}, majority baseline, coarse weighted F1"] = _baseline(
            (pair for pair in seen if pair.rule in rules), (p for _, own in chosen for p in own)
        )
    return figures
