"""Quotations, and the word that names whoever speaks in each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Doc, Span, Token

from ..grammar.clauses import lemma
from .reports import credited, subject_of
from .words import FIRST, PRONOUNS, QUOTING

_CLOSERS = {'"': '"\u201d', "\u201c": '\u201d"', "``": "'\"", "'": "'\u2019", "\u2018": "\u2019'"}
_STUCK_OPENER = re.compile(r'(?:--|[\u2014:])(\u201c|"(?=\w))')
_STUCK_CLOSER = re.compile(r'(\u201d|(?<=[\w.,;!?])"(?=--|[\u2014\[]))')
_REACH_AFTER, _REACH_BEFORE = 10, 40  # In tokens, from a quotation to its verb of saying.
_MAX_TOKENS = 1500
_DOUBLE = set('"\u201c\u201d')


@dataclass(eq=False)
class Quotation:
    span: Span  # With its marks.
    source: Token | None = None
    opening: "Quotation | None" = None  # The first of the speaker's turn, if this goes on with it.


def is_break(token: Token) -> bool:
    return token.is_space and token.text.count("\n") > 1


def _opening_mark(token: Token) -> str | None:
    """Return the mark that opens a quotation. The tokenizer leaves some inside a word."""
    text = token.text
    if text.isalnum() or token.i + 1 == len(token.doc):
        return None
    if text not in _CLOSERS:
        stuck = _STUCK_OPENER.search(text)
        return stuck[1] if stuck and (stuck.end() < len(text) or not token.whitespace_) else None
    before = token.nbor(-1).text_with_ws[-1] if token.i else " "
    is_placed = not token.whitespace_ and (before.isspace() or before in "([-\u2014:")
    return text if is_placed or text in ("\u201c", "``") else None


def _closes(token: Token, mark: str) -> bool:
    if token.text.strip("'\"\u2019\u201d"):
        stuck = _STUCK_CLOSER.search(token.text)
        return stuck is not None and stuck[1] in _CLOSERS[mark]
    if token.text[0] not in _CLOSERS[mark]:
        return False
    before = token.nbor(-1)
    if mark in ("'", "\u2018"):  # Not the apostrophe of "the boys' room".
        return not before.whitespace_ and not (before.text.endswith("s") and token.tag_ == "POS")
    return not (before.whitespace_ and _opening_mark(token))


def _closes_later(gap: Token, mark: str, start: int) -> bool:
    """Say whether a quoted letter goes on with no mark at each paragraph, until one ends in it."""
    if mark not in ('"', "\u201c"):
        return False
    rest = gap.doc[gap.i + 1 : max(gap.i + 1, start + _MAX_TOKENS)]
    last = next((each for each in rest if not _DOUBLE.isdisjoint(each.text)), None)
    return last is not None and _closes(last, mark) and not _opening_mark(last)


def _marked(doc: Doc) -> Iterator[tuple[Span, bool]]:
    """Yield each outermost quotation, and whether it runs on from the paragraph before."""
    start, mark, runs_on = 0, None, False
    for token in doc:
        if mark is None:
            start, mark = token.i, _opening_mark(token)
            runs_on = runs_on and (mark is not None or token.is_space)
        elif _closes(token, mark):
            yield doc[start : token.i + 1], runs_on
            reopens = len(token) > 3 and _opening_mark(token)  # As in: late?"--"Yes
            start, mark, runs_on = token.i + 1, reopens or None, False
        elif is_break(token) or token.i + 1 == len(doc) or token.i - start > _MAX_TOKENS:
            goes_on = doc[token.i + 1 : token.i + 2].text == mark
            if not goes_on and is_break(token) and _closes_later(token, mark, start):
                continue
            if (goes_on or (runs_on and mark not in ("'", "\u2018"))) and start < token.i:
                yield doc[start : token.i + (not token.is_space)], runs_on
            mark, runs_on = None, goes_on


def _source_after(words: Span) -> Token | None:
    """Read "she said", "said the clerk" and "according to Ann" after a quotation."""
    for token in words:
        if token.lower_ == "according":
            return credited(token)
        if token.pos_ == "VERB" and token.i == words.start + words[0].is_punct:
            if lemma(token) in QUOTING:
                following = token.doc[token.i + 1 : token.i + 8]
                nouns = (t for t in following if t.pos_ in ("NOUN", "PROPN", "PRON"))
                return next((t for t in nouns if t.dep_ not in ("compound", "poss")), None)
        elif token.pos_ == "VERB" and lemma(token) in QUOTING:
            subject = subject_of(token)
            if subject is not None and subject.i >= words.start:
                return subject
            return next(
                (
                    t
                    for t in reversed(words[: token.i - words.start])
                    if t.pos_ in ("PROPN", "PRON", "NOUN")
                ),
                None,
            )
    return None


def _outside(doc: Doc, start: int, stop: int, step: int) -> Span:
    """Return the words from `start` towards `stop`, as far as the sentence goes."""
    at = start
    while at != stop and not is_break(doc[at]) and doc[at].text not in (".", "!", "?"):
        at += step
    return doc[start:at] if step > 0 else doc[at + 1 : start + 1]


def _source(quotation: Span, low: int, high: int) -> Token | None:
    """`low` and `high` bound the words between this quotation and its neighbours."""
    doc = quotation.doc
    before = _outside(doc, quotation.start - 1, max(low, quotation.start - _REACH_BEFORE) - 1, -1)
    after = _outside(doc, quotation.end, min(high, quotation.end + _REACH_AFTER), 1)
    # After a full stop, or where a colon has brought the words in, what follows is a new sentence.
    is_over = len(quotation) > 1 and quotation[-2].text == "."
    is_over |= ":" in before[-2:].text and quotation[-2:-1].text in ("?", "!")
    if after and not is_over and (source := _source_after(after)) is not None:
        return source
    is_introduced = quotation.start > 1 and doc[quotation.start - 1].is_space
    if is_introduced and ":" in doc[max(0, quotation.start - 3) : quotation.start].text:
        before = _outside(
            doc, quotation.start - 2, max(low, quotation.start - _REACH_BEFORE) - 1, -1
        )
    verbs = [token for token in reversed(before) if token.pos_ == "VERB"]
    saying = [verb for verb in verbs if lemma(verb) in QUOTING]
    subjects = map(subject_of, saying or (verbs if ":" in before[-2:].text else ()))
    return next((each for each in subjects if each is not None and low <= each.i < high), None)


def _is_speech(span: Span) -> bool:
    """Tell someone's words from a title or a word held at arm's length."""
    is_clause = any(t.tag_ in ("VBD", "VBP", "VBZ", "MD") and not t.is_title for t in span)
    is_closed = (
        len(span) > 2 and span[-2].text in ",.!?" and (len(span) > 5 or span[-2].text in "!?")
    )
    return is_clause or is_closed or any(PRONOUNS.get(t.lower_) == FIRST for t in span)


def find_quotations(doc: Doc) -> list[Quotation]:
    marked = [each for each in _marked(doc) if each[1] or _is_speech(each[0])]
    found: list[Quotation] = []
    for n, (span, runs_on) in enumerate(marked):
        low = found[-1].span.end if found else 0
        high = marked[n + 1][0].start if n + 1 < len(marked) else len(doc)
        quotation = Quotation(span, None if runs_on else _source(span, low, high))
        if found and quotation.source is None and span.start - low <= _REACH_BEFORE:
            between = doc[low : span.start]
            is_same_turn = len(between) > 0 and not any(map(is_break, between))
            source = found[-1].source
            has_other = any(t.dep_ == "nsubj" and (source is None or t != source) for t in between)
            if runs_on or (is_same_turn and not has_other):
                quotation.opening = found[-1].opening or found[-1]
                if runs_on and quotation.opening.source is None:  # It may be named at the end.
                    quotation.opening.source = _source(span, span.start, high)
        found.append(quotation)
    return found
