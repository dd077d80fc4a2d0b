"""The `semantic_roles` component."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch, registry
from thinc.api import Model
from torch import Tensor, nn

from ..annotations.given import given_spans
from ..annotations.sentences import sentence_words
from ..annotations.storage import PREDICATES, Frame, get_frames, set_frames
from ..annotations.tasks import ENCODER, Task, declare
from ..heads.model import LISTENER_CONFIG
from ..heads.pipe import Head, Scorer, align
from ..heads.tagger import bio_tags
from .decoding import decode_roles
from .model import Query
from .scorer import score_roles

# Roles are sought this many words to each side of a predicate, so a run-on text costs linear time.
_REACH_WORDS = 100
_SENTENCES_AT_ONCE = 128


def _queries(sentences: list[list[int]], predicates: set[int]) -> Iterator[Query]:
    for words in sentences:
        for position, word in enumerate(words):
            if word in predicates:
                start = max(0, position - _REACH_WORDS)
                yield Query(words[start : position + _REACH_WORDS + 1], position - start)


class RoleLabeller(Head):
    """Finds verbs, unless `doc.spans["predicates"]` names them, and their PropBank roles."""

    widens_states = True

    def __init__(
        self,
        nlp: Language,
        model: Model[Any, Any],
        name: str,
        scorer: Scorer | None,
        loss_weight: float,
        threshold: float,
    ) -> None:
        super().__init__(nlp, model, name, scorer, loss_weight)
        self.threshold = threshold

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        frames = (each for example in examples for each in get_frames(example.reference))
        return sorted({role.label_ for frame in frames for role in frame.roles})

    def _gold_roles(self, example: Example) -> dict[int, list[Span]]:
        gold = {}
        for predicate, roles in get_frames(example.reference):
            if verb := align(predicate, example.predicted):
                known = (align(role, verb.doc) for role in roles if role.label_ in self.labels)
                gold[verb.start] = [role for role in known if role]
        return gold

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        # The batch is treated as one long Doc, so each Doc's words are shifted by those before it.
        sentences: list[list[int]] = []
        queries: list[Query] = []
        is_predicate: list[float] = []
        tags: list[int] = []
        shift, labels = 0, self.labels
        for example in examples:
            if PREDICATES in example.reference.spans:
                gold, own = self._gold_roles(example), sentence_words(example.predicted)
                sentences += ([word + shift for word in words] for words in own)
                is_predicate += (float(word in gold) for words in own for word in words)
                for words, position in _queries(own, set(gold)):
                    queries.append(Query([word + shift for word in words], position))
                    tags += bio_tags(words, gold[words[position]], labels)
            shift += len(example.predicted)
        if not sentences:
            return None
        context = self.network.read(torch.cat(states), sentences)
        verbs = self.network.is_predicate(context)[[w for words in sentences for w in words], 0]
        loss = nn.functional.binary_cross_entropy_with_logits(verbs, verbs.new_tensor(is_predicate))
        if not queries:
            return loss
        logits = torch.cat(self.network.tag(context, queries))
        return loss + nn.functional.cross_entropy(logits, torch.tensor(tags, device=logits.device))

    def predict_doc(self, doc: Doc, states: Tensor) -> list[Frame]:
        verbs = given_spans(doc, PREDICATES)
        given = {span.start: span for span in verbs or ()}
        frames, labels = [], self.labels
        for batch in minibatch(sentence_words(doc), _SENTENCES_AT_ONCE):
            shift = batch[0][0]
            sentences = [[word - shift for word in words] for words in batch]
            own = self.widen(states[shift : batch[-1][-1] + 1])
            context = self.network.read(own, sentences)
            if verbs is not None:
                predicates = {start - shift for start in given}
            else:
                predicates = set(self.network.is_predicate(context).gt(0).nonzero()[:, 0].tolist())
            queries = list(_queries(sentences, predicates))
            for query, logits in zip(queries, self.network.tag(context, queries), strict=True):
                words = [word + shift for word in query.words]
                runs = decode_roles(logits.log_softmax(dim=1).cpu().numpy(), query.predicate)
                roles = [
                    Span(doc, words[run.start], words[run.end - 1] + 1, labels[run.label])
                    for run in runs
                    if run.score >= self.threshold
                ]
                verb = words[query.predicate]
                frames.append(Frame(given.get(verb) or Span(doc, verb, verb + 1, "V"), roles))
        return frames

    def annotate(self, doc: Doc, prediction: list[Frame]) -> None:
        set_frames(doc, prediction)


@registry.scorers("spacy_temporal.role_scorer.v1")
def make_role_scorer() -> Scorer:
    return score_roles


@Language.factory(
    "semantic_roles",
    requires=["token.is_sent_start"],
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_temporal.RoleTagger.v1", "tok2vec": LISTENER_CONFIG},
        "scorer": {"@scorers": "spacy_temporal.role_scorer.v1"},
        "loss_weight": 1.0,
        "threshold": 0.0,
    },
    default_score_weights={"roles_f": 1.0, "roles_p": 0.0, "roles_r": 0.0, "predicates_f": 0.0},
)
def make_semantic_roles(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Callable | None,
    loss_weight: float,
    threshold: float,
) -> RoleLabeller:
    return RoleLabeller(nlp, model, name, scorer, loss_weight, threshold)


declare(Task("semantic_roles", fills=("frames",), uses=(ENCODER,), reads_tags=False))
