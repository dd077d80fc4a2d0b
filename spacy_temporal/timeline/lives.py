"""Life dates in brackets, as in "Ida Roe (1801-1874)", which tell of a birth and a death."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from spacy.tokens import Doc, Span, Token

from ..annotations.given import given_spans, put_spans
from ..annotations.storage import EVENTS, get_events, get_times, in_text_order
from ..annotations.whens import Bounds
from ..expressions.values import days_of
from ..timex.reading import link_between

BIRTH, DEATH = "birth", "death"

_DASHES = {"-", "--", "\u2013", "\u2014"}
_REACH_WORDS, _LEAD_WORDS = 20, 40
_TO_THE_END = re.compile(r"(?:until|till) h(?:is|er)", re.IGNORECASE)
_ABBREVIATED = re.compile(r"(?<!\d)(?<!\d )(?:[\w,;] |\()_?([bd])\._?(?: on| in)?$")
_ABBREVIATION_WORDS = 7
_MAX_YEARS, _MIN_BARE_YEARS = 115, 21  # A shorter run of bare years is more likely a reign.


def _follows_a_name(first: Span) -> bool:
    """The dates open their bracket, or follow other names and a semicolon."""
    doc = first.doc
    before = doc[max(0, first.start - _REACH_WORDS) : first.start]
    opening = next((t.i for t in reversed(before) if t.text in ("(", ")")), 0)
    if not opening or doc[opening].text != "(" or before[-1].text not in ("(", ";"):
        return False
    name = doc[opening - 1]
    return name.ent_type_ == "PERSON" or (
        name.pos_ == "PROPN" and name.ent_type_ != "EVENT" and _is_described(first)
    )


def _is_described(first: Span) -> bool:
    following = first.doc[first.end : first.end + _REACH_WORDS].text
    return following.partition(")")[2].startswith((" was a", " was the", ".-", ".\u2014"))


def _pairs(doc: Doc) -> Iterator[tuple[Span, Span, str, str]]:
    """Yield the times of two ends, which may be one span, and their values."""
    times = get_times(doc)
    for time in times:
        first, _, last = time.kb_id_.partition("/")
        if last:
            yield time, time, first, last
    for time, following in pairwise(times):
        if link_between(time, following).strip() in _DASHES:
            yield time, following, time.kb_id_, following.kb_id_


def find_lives(doc: Doc) -> Iterator[tuple[Span, Bounds]]:
    """Yield each birth and death as an event, whose `kb_id` says which, with its days."""
    for first, last, *values in _pairs(doc):
        born, died = map(days_of, values)
        if not (born and died and last.end < len(doc) and _follows_a_name(first)):
            continue
        least = 0 if born[0] == born[1] else _MIN_BARE_YEARS
        if least <= died[0].year - born[0].year <= _MAX_YEARS:
            end = last.end - (len(last) > 1 or last.start != first.start)  # Else the bracket.
            birth = Span(
                doc,
                first.start,
                first.start + 1 if first == last else first.end,
                "OCCURRENCE",
                kb_id=BIRTH,
            )
            death = Span(
                doc, end if first == last else last.start, end + 1, "OCCURRENCE", kb_id=DEATH
            )
            yield birth, Bounds(*born, "stated", first)
            yield death, Bounds(*died, "stated", last)


def abbreviated_lives(doc: Doc) -> Iterator[tuple[Span, Bounds]]:
    """Yield the births and deaths of a reference book: "b. 1801", "he _d._ on 9 June 1874"."""
    for time in get_times(doc):
        lead = doc[max(0, time.start - _ABBREVIATION_WORDS) : time.start]
        if (days := days_of(time.kb_id_)) and (match := _ABBREVIATED.search(lead.text)):
            word = next(t for t in lead if t.idx + len(t) > lead.start_char + match.start(1))
            kind = BIRTH if match[1] == "b" else DEATH
            event = Span(doc, word.i, word.i + 1, "OCCURRENCE", kb_id=kind)
            yield event, Bounds(*days, "stated", time)


def retold_lives(doc: Doc) -> Iterator[tuple[Token, Bounds]]:
    """A life that opens with its dates later has "Roe was born in Bath" and "until her death"."""
    ends = list(islice(find_lives(doc), 2))
    if not ends or ends[0][0].start > _LEAD_WORDS:
        return
    (event, birth), (_, death) = ends
    names = {t.lower_ for t in doc[: event.start] if t.pos_ == "PROPN"}
    is_first = True
    for word in doc[event.end :]:
        if word.lower_ == "born":
            subjects = {t.lower_ for t in word.lefts if t.dep_ == "nsubjpass"}
            if is_first and subjects & {*names, "he", "she"}:
                yield word, birth._replace(basis="carried")
            is_first = False
        elif word.lower_ == "death" and _TO_THE_END.fullmatch(doc[word.i - 2 : word.i].text):
            yield word, death._replace(basis="carried")


def all_lives(doc: Doc) -> list[tuple[Span, Bounds]]:
    return [*find_lives(doc), *abbreviated_lives(doc)]


def add_lives(doc: Doc) -> None:
    """Add the births and deaths to the events, unless the user gave those."""
    if given_spans(doc, EVENTS) is None and (lives := all_lives(doc)):
        put_spans(doc, EVENTS, in_text_order([*get_events(doc), *(event for event, _ in lives)]))
