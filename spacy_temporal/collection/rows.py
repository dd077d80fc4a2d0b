"""From the tellings of a happening to its rows in the chronology."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import prod
from typing import Any

from .documents import Telling
from .sources import review_of, sources_of
from .windows import LAST_DAY, Window, narrowest
from .words import folded, terms

HAPPENED, SCHEDULED, NEGATED, HYPOTHETICAL = "happened", "scheduled", "negated", "hypothetical"

_VAGUE_DAYS = 7
_DENIES = re.compile(
    r"(?<!not )\bden(?:y|ies|ied|ying)\b(?:(?! and | but | after | when )[^,;:])*$"
)


@dataclass(eq=False, slots=True)
class Row:
    tellings: Sequence[Telling]
    witnesses: Sequence[Telling]  # Those that settle its date: not a plan, once it has happened.
    main: Telling  # The one whose words it has.
    when: Window
    is_outdated: bool = False  # It only supposes what another row affirms.
    id: str = ""

    @property
    def is_minor(self) -> bool:
        if any(each.review for each in self.tellings):
            return False
        return self.is_outdated or all(each.is_minor for each in self.tellings)

    @property
    def score(self) -> float | None:
        """The best source's, raised by each other document that tells it."""
        told = sorted((each for each in self.tellings if each.score is not None), key=_score)
        own = {each.document: _score(each) for each in told if not each.quotations[0].is_quoted}
        if len(own) < 2:
            return told[-1].score if told else None
        *others, best = sorted(own.values())
        return round(1 - (1 - best) * prod(1 - each / 2 for each in others), 3)

    @property
    def order(self) -> tuple[int, int, str]:
        """What is only known to be over by a day sorts there, being most likely recent."""
        when = self.when
        if when.last < LAST_DAY and not when.is_firm and when.n_days > _VAGUE_DAYS:
            return when.last, -when.n_days, ""
        return *when.order[:2], when.clock or self.main.turn

    def to_json(self) -> dict[str, Any]:
        tellings = self.tellings
        speakers = {each.said_by and each.said_by.id for each in self.witnesses}
        return {
            "id": self.id,
            "text": self.main.text,
            "when": self.when.to_json(),
            "until": narrowest(each.until for each in self.witnesses).to_json(),
            "status": self.main.status,
            "people": list({p.id: None for each in (self.main, *tellings) for p in each.people}),
            "places": list({p.id: None for each in self._placing() for p in each.places}),
            "said_by": speakers.pop() if len(speakers) == 1 else None,
            "score": self.score,
            "review": review_of(tellings),
            **sources_of(tellings),
        }

    def _placing(self) -> Sequence[Telling]:
        fixed = [each for each in self.tellings if "places" in each.corrected]
        return fixed or (self.main, *self.tellings)


def _score(telling: Telling) -> float:
    return telling.score or 0


def before_word(telling: Telling) -> str:
    """Return, in lower case, what stands shortly before its word in its sentence."""
    own = telling.quotations[0]
    return telling.document.text[max(own.start, own.words[0][0] - 60) : own.words[0][0]].lower()


def is_denied(telling: Telling) -> bool:
    """Whether it stands in what follows a word such as "denies"."""
    return "den" in (before := before_word(telling)) and bool(_DENIES.search(before))


def stance(telling: Telling) -> str:
    if telling.status == NEGATED or is_denied(telling):
        return NEGATED
    return HYPOTHETICAL if telling.status == HYPOTHETICAL else HAPPENED


def _best_told(tellings: Sequence[Telling]) -> Telling:
    """Return the telling that says most of what the others say, in the fewest words."""
    if len(tellings) == 1:
        return tellings[0]
    words = {each: folded(each.text).split() for each in tellings}
    parts = {each: {*terms(each.text), *pairwise(own)} for each, own in words.items()}
    counts = Counter(part for own in parts.values() for part in own)
    usual = counts.total() / len(tellings)

    def worth(telling: Telling) -> tuple[bool, bool, float]:
        own, n_words = parts[telling], len(words[telling])
        shared = sum(counts[part] - 1 for part in own) / (len(tellings) - 1) / (len(own) + usual)
        fullness = min(n_words, 8) / 8 - max(n_words - 14, 0) / 20
        named = 0.2 * bool(telling.people) + 0.1 * bool(telling.places)
        merit = 4 * shared + fullness + named + _score(telling) / 2
        return bool(telling.review), not telling.is_minor, merit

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
    rows = {name: _row(own) for name, own in by_stance.items()}
    if HYPOTHETICAL in rows and HAPPENED in rows:
        rows[HYPOTHETICAL].is_outdated = not rows[HAPPENED].is_minor
    return list(rows.values())


def date_by_anchors(rows: Sequence[Row]) -> None:
    """Narrow each row that is counted from one whose date the other documents have narrowed."""
    owners = {(each.document, each.ref): (each, row) for row in rows for each in row.tellings}
    for row in rows:
        for telling in row.witnesses:
            if telling.anchor and not row.when.is_firm:
                own, other = owners[telling.document, telling.anchor.entry]
                if other is not row and other.when.n_days < own.when.n_days:
                    row.when = telling.anchor.narrow(row.when, other.when)
