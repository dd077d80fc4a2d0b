"""The `sections` component."""

from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.structure import set_sections
from ..annotations.tasks import Task, declare
from .finding import find_sections


@dataclass
class SectionFinder:
    """Finds diary entries, letters, dated lines and messages. It needs no weights and no parse."""

    name: str
    day_first: bool

    def __call__(self, doc: Doc) -> Doc:
        set_sections(doc, find_sections(doc, self.day_first))
        return doc


@Language.factory("sections", assigns=["doc.spans"], default_config={"day_first": False})
def make_sections(nlp: Language, name: str, day_first: bool) -> SectionFinder:
    return SectionFinder(name, day_first)


declare(Task("sections", fills=("sections",), reads_tags=False, plain={}, plain_needs=("timex",)))
