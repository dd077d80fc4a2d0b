"""Choose each expression's anchor and direction, reading a Doc from start to end."""

import re
from dataclasses import replace

from spacy.tokens import Doc, Span

from ..expressions.anchoring import Anchor, resolve
from ..expressions.expression import Expression
from ..grammar import clauses
from ..grammar.clauses import FUTURE, PAST, PRESENT

_OPENING_SENTENCES = 2
_STILL_TO_COME = {"due", "effective", "payable"}
_PUTTING_OFF = {"put", "extend", "give", "have", "move", "push"}


def direction_of(span: Span) -> int:
    before = [token.lower_ for token in span.doc[max(0, span.start - 2) : span.start]]
    if "since" in before:
        return PAST
    verb = clauses.governing_verb(span.root)
    is_arranged = verb is not None and clauses.lemma(verb) in clauses.ARRANGED | _PUTTING_OFF
    if _STILL_TO_COME.intersection(before) or (
        is_arranged and {"for", "until", "till", "to"} & set(before)
    ):
        return FUTURE
    tense = clauses.tense(span.root)
    if verb is not None and clauses.lemma(verb) in ("schedule", "slate") and verb.i < span.start:
        return FUTURE
    if span.root.dep_ == "poss":  # "Wednesday's ruling" is not dated by the verb.
        return PRESENT if tense == FUTURE else PAST
    if tense == PRESENT and verb is not None and span.root.dep_ in ("pobj", "npadvmod", "nummod"):
        is_finite = verb.tag_ in ("VBZ", "VBP") or clauses.auxiliaries(verb)
        return FUTURE if is_finite and span.root.head.lower_ in ("on", "until", "by") else PRESENT
    return tense


def _is_after(anchor: Anchor, today: Anchor) -> bool:
    return (anchor.year, anchor.month or 0, anchor.day or 0) > (
        today.year,
        today.month or 12,
        today.day or 31,
    )


