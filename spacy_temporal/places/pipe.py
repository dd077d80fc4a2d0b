"""The `places` component."""

from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.tasks import ENCODER, Task, declare
from .gazetteer.index import open_gazetteer
from .mentions import entity_mentions
from .placing import Placing


@dataclass
class PlainPlaces:
    """The form with no weights. Its mentions are the pipeline's entities."""

    name: str
    placing: Placing

    def __call__(self, doc: Doc) -> Doc:
        with open_gazetteer(self.placing.gazetteer) as gazetteer:
            self.placing.annotate(doc, entity_mentions(doc, gazetteer), gazetteer)
        return doc


@Language.factory(
    "places", assigns=["doc.spans"], default_config={"gazetteer": None, "min_score": 0.6}
)
def make_places(nlp: Language, name: str, gazetteer: str | None, min_score: float) -> PlainPlaces:
    return PlainPlaces(name, Placing(gazetteer, min_score))


declare(Task("places", fills=("places",), uses=(ENCODER,), follows=("sections",), plain={}))
