"""From the tellings of a happening to its rows in the chronology."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .documents import Telling
from .kinds import DENYING
from .sources import review_of, sources_of
from .windows import Window, narrowest
from .words import terms

HAPPENED, SCHEDULED, NEGATED, HYPOTHETICAL = "happened", "scheduled", "negated", "hypothetical"


@dataclass(eq=False, slots=True)
class Row:
    tellings: Sequence[Telling]
    witnesses: Sequence[Telling]  # Those that settle its date: not a plan, once it has happened.
    main: Telling  # The one whose words it has.
    when: Window
    id: str = ""

    @property
    def is_minor(self) -> bool:
        return all(each.is_minor and not each.review for each in self.tellings)

    @property
    def order(self) -> tuple[int, int, str]:
        return *self.when.order[:2], self.when.clock or self.main.turn

    def to_json(self) -> dict[str, Any]:
        tellings = self.tellings
        speakers = {each.said_by and each.said_by.id for each in self.witnesses}
        scores = [each.score for each in tellings if each.score is not None]
        return {
            "id": self.id,
            "text": self.main.text,
            "when": self.when.to_json(),
            "until": narrowest(each.until for each in self.witnesses).to_json(),
            "status": self.main.status,
            "people": list({p.id: None for each in (self.main, *tellings) for p in each.people}),
            "places": list({p.id: None for each in self._placing() for p in each.places}),
            "said_by": speakers.pop() if len(speakers) == 1 else None,
            "score": max(scores, default=None),
            "review": review_of(tellings),
            **sources_of(tellings),
        }

    def _placing(self) -> Sequence[Telling]:
        fixed = [each for each in self.tellings if "places" in each.corrected]
        return fixed or (self.main, *self.tellings)


def is_denied(telling: Telling) -> bool:
    """Whether a word such as "denies" stands shortly before it in its sentence."""
    own = telling.quotations[0]
    before = telling.document.text[max(own.start, own.words[0][0] - 60) : own.words[0][0]]
    return "den" in before and not DENYING.isdisjoint(terms(before))


def stance(telling: Telling) -> str:
    if telling.status == NEGATED or is_denied(telling):
        return NEGATED
    return HYPOTHETICAL if telling.status == HYPOTHETICAL else HAPPENED


def _best_told(tellings: Sequence[Telling]) -> Telling:
    """Return the telling that says most of what the others say, in the fewest words."""
    if len(tellings) == 1:
        return tellings[0]
    words = {each: set(terms(each.text)) for each in tellings}
    counts = Counter(word for own in words.values() for word in own)

    def worth(telling: Telling) -> tuple[bool, bool, float]:
        shared = sum(counts[word] - 1 for word in words[telling]) / (len(tellings) - 1)
        fullness = min(len(words[telling]), 6) / 6 - len(words[telling]) / 20
        return bool(telling.review), not telling.is_minor, shared + fullness + (telling.score or 0)

    return max(tellings, key=worth)


def _row(tellings: Sequence[Telling]) -> Row:
    witnesses = [each for each in tellings if each.status != SCHEDULED] or tellings
    fixed = [each for each in tellings if "when" in each.corrected]
    firsthand = [each for each in witnesses if not each.quotations[0].is_quoted] or witnesses
    when = narrowest(each.when for each in fixed or firsthand)
    if not (fixed or when.is_firm):
        when = narrowest(each.when for each in witnesses)
    return Row(tellings, fixed or witnesses, _best_told(witnesses), when)


def rows_of(tellings: Sequence[Telling]) -> list[Row]:
    """What is affirmed, denied and only supposed make a row each, unless a person joined them."""
    if len(tellings) == 1 or any(each.label for each in tellings):
        return [_row(tellings)]
    by_stance = defaultdict(list)
    for telling in tellings:
        by_stance[stance(telling)].append(telling)
    return list(map(_row, by_stance.values()))