class Story:
    """Follows the date that a text has reached, and whether that or the document's date rules."""

    def __init__(self, doc: Doc, expressions: list[Expression], sentences: list[int]) -> None:
        self.today = Anchor.from_value(doc._.document_date)
        self.last: Anchor | None = None  # The story's last date.
        self.last_sentence = 0
        self.is_dateline = False
        # The date named last, for "two years later", with the last sentence that it serves.
        self.latest: tuple[int, Anchor] | None = None
        self.n_from_today = self.n_from_story = 0
        n_old = sum(not self._is_near_today(Anchor(e.year, e.month)) for e in expressions if e.year)
        recent = [
            sentence
            for e, sentence in zip(expressions, sentences, strict=True)
            if (e.shift or e.weekday) and e.in_story is None and not e.day
        ]
        # An obituary is full of old dates, but opens as any report does.
        self.opens_as_news = bool(self.today and recent and recent[0] < _OPENING_SENTENCES)
        self.is_history = n_old >= 4 * max(len(recent), 1) and not self.opens_as_news

    def _is_near_today(self, anchor: Anchor) -> bool:
        today = self.today
        if today is None or anchor.month is None:
            return today is not None and anchor.year >= today.year
        return 12 * (today.year - anchor.year) + (today.month or 0) - anchor.month <= 2

    @property
    def _is_news(self) -> bool:
        is_current = self.opens_as_news or 2 * self.n_from_today >= max(self.n_from_story, 1)
        return self.today is not None and is_current and not self.is_history

    def _follows_story(
        self, span: Span, expression: Expression, direction: int, sentence: int
    ) -> bool:
        if expression.in_story:
            return True
        if self.last is None or expression.short_year is not None:
            is_plain = expression.short_year is None and not expression.shift
            return self.today is None or (self.is_history and is_plain)
        is_deictic = expression.in_story is None and (
            expression.shift or expression.side is not None
        )
        if is_deictic:  # "next year" may be the story's, but "yesterday" never is.
            is_next = (expression.shift or (expression.side,))[0] == 1 and direction == PAST
            return is_next and not self._is_news and expression.shift != (1, "D")
        if self.today is None:
            return True
        is_bare_day = expression.day and not expression.month
        if is_bare_day and sentence - self.last_sentence <= 1 and self.last.month:
            return True
        if self._is_near_today(self.last):
            return False
        if direction == FUTURE and clauses.is_still_ahead(span.root):
            return False
        is_by_week = expression.weekday and not expression.month
        if is_by_week and (self._is_news or self.last.day is None):
            return self.is_history
        # In news, a date from the background holds the story only briefly.
        is_fresh = sentence - self.last_sentence <= (1 if self.last.month else 0)
        return not self._is_news or (is_fresh and direction == PAST)

    def enter(self, today: Anchor | None, sentence: int) -> None:
        """Start a section, whose date is "today" from now on."""
        self.today = self.last = today
        self.last_sentence, self.latest, self.is_dateline = sentence, None, False
        self.opens_as_news, self.is_history = today is not None, False

    def resolve(self, span: Span, expression: Expression, sentence: int) -> str | None:
        """Return the expression's value, and move the story on to it."""
        if expression.fixed or expression.kind != "DATE":
            return expression.fixed
        direction = direction_of(span)
        if expression.year is not None:
            is_bc = self.last and self.last.year < 0 < expression.year < 1000
            if is_bc and not re.search(r"A\.?D|CE", span.text):
                expression = replace(expression, year=-expression.year)
            value, from_today = resolve(expression, None, direction), False
        elif expression.is_bare_clock:
            is_fresh = self.last and (self._is_news or sentence - self.last_sentence <= 3)
            is_due = direction != PAST and not self.is_history and (self._is_news or not self.last)
            return resolve(expression, self.today if is_due else self.last if is_fresh else None, 0)
        elif self._follows_story(span, expression, direction, sentence):
            value, from_today = self._from_story(span, expression, direction, sentence), False
        else:
            value, from_today = self._from_today(span, expression, direction), True
        if not (
            expression.shift
            and expression.shift[0] < 0
            and (expression.in_story or expression.shift[1] == "Y")
        ):
            self._move(span, Anchor.from_value(value), from_today, sentence)  # Else a glance back.
        return value

    def _from_today(self, span: Span, expression: Expression, direction: int) -> str | None:
        weekday = self.today and self.today.day and self.today.as_date().isoweekday()
        is_yesterday = expression.weekday and weekday == expression.weekday % 7 + 1
        if is_yesterday and direction == FUTURE and not clauses.is_still_ahead(span.root):
            direction = PAST  # What "was to come on Monday", said on a Tuesday, was due by now.
        return resolve(expression, self.today, direction)

    def _from_story(
        self, span: Span, expression: Expression, direction: int, sentence: int
    ) -> str | None:
        anchor = self.last
        if expression.in_story and self.latest and sentence <= self.latest[0]:
            anchor = self.latest[1]
        if anchor is None and (self._is_news or self.n_from_story == 0) and not expression.clock:
            # "A year earlier", in a report that has named no date, counts from the report's.
            anchor = self.today if expression.shift and expression.shift[0] < 0 else None
        if not self.is_dateline:
            verb = clauses.governing_verb(span.root)
            looks_back = verb is not None and clauses.is_past_perfect(verb)
            has_since = span.start and span.doc[span.start - 1].lower_ == "since"
            # A story moves forward, but a month that it names is seldom most of a year ahead.
            direction = PAST if looks_back or has_since else FUTURE
            if anchor and anchor.month and expression.month and expression.side is None:
                months_back = anchor.month - expression.month
                if direction == FUTURE and 0 <= months_back <= 6:
                    return resolve(replace(expression, year=anchor.year), None, direction)
            elif expression.day and not expression.month:
                direction = PRESENT if direction == FUTURE else direction
        return resolve(expression, anchor, direction)

    def _move(self, span: Span, anchor: Anchor | None, from_today: bool, sentence: int) -> None:
        if anchor is None:
            return
        is_coarser = self.last and anchor == (self.last.year, None, None)
        self.latest = sentence + 2 * (not is_coarser and not clauses.is_aside(span.root)), anchor
        from_today = from_today or self._is_near_today(anchor)
        self.n_from_today += from_today
        self.n_from_story += not from_today
        is_ahead = self.today is not None and anchor.day and _is_after(anchor, self.today)
        if clauses.is_aside(span.root) and (self.last or (self.today and not self.is_history)):
            return
        if self.last and (is_ahead or (from_today and not self._is_news)):
            return
        # A bare year that the story is in, or has long passed, does not unseat a fuller date.
        years_back = self.last.year - anchor.year if self.last and self.last.month else -1
        if anchor.month or not (years_back == 0 or (years_back > 5 and self.is_history)):
            self.last = anchor
        self.last_sentence = sentence
        self.is_dateline = clauses.governing_verb(span.root) is None and sentence == 0
