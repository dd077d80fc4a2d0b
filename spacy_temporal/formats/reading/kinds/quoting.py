"""Find the earlier messages that an email quotes or forwards, with their dates and writers."""

import re
from bisect import bisect_right
from collections import deque
from itertools import groupby
from typing import NamedTuple

from ....errors import TemporalError
from ..dates import MOMENT, read_moment
from ..draft import Draft, Piece
from ..records import MAX_DEPTH, Record, Section, too_deep
from ..wrapping import unwrap

_QUOTE_MARKS = re.compile(r"(?: {0,3}>)+ ?")
_FIELD = r"[ \t]*\*?(?:From|Sent|Date|To|Cc|Bcc|Reply-To|Subject|Importance):\*?"
_RULE = r"[ \t]*(?:[-_]{3}[^\n]{0,80}|Begin forwarded message:)\n{1,3}"
_MORE_ADDRESSES = rf"(?:(?!{_FIELD})(?=[^\n]{{0,200}}[@;])[^\n]{{1,400}}\n){{0,20}}"
_FIELDS = rf"(?:{_FIELD}[^\n]*\n{_MORE_ADDRESSES}\n?){{1,9}}{_FIELD}[^\n]*"
_WROTE = r"(?:On (?=[^\n]{0,40}\d)[^\n]{0,200}\n)?[^\n]{0,300}\b(?:wrote|writes)"
_OPENER = re.compile(rf"^(?:{_RULE})?(?P<fields>{_FIELDS})|^(?P<line>{_WROTE}):[ \t]*$", re.M)


class _Quote(NamedTuple):
    start: int
    depth: int
    date: str | None = None
    author: str | None = None


def person_name(address: str) -> str | None:
    """Return "Ann Lee" for `"Lee, Ann" <ann@example.org>`, or else the address."""
    address = " ".join(address[:500].split())
    name = re.split(r"<|\[mailto:| on behalf of ", address, flags=re.I)[0].strip(" \"'*,")
    if found := re.fullmatch(r"\S+@\S+ \((.+)\)", name):
        name = found[1]
    if found := re.fullmatch(r"([^\s,@]+), ((?!Inc|Ltd|LL[CP]|[JS]r\b)[^,@(]+)", name):
        name = f"{found[2]} {found[1]}"
    found = re.search(r"[^\s<\[:]+@[^\s>\]]+", address)
    return name or (found[0] if found else None)


def add_plain(draft: Draft, text: str) -> None:
    """Add a plain body, without the marks that set its quoted lines apart."""
    lines = []
    for line in text.split("\n"):
        marks = found[0] if (found := _QUOTE_MARKS.match(line)) else ""
        lines.append((marks.count(">"), line[len(marks) :]))
    outer = draft.quote_depth
    for depth, own in groupby(lines, lambda pair: pair[0]):
        if depth > MAX_DEPTH:
            raise too_deep()
        draft.quote_depth = outer + depth
        draft.add(unwrap("\n".join(line for _, line in own)).strip())
    draft.quote_depth = outer


def _read_opener(opener: re.Match[str], draft: Draft) -> tuple[str | None, str | None]:
    """Return the date and the writer that a block of headers or an "X wrote:" line gives."""
    if opener["fields"]:
        fields = dict(reversed(re.findall(r"(?m)^\W*(\w+):\*?(.*)", opener["fields"])))
        who = fields.get("From", "")
        moment = MOMENT.search(" ".join((fields.get("Sent") or fields.get("Date", "")).split()))
    else:
        line = " ".join(opener["line"].split()[:-1])
        moment = MOMENT.search(line)
        who = re.sub(r"^\W*([A-Z]{2,4}([-+]\d+)?, )?", "", line[moment.end() :]) if moment else line
        if not moment and line.startswith("On "):
            who = line.rpartition(",")[2]
    try:
        return moment and read_moment(moment, draft.day_first), person_name(who)
    except TemporalError as error:
        draft.warnings.append(f"A quoted message has no date. {error}")
        return None, person_name(who)


class _Finder:
    def __init__(self) -> None:
        self.sections: list[Section] = []
        self._open: list[_Quote] = []
        self._latest: dict[int, _Quote] = {}  # By depth. A reply may break a quotation up.

    def close(self, depth: int, end: int) -> None:
        while self._open and self._open[-1].depth >= depth:
            start, _, date, author = self._open.pop()
            if start < end:
                self.sections.append(Section(start, end, date, author, "quoted"))

    def open(self, quote: _Quote, end_before: int) -> None:
        self.close(quote.depth, end_before)
        self._open.append(quote)
        self._latest = {n: x for n, x in self._latest.items() if n < quote.depth}
        self._latest[quote.depth] = quote

    def enter(self, piece: Piece, end_before: int) -> None:
        depth = piece.quote_depth
        self.close(depth + 1, end_before)
        if depth > (self._open[-1].depth if self._open else 0):
            self._open.append(self._latest.get(depth, _Quote(0, depth))._replace(start=piece.start))


def _find_quotes(draft: Draft) -> list[Section]:
    text, finder, end = draft.text, _Finder(), 0
    openers = deque(_OPENER.finditer(text))
    for piece, following in zip(draft.pieces, [*draft.pieces[1:], None], strict=False):
        finder.enter(piece, end)
        while openers and openers[0].start() < piece.end:
            opener = openers.popleft()
            start, depth = opener.start(), piece.quote_depth
            if opener.end() >= piece.end and following and following.quote_depth > depth:
                depth = following.quote_depth
            elif "From:" not in opener[0] and not (
                opener[0].lstrip().startswith("On ") and re.search(r"\d:\d\d|@", opener[0])
            ):
                continue  # As in "Darwin wrote:", which is the sender's own prose.
            gap = text[max(start - 100, 0) : start]
            quote = _Quote(start, depth, *_read_opener(opener, draft))
            finder.open(quote, start - len(gap) + len(gap.rstrip()))
        end = piece.end
    finder.close(0, end)
    return finder.sections


def with_quotes(record: Record, draft: Draft) -> Record:
    """Add the quoted sections. A heading or a row of layout that one cuts across is dropped."""
    quotes = _find_quotes(draft)
    edges = sorted(edge for quote in quotes for edge in quote[:2])
    kept = (
        x for x in record.sections if bisect_right(edges, x.start) == bisect_right(edges, x.end - 1)
    )
    record.sections = sorted([*quotes, *kept], key=lambda each: (each.start, -each.end))
    return record
