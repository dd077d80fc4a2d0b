"""The `semantic_roles` component."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from typing import Any
from weakref import finalize

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model
from torch import Tensor, nn

from ..annotations.given import given_spans
from ..annotations.sentences import sentence_words
from ..annotations.storage import PREDICATES, Frame, get_frames, set_frames
from ..annotations.tasks import ENCODER, Task, declare
from ..encoder.saving import token_batches
from ..encoder.states import get_states
from ..encoder.threads import Crew
from ..errors import TemporalError
from ..heads.model import LISTENER_CONFIG
from ..heads.pipe import BATCH_TOKENS, Head, Scorer, align
from ..heads.tagger import bio_tags
from .finding import Reading, Roles, find_queries, start_roles
from .int8 import fits_int8, round_network
from .model import Query, RoleNetwork
from .scorer import score_roles

_EARLY_TOKENS = 100  # Fewer are not worth handing to another thread.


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
                for words, position in find_queries(own, set(gold)):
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
        logits = self.network.tag(context, queries)
        return loss + nn.functional.cross_entropy(logits, torch.tensor(tags, device=logits.device))

    def _inference_network(self, doc: Doc) -> RoleNetwork:
        network = self.network
        if not (self._listens and get_states(doc).is_int8 and fits_int8(network)):
            return network
        return self._shim.derived("int8", partial(round_network, network))

    def _reading(self, doc: Doc) -> Reading:
        states, verbs = self.read_states(doc), given_spans(doc, PREDICATES)
        given = None if verbs is None else {span.start for span in verbs}
        return Reading(sentence_words(doc), given, states)

    def begin_early(self, doc: Doc) -> None:
        """Have the other cores read a lone Doc, while the heads before this one run."""
        crew, states = Crew(is_urgent=True), get_states(doc)
        if crew.n_helpers and states.is_int8 and len(doc) >= _EARLY_TOKENS:
            finalize(states, crew.close)
            with suppress(TemporalError):  # It is raised again in this head's turn.
                if not self.network.training:
                    asked = self._inference_network(doc), [self._reading(doc)], self.threshold
                    states.begun[self.name] = asked, start_roles(*asked, crew)

    def _start(self, docs: list[Doc], crew: Crew) -> Callable[[], list[Roles]]:
        readings = list(map(self._reading, docs))
        asked = self._inference_network(docs[0]), readings, self.threshold
        begun = get_states(docs[0]).begun.pop(self.name, None) if self._listens else None
        # A component in between may have changed the sentences, or named the predicates.
        return begun[1] if begun and begun[0] == asked else start_roles(*asked, crew)

    def _frames(self, docs: list[Doc], finish: Callable[[], list[Roles]]) -> list[list[Frame]]:
        labels, frames = self.labels, []
        for doc, found in zip(docs, finish(), strict=True):
            given = {span.start: span for span in given_spans(doc, PREDICATES) or ()}
            frames.append(
                [
                    Frame(
                        given.get(verb) or Span(doc, verb, verb + 1, "V"),
                        [Span(doc, start, end, labels[label]) for start, end, label in found[verb]],
                    )
                    for verb in sorted(found)
                ]
            )
        return frames

    def _start_frames(self, docs: list[Doc], crew: Crew) -> Callable[[], list[list[Frame]]]:
        return partial(self._frames, docs, self._start(docs, crew))

    def predict(self, docs: Iterable[Doc]) -> list[list[Frame]]:
        docs = list(docs)
        with closing(Crew(is_urgent=True)) as crew:
            return self._start_frames(docs, crew)() if docs else []

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1) -> Iterator[Doc]:
        """In int8, other threads read the next batch while the later heads read the last."""
        batches = token_batches(stream, BATCH_TOKENS)
        return self.pipe_ahead(batches, self._start_frames, n_tokens_ahead=1, is_urgent=True)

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
