"""The `people` component: who is who, who writes, and who said what."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from thinc.api import Model
from torch import Tensor

from ..annotations.people import PEOPLE
from ..annotations.tasks import ENCODER, Task, declare
from ..errors import TemporalError
from ..heads.joining import JoiningHead, Steps
from ..heads.model import LISTENER_CONFIG
from ..heads.pipe import Scorer
from .cast import KINDS, Cast, make_cast, write_cast
from .lessons import Lesson, lessons_loss, make_lesson
from .plain import join_by_rule
from .ranking import join_by_network
from .scorer import score_people
from .survey import Survey

_NO_ONE = Cast([], [], [])


def _has_words(doc: Doc, name: str) -> bool:
    if all(token.is_space for token in doc):
        return False
    if not doc.has_annotation("DEP"):
        raise TemporalError(
            f"'{name}' needs tags and a parse. Put a pipeline such as en_core_web_sm before it, "
            "or disable it too."
        )
    return True


@dataclass
class PlainPeople:
    """The form that has no weights."""

    name: str

    def __call__(self, doc: Doc) -> Doc:
        has_words = _has_words(doc, self.name)
        write_cast(doc, make_cast(*join_by_rule(Survey(doc))) if has_words else _NO_ONE)
        return doc


class PeopleFinder(JoiningHead):
    """With `generic`, it also keeps mentions of no one in particular: "a sailor must eat"."""

    decides_in_turn = True

    def __init__(
        self, nlp: Language, model: Model[Any, Any], name: str, scorer: Scorer | None, generic: bool
    ) -> None:
        super().__init__(nlp, model, name, scorer)
        self.generic = generic

    def find_labels(self, examples: Iterable[Example]) -> list[str]:
        return list(KINDS)

    def _make_lesson(self, example: Example) -> Lesson | None:
        is_labelled = PEOPLE.is_set(example.reference) and _has_words(example.predicted, self.name)
        return make_lesson(example) if is_labelled else None

    def compute_loss(self, examples: list[Example], states: list[Tensor]) -> Tensor | None:
        lessons, read = [], []
        for example, own in zip(examples, states, strict=True):
            if lesson := self.lesson(example, self._make_lesson):
                lessons.append(lesson)
                read.append(own)
        return lessons_loss(self.stored_network, lessons, read) if lessons else None

    def steps(self, doc: Doc, states: Tensor) -> Steps[Cast]:
        if not _has_words(doc, self.name):
            return _NO_ONE
        joined = yield from join_by_network(self.network, Survey(doc), states, self.generic)
        return make_cast(*joined)

    def annotate(self, doc: Doc, prediction: Cast) -> None:
        write_cast(doc, prediction)


@registry.scorers("spacy_temporal.people_scorer.v1")
def make_people_scorer() -> Scorer:
    return score_people


@Language.factory(
    "people",
    requires=["token.dep"],
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "spacy_temporal.EntityRanker.v1", "tok2vec": LISTENER_CONFIG},
        "scorer": {"@scorers": "spacy_temporal.people_scorer.v1"},
        "generic": False,
    },
    default_score_weights={
        "people_conll_f": 0.5,
        "pronouns_p": 0.15,
        "pronouns_r": 0.15,
        "people_asked_f": 0.2,
        "people_members_f": 0.0,
    },
)
def make_people(
    nlp: Language, name: str, model: Model | None, scorer: Callable | None, generic: bool
) -> PeopleFinder | PlainPeople:
    return PlainPeople(name) if model is None else PeopleFinder(nlp, model, name, scorer, generic)


declare(
    Task(
        "people",
        fills=("people",),
        uses=(ENCODER, "sections"),
        plain={"model": None},
        plain_needs=("event_detector",),
    )
)
