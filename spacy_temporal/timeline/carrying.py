"""How a pipeline with no `story_clock` dates an event that no time modifies."""

from spacy.tokens import Doc, Span, Token

from ..annotations.sentences import sentence_numbers
from ..annotations.storage import HAPPENED, SCHEDULED, TimeLink, get_frames, get_times
from ..annotations.whens import OPEN, Bounds
from ..grammar import clauses
from ..sections.index import SectionIndex
from ..timelinks.attachment import ENDINGS, signal_of
from ..timelinks.comparisons import only_compares
from .claims import time_bounds

# An ARGM-TMP with none of these words puts its event at some other time than the story's.
_SAME_TIME = set(
    "immediately meanwhile instantly promptly quickly suddenly then when while as that same "
    "minutes seconds moments again first simultaneously".split()
)
_SECTION_STRENGTH = 0.9


class Carrier:
    """Carries over the time that `time_linker` chose, or else the section's date."""

    def __init__(self, doc: Doc, min_link_score: float) -> None:
        self.min_link_score = min_link_score
        self._sentence, self._sections = sentence_numbers(doc), SectionIndex(doc)
        self._values = {time.start: time for time in get_times(doc)}
        self._elsewhen = {
            predicate.start
            for predicate, roles in get_frames(doc)
            for role in roles
            if role.label_ == "ARGM-TMP"
            # A bare "when" asks for the time, or points to another clause's.
            and (role.text.lower() == "when" or not _SAME_TIME & {token.lower_ for token in role})
        }

    def carry(self, event: Span, status: str, link: TimeLink | None) -> tuple[Bounds, float]:
        """Return the event's days, and how sure they are."""
        if link and link.time and self._trusts(link, status):
            bounds = time_bounds(self._values.get(link.time.start, link.time))
            is_own = self._sentence[link.time.start] == self._sentence[event.start]
            if bounds.latest:
                basis = "stated" if is_own else "carried"
                return bounds._replace(basis=basis, clock=None), link.score or 1.0
        section = self._sections.at(event.start)
        if status != HAPPENED or not (section and section.when.latest):
            return OPEN, 0.0
        # An entry tells of its own day, and a letter or a message of any day until then.
        when = Bounds(*section.when[:2], "carried", section.when.time)
        if self._is_background(event.root) or section.kind in ("letter", "quoted"):
            when = when._replace(earliest=None)
        return when, _SECTION_STRENGTH

    def _is_background(self, word: Token) -> bool:
        return clauses.is_aside(word) or clauses.is_past_perfect(word) or word.i in self._elsewhen

    def _trusts(self, link: TimeLink, status: str) -> bool:
        """Say whether the linker's time can be trusted for an event that it does not modify."""
        word, time = link.event.root, link.time
        if time is None or link.label != "IS_INCLUDED" or (link.score or 1.0) < self.min_link_score:
            return False
        is_later = self._sentence[time.start] > self._sentence[word.i]
        is_limit = signal_of(time) in {"by", "before", "after", "since", "between", *ENDINGS}
        is_future = clauses.tense(time.root) == clauses.FUTURE
        return status == (SCHEDULED if is_future else HAPPENED) and not (
            is_later or is_limit or self._is_background(word) or only_compares(time, word.i)
        )
