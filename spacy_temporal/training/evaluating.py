"""Score a model on every benchmark."""

from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from tqdm import tqdm

from ..annotations.storage import (
    ANCHORS,
    EVENTS,
    GIVEN_PAIRS,
    PREDICATES,
    ROLES,
    SCHEMES,
    TIMES,
    VAGUE,
    get_links,
)
from ..corpora.biographies import read_biographies
from ..corpora.docbins import read_docs
from ..corpora.gum import read_coreference
from ..corpora.whereabouts import LabelledPair, Passage, add_labels, read_labelled
from ..encoder.pipe import cache_states
from ..heads.calibration import calibration_error
from ..heads.pipe import align
from ..heads.scoring import score_spans
from ..pretrained.loading import OUR_FACTORIES, load, pipes_of, unneeded_pipes
from ..spatial.questions import INVALID
from ..spatial.scorer import weighted_f1
from ..temprel.scorer import answer_gold_pairs, score_relations
from ..timex.scorer import score_times
from .examples import make_example
from .preparing import find_roles
from .timeline_scores import score_order, score_pronouns

WHEREABOUTS_GIVEN = (PREDICATES, ROLES.name, GIVEN_PAIRS.name)

_TEMPORAL = ("event_detector", "timex", "temprel")
_RULES = {("paper", "wide"): "Whereabouts, ", ("paper",): "Whereabouts, the paper's pairs, "}
_SCORE_FLOORS = (0.5, 0.7, 0.9)
# What to print of each benchmark's scores, and under which name.
_RAW_PLATINUM = {
    "events_f": "Events, exact span F1",
    "events_labelled_f": "Events, exact span and class F1",
    "times_f": "Time expressions, exact span F1",
    "times_overlap_f": "Time expressions, overlapping span F1",
    "times_value_f": "Time expressions, overlapping span and value F1",
    "start_f": "MATRES from raw text, relation F1",
}
_TIMES = {
    "times_overlap_f": "overlapping span F1",
    "times_value_f": "overlapping span and value F1",
}
_TIME_LINKS = {
    "time_links_accuracy": "reference time accuracy",
    "time_links_labelled_accuracy": "reference time and relation accuracy",
    "time_links_nearest_baseline": "baseline: the nearest time",
    "time_links_date_baseline": "baseline: always the document date",
}
_PRONOUNS = {"pronouns_p": "precision", "pronouns_r": "recall"}
_RELATIONS = {"f": "relation F1", "accuracy": "accuracy"}
_ROLES = {"roles_f": "span F1", "roles_loc_f": "ARGM-LOC F1", "roles_tmp_f": "ARGM-TMP F1"}
_WHEREABOUTS = {
    "whereabouts_coarse_f": "coarse weighted F1",
    "whereabouts_fine_f": "fine weighted F1",
    "whereabouts_yes_p": "precision of yes",
    "whereabouts_yes_r": "recall of yes",
    "whereabouts_invalid_r": "share of invalid pairs left out",
    "whereabouts_ece": "calibration error",
}


def read_examples(
    nlp: Language, path: Path, given: Collection[str] = (), parsed: bool = False
) -> list[Example]:
    return [make_example(doc, given, parsed) for doc in read_docs(path, nlp.vocab)]


def read_whereabouts(nlp: Language, path: Path) -> list[Example]:
    return read_examples(nlp, path, WHEREABOUTS_GIVEN, parsed=True)


def read_time_links(nlp: Language, path: Path) -> list[Example]:
    return read_examples(nlp, path, [EVENTS, TIMES], parsed=True)


def _run(nlp: Language, factories: Collection[str], examples: list[Example]) -> dict[str, Any]:
    """Annotate the examples with these heads alone, and score them. No such head, no scores."""
    heads = pipes_of(nlp, factories)
    if not heads:
        return {}
    encoders = pipes_of(nlp, ("temporal_encoder", "transformer"))
    with nlp.select_pipes(enable=[*encoders, *heads]):
        docs = nlp.pipe(example.predicted for example in examples)
        for example, doc in zip(tqdm(examples, ", ".join(heads), mininterval=5), docs, strict=True):
            example.predicted = doc
    pipes: list[Any] = [nlp.get_pipe(name) for name in heads]
    return {key: value for pipe in pipes for key, value in pipe.score(examples).items()}


