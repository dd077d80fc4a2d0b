"""What both forms of the component do once they have the mentions."""

from dataclasses import dataclass

from spacy.tokens import Doc

from ..annotations.given import given_spans, put_spans
from ..annotations.places import DESCRIPTION, NAME, PLACE_MENTIONS, set_places
from ..annotations.structure import SECTION_PLACES
from ..annotations.tables import cell
from ..errors import TemporalError
from .completing import complete
from .datelines import find_datelines, point_to_datelines
from .gazetteer.index import Gazetteer, index_file
from .joining import join_places
from .mentions import Mention


@dataclass(frozen=True)
class Placing:
    gazetteer: str | None
    min_score: float

    def __post_init__(self) -> None:
        if not 0 <= self.min_score <= 1:
            raise TemporalError(f"`min_score` must be from 0 to 1, not {self.min_score}.")
        if self.gazetteer is not None:
            index_file(self.gazetteer)  # A bad file stops the run before its first document.

    def annotate(self, doc: Doc, mentions: list[Mention], gazetteer: Gazetteer) -> None:
        mentions = complete(doc, mentions, gazetteer)
        if given_spans(doc, PLACE_MENTIONS) is None:
            labelled = [cell(m.span, NAME if m.is_named else DESCRIPTION) for m in mentions]
            put_spans(doc, PLACE_MENTIONS, labelled)
        datelines = list(find_datelines(doc, mentions))
        point_to_datelines(mentions, datelines)
        set_places(doc, join_places(mentions, gazetteer, self.min_score))
        SECTION_PLACES.write(doc, ((cell(s.span), cell(m.whole)) for s, m in datelines))
