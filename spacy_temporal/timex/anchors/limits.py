"""The values that the words themselves rule out, whatever the network believes."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise

from spacy.tokens import Span

from ...expressions.anchoring import Anchor, resolve
from ...expressions.expression import Expression
from ...expressions.values import Days, days_of
from ...grammar import clauses
from ..asides import aside_of, dates_a_message
from ..reading import RANGE_LINK, words_before
from ..story import direction_of
from ..valuing import Reading
from .candidates import Question

_MAX_RUN, _MAX_OVERRUN, _MAX_IN_POST = timedelta(7), timedelta(10), timedelta(365)
_LATE_HOUR, _EARLY_HOUR = 19, 6


def _is_weekday(expression: Expression) -> bool:
    return bool(expression.weekday) and expression == Expression(
        weekday=expression.weekday, clock=expression.clock
    )


def _runs_on(before: Reading, own: Reading) -> bool:
    """Weekdays in a range, or in a list of plans, run forward."""
    if not (_is_weekday(before.expression) and _is_weekday(own.expression)):
        return False
    between = own.span.doc[before.span.end : own.span.start]
    if RANGE_LINK.fullmatch(between.text):
        return True
    is_one_clause = not any(t.is_sent_start or clauses.is_verb(t) for t in between)
    is_listed = is_one_clause and not own.span[0].is_sent_start
    return is_listed and clauses.tense(before.span.root) != clauses.PAST


def _passes_midnight(before: Reading, own: Reading) -> bool:
    """A story that goes from "2310" to "0140" has reached the next day."""
    old, new = (each.expression.clock or "" for each in (before, own))
    if not (own.expression.is_bare_clock and old[:2].isdigit() and new[:2].isdigit()):
        return False
    is_night = int(old[:2]) >= _LATE_HOUR and int(new[:2]) <= _EARLY_HOUR
    is_step = direction_of(own.span) != clauses.FUTURE and not aside_of(own.span, "")
    return is_night and is_step and bool(before.value)


def _is_told_as_past(time: Span) -> bool:
    """Say whether the time is that of its own verb, in the simple past."""
    verb = clauses.governing_verb(time.root)
    if verb is None or direction_of(time) != clauses.PAST:
        return False
    is_own = time.root.head == verb or (
        time.root.head.head == verb and time.root.head.lower_ in ("on", "in")
    )
    return is_own and (clauses.auxiliaries(verb) or [verb])[0].tag_ == "VBD"


def _is_foretold(time: Span) -> bool:
    """Say whether the time is that of its own "will", or a farewell's: "Good-bye till May"."""
    verb, lead = clauses.governing_verb(time.root), words_before(time, 1)
    if verb is None:
        return lead in ("till", "until")
    is_own = time.root.head.head == verb and lead in ("on", "in", "before", "by", "till", "until")
    return is_own and any(each.lower_ in clauses.WILL for each in clauses.auxiliaries(verb))


def _tests(own: Reading, before: Reading | None, question: Question, days: Days) -> Iterator[bool]:
    span, expression, by_rule, _ = own
    today, reached = days_of(question.today), days_of(question.reached)
    is_step = expression.in_story and expression.shift == (1, "D") and question.is_on_line
    is_deadline = "by" in words_before(span, 1).split() and not expression.shift
    if reached and (is_step or (is_deadline and expression.month and not today)):
        yield days[1] >= reached[0]
    if reached and expression.in_story and expression.shift == (0, "Y") and question.is_on_line:
        yield days[0].year <= reached[1].year and reached[0].year <= days[1].year
    if reached and before and question.is_on_line and _passes_midnight(before, own):
        yield days[0] > reached[0]
    if expression.day and expression.weekday:
        yield days[0].isoweekday() == expression.weekday
    if question.chapter and expression.month and not (expression.shift or expression.side):
        yield question.chapter[0] <= days[1] and days[0] <= question.chapter[1]
    if before and (last := days_of(before.value)) and _runs_on(before, own):
        yield timedelta() <= days[0] - last[0] <= _MAX_RUN
    if today and expression.side and expression.weekday and not expression.in_story:
        yield days != today  # "Next Tuesday" is not today.
    if today and expression.day and not expression.shift and dates_a_message(span):
        yield today[0] - _MAX_IN_POST <= days[0] <= today[1]
    is_plain = not (expression.shift or expression.side or expression.is_bare_clock)
    if is_plain and today and not question.has_passed and "since" in words_before(span, 2).split():
        yield days[0] <= today[1]
    if is_plain and today and today[0] == today[1] and expression.month and _is_foretold(span):
        yield days[1] >= today[0]
    if (
        question.is_history
        and expression.in_story is not None
        and direction_of(span) == clauses.PAST
    ):
        yield not (today and days[0].year >= today[0].year - 1)
    if is_plain and today and today[0] == today[1] and (ruled := days_of(by_rule)):
        is_ahead = direction_of(span) == clauses.FUTURE and clauses.is_still_ahead(span.root)
        is_sure = expression.weekday or clauses.tense(span.root) == clauses.FUTURE
        if is_ahead and is_sure and ruled[1] >= today[0]:
            yield days[1] >= today[0]
        elif not question.has_passed and _is_told_as_past(span):
            yield days[0] - today[0] <= (timedelta() if _is_weekday(expression) else _MAX_OVERRUN)


def allowed_values(
    values: list[str], own: Reading, before: Reading | None, question: Question
) -> list[str]:
    """Apply each test in turn, unless no value would pass it."""
    # A speaker's "today" is not the historian's, nor a life's "May" that of its book's year.
    is_yearless = own.expression.month and not own.expression.side
    if (question.is_history and question.is_quoted) or (
        question.is_published_later and is_yearless
    ):
        values = [value for value in values if "today" not in question.options[value]]
    results = {v: list(_tests(own, before, question, d)) for v in values if (d := days_of(v))}
    for number in range(max(map(len, results.values()), default=0)):
        values = [v for v in values if v in results and results[v][number]] or values
    return values


def clocks_before_days(readings: list[Reading]) -> Iterator[tuple[int, int, str | None]]:
    """A time of day takes the day that its clause goes on to name. Yield both, and its value."""
    for number, (clock, day) in enumerate(pairwise(readings)):
        if clock.is_settled or not clock.expression.is_bare_clock or day.expression.clock:
            continue
        anchor, verb = Anchor.from_value(day.value), clauses.governing_verb(clock.span.root)
        is_own = verb is not None and verb == clauses.governing_verb(day.span.root)
        if anchor and anchor.day and is_own and day.span.doc[day.span.start - 1].lower_ == "on":
            yield number, number + 1, resolve(clock.expression, anchor, clauses.PRESENT)