def _named(scores: dict[str, Any], names: dict[str, str], prefix: str = "") -> dict[str, float]:
    return {prefix + name: scores[k] for k, name in names.items() if scores.get(k) is not None}


def _relation_figures(nlp: Language, path: Path, scheme: str, prefix: str) -> dict[str, Any]:
    examples = read_examples(nlp, path, [EVENTS])
    names = {f"{scheme}_{key}": name for key, name in _RELATIONS.items()}
    figures: dict[str, Any] = _named(_run(nlp, ["temprel"], examples), names, prefix)
    answers = [answer for example in examples for answer in answer_gold_pairs(example, scheme)]
    scored = [(score, gold == found, found) for gold, found, score in answers if score is not None]
    if figures and scored:
        scores, is_right, _ = zip(*scored, strict=True)
        figures[f"{prefix}calibration error"] = calibration_error(scores, is_right)
        for floor in _SCORE_FLOORS:
            if kept := [ok for score, ok, found in scored if score >= floor and found != VAGUE]:
                figures[f"{prefix}score >= {floor}, precision"] = sum(kept) / len(kept)
                figures[f"{prefix}score >= {floor}, coverage"] = len(kept) / len(answers)
    return figures


def _valid_labels(pairs: Iterable[LabelledPair]) -> list[tuple[str, str]]:
    labels = (label for pair in pairs for label in zip(ANCHORS, pair.labels, strict=True))
    return [(anchor, label.partition(":")[0]) for anchor, label in labels if label != INVALID]


def _whereabouts_figures(nlp: Language, passages: list[Passage], split: str) -> dict[str, Any]:
    """Score the labelled pairs, on the model's own parse and roles."""
    parsed = list(find_roles(nlp, [passage for passage in passages if passage.split == split]))
    figures: dict[str, Any] = {}
    for rules, prefix in _RULES.items():
        chosen = [(doc, [p for p in each.pairs if p.rule in rules]) for each, doc in parsed]
        docs = (add_labels(doc, pairs) for doc, pairs in chosen if pairs)
        examples = [make_example(doc, WHEREABOUTS_GIVEN, parsed=True) for doc in docs]
        figures |= _named(_run(nlp, ["spatial_inference"], examples), _WHEREABOUTS, prefix)
        seen = (p for each in passages if each.split == "train" for p in each.pairs)
        counts = Counter(_valid_labels(pair for pair in seen if pair.rule in rules))
        commonest = dict(key for key, _ in reversed(counts.most_common()))
        gold = _valid_labels(pair for _, pairs in chosen for pair in pairs)
        baseline = weighted_f1([(label, commonest.get(anchor, "unk")) for anchor, label in gold])
        figures[f"{prefix}majority baseline, coarse weighted F1"] = baseline
    return figures


def _reread(
    nlp: Language, path: Path, given: Collection[str], needed: Collection[str]
) -> list[Example]:
    """Run the user's own path on each Doc's text: the base pipeline, and the `needed` factories."""
    examples = read_examples(nlp, path, given)
    with nlp.select_pipes(disable=unneeded_pipes(nlp, needed)):
        for example in tqdm(examples, path.stem, mininterval=5):
            doc = nlp.make_doc(example.reference.text)
            doc._.document_date = example.predicted._.document_date
            for key in given:
                spans = (align(span, doc) for span in example.predicted.spans[key])
                doc.spans[key] = [span for span in spans if span]
            example.predicted = nlp(doc)
    return examples


def _temporal_figures(nlp: Language, corpus: Path, split: str) -> dict[str, Any]:
    matres, tbdense = (corpus / f"temporal/{split}/{name}.spacy" for name in ("matres", "tbdense"))
    examples = _reread(nlp, matres, [], _TEMPORAL)
    scores = score_spans(examples, key=EVENTS) | score_times(examples)
    figures: dict[str, Any] = _named(
        scores | score_relations(examples, scheme="start"), _RAW_PLATINUM
    )
    figures |= _relation_figures(nlp, matres, "start", "MATRES with gold events, ")
    return figures | _relation_figures(nlp, tbdense, "interval", "TB-Dense with gold events, ")


