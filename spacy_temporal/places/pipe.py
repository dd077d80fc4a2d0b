"""The `places` component."""

from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..annotations.tasks import ENCODER, Task, declare
from .gazetteer.index import open_gazetteer
from .mentions import entity_mentions, given_mentions
from .placing import Placing
from .tagger import PlaceTagger


@dataclass
class PlainPlaces:
    """The form with no weights. Its mentions are the pipeline's entities."""

    name: str
    placing: Placing

    def __call__(self, doc: Doc) -> Doc:
        with open_gazetteer(self.placing.gazetteer) as gazetteer:
            given = given_mentions(doc)
            mentions = entity_mentions(doc, gazetteer) if given is None else given
            self.placing.annotate(doc, mentions, gazetteer)
        return doc


@Language.factory(
    "places",
    assigns=["doc.spans"],
    default_config={"model": None, "gazetteer": None, "min_score": 0.7},
    default_score_weights={
        "place_names_f": 0.55,
        "place_descriptions_f": 0.2,
        "place_joins_f": 0.15,
        "place_within_f": 0.1,
    },
)
def make_places(
    nlp: Language, name: str, model: Model | None, gazetteer: str | None, min_score: float
) -> PlaceTagger | PlainPlaces:
    placing = Placing(gazetteer, min_score)
    return PlainPlaces(name, placing) if model is None else PlaceTagger(nlp, model, name, placing)


declare(Task("places", fills=("places",), uses=(ENCODER, "sections"), plain={}))
