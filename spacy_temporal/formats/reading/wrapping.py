"""Join lines that an editor, a mailer or a printer broke, and mend the words that it split."""

import re
from functools import cache, cached_property
from itertools import groupby, pairwise
from typing import Any

from .dates import opens_with_date

_WIDTHS = range(30, 133)  # At which editors and mailers wrap.
_PAGE_WIDTH = 60  # Few notes or list items are this long.
LIST_ITEM = re.compile(r"\s*([-*\u2022\u25aa\u25cf\u25e6\uf0b7>]|\d{1,2}[.)]|\([a-z\d]{1,3}\))\s")
_SENTENCE_END = re.compile(r"[.!?:\u2026][\"'\u201d\u2019)\]_*]*\s*$")
_OPEN_END = re.compile(
    r"(\w[-,;\u2014]|\b(a|an|and|as|at|between|by|for|from|had|has|her|his|in|into|is|of|on|or"
    r"|since|than|that|the|their|till|to|until|was|were|with|Mrs?\.?|Dr\.?))\s*$"
)
_FIELD = re.compile(r"\*?(From|To|Cc|Sent|Dated?|Subject):|-{3}|_{3}")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_TAIL = 60  # Only a line's end is searched, so that time stays linear.


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line.rstrip()[-_TAIL:]))


def runs_on(line: str, following: str) -> bool:
    """Say whether the break between two lines falls plainly inside a sentence."""
    return following.lstrip()[:1].islower() or bool(_OPEN_END.search(line.rstrip()[-_TAIL:]))


@cache
def _dictionary() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker()


class Joiner:
    """Joins the lines of one text, whose own spellings count for more than the dictionary's."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _words(self) -> set[str]:
        return {match[0].lower() for match in _WORD.finditer(self._text)}

    def _is_one_word(self, first: str, second: str) -> bool:
        if f"{first}-{second}" in self._words:
            return False
        if first + second in self._words or first + second in _dictionary():
            return True
        return not (first in _dictionary() and second in _dictionary())

    def lead_in(self, line: str, following: str) -> str:
        """Return the line as it stands when `following` comes straight after it."""
        line = line.rstrip()
        if line.endswith("\u00ad"):
            return line[:-1]
        first = re.search(r"([^\W\d_]+)-$", line[-_TAIL:])
        second = re.match(r"[^\W\d_]+", following)
        if first and second:
            if second[0] in ("and", "or"):  # As in "pre- and post-war".
                return f"{line} "
            is_same_case = second[0].islower() or (first[1] + second[0]).isupper()
            if is_same_case and self._is_one_word(first[1].lower(), second[0].lower()):
                return line[:-1]
        has_dash = re.search(r"\w[-\u2013]$|\S(--|\u2014)$", line[-3:]) or re.match(
            r"\u2014\w", following
        )
        return line if has_dash else f"{line} "


def _joins(lines: list[str], width: int) -> list[bool]:
    """Say of each break in one paragraph whether wrapping made it."""
    pairs = list(pairwise(lines))
    is_full = [
        len(line.rstrip()) + len(following.split()[0]) >= 0.9 * width
        and not (LIST_ITEM.match(following) or _FIELD.match(following))
        for line, following in pairs
    ]
    is_plain = [runs_on(*pair) for pair in pairs]
    is_dated = [opens_with_date(line) for line in lines]
    is_wrapped = any(full and plain for full, plain in zip(is_full, is_plain, strict=True)) or (
        width >= _PAGE_WIDTH
        and ends_sentence(lines[-1])
        and any(full and not ends_sentence(x) for full, x in zip(is_full, lines, strict=False))
    )
    joins = []
    for (line, _), full, plain, dated in zip(pairs, is_full, is_plain, is_dated[1:], strict=True):
        opens_entry = dated and not plain and (is_dated[0] or ends_sentence(line))
        joins.append(is_wrapped and full and not opens_entry)
    return joins


def unwrap(text: str) -> str:
    """Undo hard wrapping: join a line to the next if that one's first word would not have fitted.

    Notes, lists and logs are left alone: a paragraph is joined only if it reads as wrapped prose.
    """
    lines = text.split("\n")
    lengths = sorted(len(line.rstrip()) for line in lines if " " in line.strip())
    width = lengths[len(lengths) * 98 // 100] if lengths else 0
    if width not in _WIDTHS:
        return text
    joins: list[bool] = []
    for is_blank, group in groupby(lines, lambda line: not line.strip()):
        own = list(group)
        is_log = len(own) > 5 and not any(re.search(r"[.!?](\W|$)", line) for line in own)
        joins += [False] * len(own) if is_blank or is_log else [*_joins(own, width), False]
    joiner, parts = Joiner(text), lines[:1]
    for is_joined, line in zip(joins, lines[1:], strict=False):
        if is_joined:
            parts[-1:] = [joiner.lead_in(parts[-1], line.lstrip()), line.lstrip()]
        else:
            parts += ["\n", line]
    return "".join(parts)
