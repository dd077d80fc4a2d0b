"""The `timeline` component."""

from dataclasses import dataclass, field

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.memo import at_work
from ..annotations.stays import MENTIONS, set_stays
from ..annotations.storage import EVENTS
from ..annotations.tables import cell
from ..annotations.tasks import Task, declare
from ..annotations.whens import (
    PRECEDENCES,
    TIMELINE,
    VERB_STATUSES,
    set_datings,
)
from ..errors import TemporalError
from .dating import Dater
from .itineraries import date_verbs, find_itineraries
from .lives import add_lives
from .presences import add_presences
from .scheduling import schedule


@dataclass
class Timeline:
    """Dates and orders the events, and lists each person's stays. It has no weights.

    It uses whichever of times, relations, roles and whereabouts the Doc has.
    """

    name: str
    min_link_score: float
    min_bound_score: float
    nlp: Language | None = field(default=None, repr=False, compare=False)

    def _leaves_itineraries(self) -> bool:
        """Say whether a `stays` component is on, which would replace them."""
        nlp = self.nlp
        return bool(nlp and any(nlp.get_pipe_meta(n).factory == "stays" for n in nlp.pipe_names))

    def __call__(self, doc: Doc) -> Doc:
        if EVENTS not in doc.spans or not (doc.has_annotation("DEP") or doc.text.isspace()):
            raise TemporalError(
                f"'{self.name}' needs events and a parse. Put 'event_detector' and a pipeline "
                "such as en_core_web_sm before it, or disable it too."
            )
        with at_work(doc):
            self._annotate(doc)
        return doc

    def _annotate(self, doc: Doc) -> None:
        add_lives(doc)
        add_presences(doc)
        dater = Dater(doc, self.min_link_score)
        found = schedule(doc, dater, self.min_bound_score)
        set_datings(doc, found.datings)
        doc.spans[TIMELINE] = list(map(cell, found.timeline))
        PRECEDENCES.write(doc, (list(map(cell, pair)) for pair in found.precedences))
        verbs = date_verbs(doc, found, dater)
        doc.spans[VERB_STATUSES] = [cell(doc[i : i + 1], each.status) for i, each in verbs.items()]
        if not self._leaves_itineraries():
            mentions, stays = find_itineraries(doc, found, verbs)
            MENTIONS.write(doc, (list(map(cell, pair)) for pair in mentions))
            set_stays(doc, stays)


@Language.factory(
    "timeline",
    requires=["token.dep", "doc.spans"],
    assigns=["doc.spans"],
    default_config={"min_link_score": 0.7, "min_bound_score": 0.8},
)
def make_timeline(
    nlp: Language, name: str, min_link_score: float, min_bound_score: float
) -> Timeline:
    return Timeline(name, min_link_score, min_bound_score, nlp)


declare(
    Task(
        "timeline",
        fills=("timeline", "itineraries"),
        uses=("temprel", "semantic_roles", "time_linker", "story_clock"),
        follows=("spatial_inference",),
        plain={},
        plain_needs=("event_detector",),
    )
)
