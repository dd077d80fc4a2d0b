"""Have a model answer for whereabouts in bare texts, so that a small one can learn from it."""

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ...annotations.storage import GIVEN_PAIRS
from ...annotations.tasks import with_prerequisites
from ...corpora.docbins import read_docs, write_docs
from ...errors import TemporalError
from ...pretrained.loading import load, unneeded_pipes
from ...spatial.pipe import TEACHER_BELIEFS, SpatialInference
from ...spatial.questions import spread_beliefs, to_beliefs

_MAX_TOKENS = 80


def _answered(nlp: Language, teacher: SpatialInference, texts: list[str]) -> Iterator[Doc]:
    docs = nlp.pipe(texts, disable=[teacher.name])  # Its states are kept for it.
    for doc in tqdm(docs, "Asking the teacher", len(texts), mininterval=5):
        if pairs := teacher.task.candidates(doc):
            beliefs = to_beliefs(teacher.ask(doc, teacher.read_states(doc), pairs))
            heads = ((x.head.i, y.head.i, y.verb.i) for x, y, _ in pairs)
            GIVEN_PAIRS.write(doc, ([doc[i : i + 1] for i in row] for row in heads))
            doc.user_data[TEACHER_BELIEFS] = spread_beliefs(beliefs)
            doc.tensor = doc.tensor[:0]
            yield doc.copy()  # The states go with the original.


def teach_whereabouts(model: str, corpus: Path) -> dict[str, int]:
    """Write the unlabelled sentences that have pairs, each by itself as the labelled ones are."""
    nlp = load(model)
    nlp.select_pipes(disable=unneeded_pipes(nlp, with_prerequisites(["spatial_inference"])))
    teacher = next((pipe for _, pipe in nlp.pipeline if isinstance(pipe, SpatialInference)), None)
    if teacher is None:
        raise TemporalError(f"{model} has no neural 'spatial_inference'. Name one that has.")
    bare = read_docs(corpus / "unlabelled/train.spacy", nlp.vocab)
    texts = [each.text.strip() for doc in bare for each in doc.sents if len(each) <= _MAX_TOKENS]
    docs = list(_answered(nlp, teacher, list(filter(None, dict.fromkeys(texts)))))
    write_docs(corpus / "unlabelled/whereabouts.spacy", docs)
    return {"Pairs that the teacher answered": sum(len(GIVEN_PAIRS.read(doc)) for doc in docs)}
