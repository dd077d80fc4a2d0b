"""Have slow models answer for pairs that have no label, so that a light one can learn from them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ...annotations.storage import GIVEN_PAIRS
from ...annotations.tasks import ENCODER, with_prerequisites
from ...corpora.docbins import read_docs, write_docs
from ...encoder.pipe import cache_states
from ...errors import TemporalError
from ...evaluation.whereabouts import read_whereabouts
from ...pretrained.loading import load, pipes_of, unneeded_pipes
from ...spatial.candidates.pairs import Candidate
from ...spatial.pipe import TEACHER_BELIEFS, SpatialInference
from ...spatial.questions import spread_beliefs, spread_targets, to_beliefs
from ...spatial.task import labelled_candidates

_MAX_TOKENS = 80
_TRAINING_FILES = ("train", "passages-train", "invented", "bare")


class _Teacher(NamedTuple):
    nlp: Language
    head: SpatialInference

    def logits(self, doc: Doc, pairs: list[Candidate]) -> list[numpy.ndarray]:
        for name in pipes_of(self.nlp, [ENCODER]):
            self.nlp.get_pipe(name)(doc)
        return self.head.ask(doc, self.head.read_states(doc), pairs)


def _load_teacher(model: str, cache: Path | None) -> _Teacher:
    nlp = cache_states(load(model), cache)
    nlp.select_pipes(disable=unneeded_pipes(nlp, with_prerequisites(["spatial_inference"])))
    head = next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, SpatialInference)), None)
    if head is None:
        raise TemporalError(f"{model} has no neural 'spatial_inference'. Name one that has.")
    return _Teacher(nlp, head)


def _heads(pair: Candidate) -> tuple[int, int, int]:
    return pair.entity.head.i, pair.place.head.i, pair.place.verb.i


def _lesson(doc: Doc, pairs: list[Candidate], beliefs: numpy.ndarray) -> Doc:
    GIVEN_PAIRS.write(doc, ([doc[i : i + 1] for i in _heads(pair)] for pair in pairs))
    doc.user_data[TEACHER_BELIEFS] = beliefs
    doc.tensor = doc.tensor[:0]
    return doc.copy()  # The states go with the original.


def _answered(teacher: _Teacher, texts: list[str]) -> Iterator[Doc]:
    head = teacher.head
    docs = teacher.nlp.pipe(texts, disable=[head.name])  # Its states are kept for it.
    for doc in tqdm(docs, "Asking the teacher", len(texts), mininterval=5):
        if pairs := head.task.candidates(doc):
            beliefs = to_beliefs(head.ask(doc, head.read_states(doc), pairs))
            yield _lesson(doc, pairs, spread_beliefs(beliefs))


def teach_whereabouts(model: str, corpus: Path) -> dict[str, int]:
    """Write the unlabelled sentences that have pairs, each by itself as the labelled ones are."""
    teacher = _load_teacher(model, None)
    bare = read_docs(corpus / "unlabelled/train.spacy", teacher.nlp.vocab)
    texts = [each.text.strip() for doc in bare for each in doc.sents if len(each) <= _MAX_TOKENS]
    docs = list(_answered(teacher, list(filter(None, dict.fromkeys(texts)))))
    write_docs(corpus / "unlabelled/whereabouts.spacy", docs)
    return {"Pairs that the teacher answered": sum(len(GIVEN_PAIRS.read(doc)) for doc in docs)}


def complete_whereabouts(models: Sequence[str], corpus: Path, cache: Path | None) -> dict[str, int]:
    """Write the training texts with every candidate answered: by its label, or by the teachers."""
    teachers = [_load_teacher(model, cache) for model in models]
    nlp, head = teachers[0]
    paths = (corpus / f"whereabouts/{name}.spacy" for name in _TRAINING_FILES)
    examples = (example for path in paths for example in read_whereabouts(nlp, path))
    docs, n_taught = [], 0
    for example in tqdm(examples, "Asking the teachers", mininterval=5):
        doc, (labelled, targets) = example.predicted, labelled_candidates(example)
        for key in GIVEN_PAIRS.keys:
            doc.spans.pop(key, None)
        known, beliefs = set(map(_heads, labelled)), [spread_targets(targets)]
        if others := [pair for pair in head.task.candidates(doc) if _heads(pair) not in known]:
            answers = zip(*(teacher.logits(doc, others) for teacher in teachers), strict=True)
            beliefs.append(spread_beliefs(to_beliefs([numpy.mean(x, axis=0) for x in answers])))
        if labelled or others:
            docs.append(_lesson(doc, [*labelled, *others], numpy.vstack(beliefs)))
        n_taught += len(others)
    write_docs(corpus / "whereabouts/taught.spacy", docs)
    return {"Pairs that the teachers answered": n_taught}
