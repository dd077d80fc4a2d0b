"""The `people` component: who is who, who writes, and who said what."""

from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.tasks import ENCODER, Task, declare
from ..errors import TemporalError
from .cast import Cast, make_cast, write_cast
from .plain import join_by_rule
from .survey import Survey


def _survey(doc: Doc, name: str) -> Survey | None:
    """Return None for a Doc with no words."""
    if all(token.is_space for token in doc):
        return None
    if not doc.has_annotation("DEP"):
        raise TemporalError(
            f"'{name}' needs tags and a parse. Put a pipeline such as en_core_web_sm before it, "
            "or disable it too."
        )
    return Survey(doc)


@dataclass
class PlainPeople:
    """The form that has no weights."""

    name: str

    def __call__(self, doc: Doc) -> Doc:
        survey = _survey(doc, self.name)
        write_cast(doc, make_cast(*join_by_rule(survey)) if survey else Cast([], [], []))
        return doc


@Language.factory(
    "people", requires=["token.dep"], assigns=["doc.spans"], default_config={"model": None}
)
def make_people(nlp: Language, name: str, model: None) -> PlainPeople:
    return PlainPeople(name)


declare(
    Task(
        "people",
        fills=("people",),
        uses=(ENCODER, "sections"),
        plain={"model": None},
        plain_needs=("event_detector",),
    )
)
