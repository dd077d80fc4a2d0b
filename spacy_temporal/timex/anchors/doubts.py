"""How sure each chosen value is. A time is no surer than what it takes from an earlier one."""

from typing import NamedTuple

from spacy.tokens import Doc, Span

from ...annotations.whens import Doubt
from ...expressions.expression import Expression
from ...expressions.values import Days, days_of
from ...sections.index import SectionIndex
from ..valuing import Reading
from .candidates import Question

_MIN_RIVAL_SCORE = 0.3
_GUESS_SCORE = 0.7  # At most, for a year that the text gives only later, or a section's guess.
_NEAR_DAYS = 100  # A source that is out by less than this seldom gives the wrong year.


class _Both(NamedTuple):
    of_days: Doubt
    of_year: Doubt


def _takes_only_a_year(found: Expression) -> bool:
    """ "5 May" is as sure after a doubtful "Monday" as after any other day of that week."""
    if found.shift:
        return found.shift[1] == "Y"
    return bool(found.month or found.holiday or found.period not in (None, "WE"))


def _doubt(own: Days, options: dict[str, float], inherited: Doubt, slack: int) -> Doubt:
    """Options within `slack` days of the value are no rivals of it."""
    time, before, after, score = inherited
    belief = 0.0
    for other, share in options.items():
        if not (days := days_of(other)):
            continue
        if max((days[0] - own[1]).days, (own[0] - days[1]).days) <= slack:
            belief += share
        elif share >= _MIN_RIVAL_SCORE:
            before, after = (
                max(before, (own[0] - days[0]).days),
                max(after, (days[1] - own[1]).days),
            )
    return Doubt(time, before, after, score * belief)


class Doubts:
    """Takes the times by number, in text order."""

    def __init__(self, doc: Doc) -> None:
        self._sections, self._found = SectionIndex(doc), dict[int, _Both]()

    def _is_in_guess(self, time: Span) -> bool:
        section = self._sections.at(time.start)
        return section is not None and section.when.basis == "inferred"

    def note_settled(self, number: int, reading: Reading) -> None:
        if self._is_in_guess(reading.span) and not reading.expression.year:
            guess = Doubt(reading.span, 0, 0, _GUESS_SCORE)
            self._found[number] = _Both(guess, guess)

    def note_chosen(
        self, number: int, reading: Reading, question: Question, options: dict[str, float]
    ) -> None:
        time, expression, value, _ = reading
        if not (days := days_of(value)):
            return
        source = self._found.get(question.sources.get(value, -1))
        is_led = question.today or question.reached or value in question.sources
        if not (source and is_led):
            is_guess = not is_led or self._is_in_guess(time)
            source = _Both(*[Doubt(time, 0, 0, _GUESS_SCORE if is_guess else 1.0)] * 2)
        taken = source.of_year if _takes_only_a_year(expression) else source.of_days
        self._found[number] = _Both(
            _doubt(days, options, taken._replace(time=time), 0),
            _doubt(days, options, source.of_year, _NEAR_DAYS),
        )

    def copy(self, source: int, number: int, time: Span) -> None:
        """Make a time just as sure as the one whose day it takes."""
        self._found.pop(number, None)
        if both := self._found.get(source):
            self._found[number] = both._replace(of_days=both.of_days._replace(time=time))

    def found(self) -> list[Doubt]:
        return [both.of_days for both in self._found.values()]
