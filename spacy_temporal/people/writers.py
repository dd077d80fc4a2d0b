"""Who writes each stretch of a document, and to whom."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..annotations.structure import get_given_sections, get_sections
from .mentions import NAME, NOUN, Mention
from .words import FAREWELLS, GREETINGS

_INTRODUCTION = re.compile(r"(?:\bI,|\b[Mm]y (?:full )?name is|(?i:\bstatement of)|From:)\s*$")
_STAMP = re.compile(r"\d:\d\d(?:\s*[AaPp][Mm])?\s*[-\]]$")
_ADDRESS = re.compile(r"\s*<[^<>]*@[^<>]*>")
_HEAD_TOKENS, _FOOT_TOKENS = 80, 40  # How far from its ends a letter names its two parties.


@dataclass(eq=False)
class Stretch:
    """Text with one writer: the name that came with it, or else a mention in it, or no one."""

    span: Span
    author: str | None = None
    signed: Mention | None = None
    addressee: Mention | None = None


def _words_before(mention: Mention, n_tokens: int) -> Span:
    return mention.span.doc[max(0, mention.span.start - n_tokens) : mention.span.start]


def _starts_line(mention: Mention) -> bool:
    before = _words_before(mention, 1)
    return not before or "\n" in before.text


def _rest_of_line(mention: Mention) -> str:
    after = mention.span.doc[mention.span.end : mention.span.end + 3]
    return after.text.partition("\n")[0].strip()


def _is_addressed(mention: Mention) -> bool:
    before = _words_before(mention, 3).text
    words = {token.lower_ for token in (*_words_before(mention, 2)[-1:], *mention.span)}
    if words & GREETINGS and _rest_of_line(mention)[:1] in ("", ",", ":", "-", "!", "\u2014"):
        return True
    if re.search(r"(?:^|\n)(?:To|TO):?$", before.rstrip(" ")):
        return ":" in before or len(_rest_of_line(mention)) < 2
    return mention.form == NAME and _starts_line(mention) and _rest_of_line(mention) == ","


def _is_signature(mention: Mention, end: int, is_letter: bool) -> bool:
    if mention.name is None or not mention.name.words:
        return False
    before = _words_before(mention, 6)
    takes_leave = any(token.lower_ in FAREWELLS for token in before)
    is_last = not any(token.is_alpha for token in mention.span.doc[mention.span.end : end])
    if not _starts_line(mention):
        return takes_leave and is_last and before[-1].is_punct
    is_alone = _rest_of_line(mention)[:1] in ("", ".", "|")
    is_place = mention.head.ent_type_ in ("GPE", "LOC", "FAC") and not is_last
    return is_alone and (takes_leave or (is_letter and not is_place))


def _labels_message(mention: Mention, start: int) -> bool:
    """Say whether a section opens like a chat's line: "3/4/21, 9:05 - Ann Lee:"."""
    before = mention.span.doc[start : mention.span.start]
    is_stamped = len(before) < 16 and _STAMP.search(before.text) is not None
    return mention.form == NAME and is_stamped and _rest_of_line(mention).startswith(":")


def _introduces_itself(mention: Mention, quoted: list[bool]) -> bool:
    if mention.form != NAME or quoted[mention.head.i]:
        return False
    before = _words_before(mention, 4).text
    found = _INTRODUCTION.search(before)
    if found and found[0].startswith("I,"):  # Not "Ann and I, Tom and Sue".
        is_listed = re.search(r"(?:and|,)\s*$", before[: found.start()])
        return _rest_of_line(mention).startswith(",") and not is_listed
    return found is not None and (
        found[0].startswith(("From", "My", "my")) or mention.span.start < 10
    )


def _parties(span: Span, own: list[Mention], quoted: list[bool]) -> Stretch:
    if sender := next((m for m in own[:8] if _labels_message(m, span.start)), None):
        return Stretch(span, None, sender)
    opening = (m for m in own if m.span.end <= span.start + _HEAD_TOKENS and m.form in (NAME, NOUN))
    addressee = next((m for m in opening if not quoted[m.head.i] and _is_addressed(m)), None)
    closing = (m for m in own if m.span.start >= span.end - _FOOT_TOKENS and m is not addressee)
    signed = next((m for m in own if _introduces_itself(m, quoted)), None) or next(
        (m for m in closing if _is_signature(m, span.end, addressee is not None)), None
    )
    return Stretch(span, None, signed, addressee)


def _given_authors(doc: Doc) -> list[str | None]:
    """Return each token's author, where the file's own structure tells it."""
    authors: list[str | None] = [None] * len(doc)
    for given in sorted(get_given_sections(doc), key=lambda each: each.start - each.end):
        span = doc.char_span(given.start, given.end, alignment_mode="expand")
        if span is not None and given.author:
            authors[span.start : span.end] = [given.author] * len(span)
    return authors


def _cuts(doc: Doc, authors: list[str | None]) -> Iterator[Span]:
    edges = {edge for each in get_sections(doc) for edge in (each.span.start, each.span.end)}
    edges.update(i for i in range(1, len(doc)) if authors[i] != authors[i - 1])
    return (doc[start:end] for start, end in pairwise(sorted({0, len(doc), *edges})))


def _shown(author: object) -> str | None:
    return " ".join(_ADDRESS.sub("", str(author or "")).split()) or None


def find_stretches(doc: Doc, mentions: list[Mention], quoted: list[bool]) -> list[Stretch]:
    """Cover the Doc with stretches.

    The file's word on a stretch comes first. Then comes the document's author, except in one
    letter among several that is signed, and then the name by which the text opens.
    """
    authors, ends = _given_authors(doc), [mention.span.end for mention in mentions]
    stretches = []
    for span in _cuts(doc, authors):
        own = mentions[bisect_left(ends, span.start + 1) : bisect_left(ends, span.end + 1)]
        stretches.append(_parties(span, own, quoted))
    author = _shown(doc._.document_author)
    introduced = (
        s.signed for s in stretches[:2] if s.signed and _introduces_itself(s.signed, quoted)
    )
    narrator = next(introduced, None)
    for stretch in stretches:
        is_own = stretch.signed is not None and stretch.span.start > 0
        stretch.author = _shown(authors[stretch.span.start]) or (None if is_own else author)
        stretch.signed = None if stretch.author else stretch.signed or narrator
    return stretches
