"""What both forms of the component do once they have the mentions."""

import bisect
from dataclasses import dataclass

from spacy.tokens import Doc

from ..annotations.places import set_places
from ..annotations.structure import SECTION_PLACES
from ..annotations.tables import cell
from ..errors import TemporalError
from .datelines import find_datelines
from .gazetteer.index import Gazetteer, index_file
from .joining import join_places
from .mentions import Mention, complete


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
        datelines = list(find_datelines(doc, mentions))
        starts = [section.span.start for section, _ in datelines]
        for mention in mentions:
            n = bisect.bisect(starts, mention.span.start) - 1
            is_loose = mention.span.text.lower() == "here" and mention.same is None
            if is_loose and n >= 0 and mention.span.end <= datelines[n][0].span.end:
                mention.same = datelines[n][1]
        set_places(doc, join_places(mentions, gazetteer, self.min_score))
        SECTION_PLACES.write(doc, ((cell(s.span), cell(m.whole)) for s, m in datelines))