def _biography_figures(nlp: Language, raw: Path, labels: Path) -> dict[str, Any]:
    with nlp.select_pipes(disable=pipes_of(nlp, OUR_FACTORIES)):
        examples = [make_example(doc, [EVENTS]) for doc in read_biographies(labels, raw, nlp)]
    names = {f"start_{key}": name for key, name in _RELATIONS.items()}
    figures = _named(_run(nlp, ["temprel"], examples), names, "Biographies, events given, ")
    gold = [link.label for each in examples for link in get_links(each.reference, "start")]
    baseline = 2 * gold.count("BEFORE") / (2 * len(gold) - gold.count(VAGUE))
    return figures | {"Biographies, baseline: the text's order, relation F1": baseline}


def _role_figures(nlp: Language, corpus: Path, split: str) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for given, source in (([PREDICATES], "given"), ([], "predicted")):
        examples = read_examples(nlp, corpus / f"roles/{split}.spacy", given)
        scores = _run(nlp, ["semantic_roles"], examples)
        figures |= _named(scores, _ROLES, f"EWT roles, verbs {source}, ")
    return figures


def _time_figures(nlp: Language, corpus: Path, split: str) -> dict[str, Any]:
    histories = _reread(nlp, corpus / f"wikiwars/{split}.spacy", [], ["timex"])
    figures: dict[str, Any] = _named(score_times(histories), _TIMES, "WikiWars, ")
    examples = read_time_links(nlp, corpus / f"time_links/{split}.spacy")
    return figures | _named(_run(nlp, ["time_linker"], examples), _TIME_LINKS, "tdg, ")


def _timeline_figures(nlp: Language, raw: Path, corpus: Path, split: str) -> dict[str, Any]:
    needed = OUR_FACTORIES - {"spatial_inference"}
    examples = _reread(nlp, corpus / f"temporal/{split}/matres.spacy", [EVENTS], needed)
    name = {"start_f": "MATRES with gold events, from the timeline, relation F1"}
    figures: dict[str, Any] = _named(score_order(examples), name)
    ours = pipes_of(nlp, OUR_FACTORIES)
    docs = nlp.pipe(read_coreference(raw, split), as_tuples=True, disable=ours)
    return figures | _named(score_pronouns(docs), _PRONOUNS, "GUM pronoun joins, ")


def evaluate_model(
    model: str, raw: Path, assets: Path, corpus: Path, split: str, cache: Path | None
) -> dict[str, Any]:
    """Return the figures of the components that the model has."""
    nlp = cache_states(load(model), cache)
    factories = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    figures: dict[str, Any] = {}
    if factories.issuperset(_TEMPORAL):
        figures |= _temporal_figures(nlp, corpus, split)
        if split == "test" and (labels := assets / "biographies/relations.jsonl").exists():
            figures |= _biography_figures(nlp, raw, labels)
    if "semantic_roles" in factories:
        figures |= _role_figures(nlp, corpus, split)
    if "spatial_inference" in factories:
        passages = list(read_labelled(assets / "whereabouts/labels.jsonl", raw))
        figures |= _whereabouts_figures(nlp, passages, split)
    if "time_linker" in factories:
        figures |= _time_figures(nlp, corpus, split)
    if "timeline" in factories:
        figures |= _timeline_figures(nlp, raw, corpus, split)
    return figures


def evaluate_own(model: str, path: Path) -> dict[str, Any]:
    nlp = load(model)
    examples = _reread(nlp, path, [], ["event_detector", "timex"])
    figures: dict[str, Any] = _named(
        score_spans(examples, key=EVENTS) | score_times(examples), _RAW_PLATINUM
    )
    for scheme in SCHEMES:
        figures |= _relation_figures(nlp, path, scheme, f"Scheme {scheme} with gold events, ")
    return figures
