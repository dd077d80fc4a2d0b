"""The list of topics under a chapter's heading. It names people and places, but tells nothing."""

import re

from spacy.tokens import Doc

from ..annotations.memo import once_a_doc

_PARAGRAPH = re.compile(r"(?:[^\n]|\n(?![^\S\n]*\n))+")
_HEADING = re.compile(r"(?:CHAPTER|Chapter|LETTER|Letter) [IVXLC\d]+\b.{0,60}")
_DASH = re.compile(r"--|\u2014")
_MIN_TOPICS, _MAX_LETTERS = 3, 100


def _is_synopsis(paragraph: str, before: str) -> bool:
    is_headed = _HEADING.fullmatch(before) is not None
    if not (is_headed or paragraph.isupper()):
        return False
    topics = [each.strip() for each in _DASH.split(paragraph)]
    if any(map(str.isdigit, "".join(topics[:2]))):  # A diary's heading, or a dateline.
        return False
    are_titles = all(len(each) < _MAX_LETTERS and not each[:1].islower() for each in topics)
    return are_titles and len(topics) >= _MIN_TOPICS - (is_headed and paragraph.isupper())


@once_a_doc
def synopsis_tokens(doc: Doc) -> frozenset[int]:
    found: set[int] = set()
    before, text = "", doc.text
    for match in _PARAGRAPH.finditer(text) if _DASH.search(text) else ():
        if _is_synopsis(match[0], before):
            span = doc.char_span(*match.span(), alignment_mode="expand")
            found.update(range(span.start, span.end) if span else ())
        before = match[0].strip() or before
    return frozenset(found)
