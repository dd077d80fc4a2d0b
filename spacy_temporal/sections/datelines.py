"""Find the lines that open a section: dated entries, letters' datelines and mail headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ..expressions.clocks import MILITARY
from ..expressions.expression import Expression
from ..expressions.words import SHORT_WEEKDAY, WEEKDAY
from .stamps import Stamp, read_stamp, with_range

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_LEAD = re.compile(
    r"[ >#\"'\u201c\u2018(\[|]*(?P<bullet>[-+\u2022\u2013\u00b7] +|(?:No\. )?\(?\d{1,3}[.)] +"
    r"(?=.{0,12}\d|On |[A-Z][a-z]+day))?[ \[]*"
    r"(?:(?:Dated?|Started|Entry)\b:? *|P\. ?S\.[ :\u2014-]*"
    r"|(?i:day) \d{1,3} *[-:,\u2013] *|(?:Early|Late|Mid)[ -])?"
)
_ARTICLE = re.compile(r"(?:[Tt]he|ye) +")
_STOP = re.compile(r" *(?:\)? *[.:?\]|\u2014\u2013]|--|- |\) *[,-]?(?= *$)|\(|, *$|\)? *$)")
_GOES_ON = re.compile(r", +(?!which|was|is|the day)| +(?:[A-Z\d\"\u201c]|[a-z]+(?:ed|ing)\b)")
_NEXT_TO_PLACE = re.compile(r",(?: +[A-Z][\w'-]*,?){1,4} *(?:\.|$)")
_NAME = r"[\[\"\u201c\u2018]?(?:[^\W\da-z]|\d+ )[\w.'\"\u201d\u2019-]*"
_LINKING = r"(?:near|of|on|at|in|the|de|la|le|off|upon|board|sea|camp|and)"
_PLACE = re.compile(
    rf"(?:{_NAME}|{_LINKING})(?:,? +(?:{_NAME}|{_LINKING})){{0,9}}[,.][\[\d\]\"'\u201d\u2019 ]*"
)
_NO_PLACE = re.compile(r"(?:In|By|From|Since|Until|Then|Yes|No|Born|Died|See|On(?! board))\b")
_BREAK = re.compile(r"[,.][\]\"'\u201d\u2019]?(?:\[\d+\])? +[\"\u201c]?")
_ADDRESSED = re.compile(
    r"\W*(?:[IVXLC\d]+\W+)?(?:T[oO] +(?:[A-Z]|h[ie][sr] |the )|Letter [IVXLC\d]+\b|LETTER\b)"
)
_GREETING = re.compile(r"\W*(?:my +)?(?:dear(?:est)?|sir|madam)\b", re.IGNORECASE)
_HEADER = re.compile(r"[ >]*(From|Sent|Date|To|Cc|Bcc|Subject|Importance|Attachments) *: *")
_WROTE = re.compile(r"[ >]*On +(?=.{6,200}\bwrote: *$)")
_SPEAKER = re.compile(
    r"\]? *-? *(?:\(?[^\W\da-z][\w.')-]{0,30} ){0,3}\(?[^\W\da-z][\w.')-]{0,30}: "
)
_NUMBERED = re.compile(r" *\(?\d{1,3}[.)] +(?:On|At [\w .:]{3,20} on) +(?:the +)?")
_LOGGED = re.compile(rf"{MILITARY}(?= +[A-Z]| *[-:\u2013])")
_CENTURIES = ("18", "19", "20")
_LOG_LINE = re.compile(r"^ *(?:0\d|2[1-3])[0-5]\d(?= +[A-Z]| *[-:\u2013])", re.MULTILINE)
_LOWER_WEEKDAY = re.compile(rf"(?:{WEEKDAY}|{SHORT_WEEKDAY})[.:]?")
_BARE_DAY = re.compile(r"(\d\d?)\. +(?=[A-Z])")
_HOUR_OF_WRITING = re.compile(r",[\w '\u2019]{0,30}(?i:clock|morning|noon|evening|night)\.?$")
_DAY_NUMBER = re.compile(
    r" *(?P<stamp>(?i:days?) (?P<number>\d{1,3}))(?= *(?:$|[-:,.(\u2013\u2014]))"
)
_BRACKET = re.compile(r"\[(?=[A-Z]|\d\d?\w{0,2} [A-Z])")
_TITLED = re.compile(r" *(?:\d{1,3}\.|(?i:chapter)\b)")
_OPENS, _CLOSED = ('"', "\u201c"), re.compile(r'["\u201d]\.?(?: ?\[\w{1,3}\])?$')
_MAX_SKIPPED_DAYS = 10
_WRAPPED_WIDTH, _SHORT_LINE, _QUOTED_LINES = 55, 80, 400


class Line(NamedTuple):
    start: int
    text: str  # Without its line break or trailing spaces.


@dataclass
class Dateline:
    """Where a section starts, and where it ends if that may be before the next starts."""

    start: int
    kind: str
    stamp: Stamp | None
    end: int | None = None
    is_sure: bool = True  # If not, it counts only after another dated section: "5th.", "Monday."


def _is_specific(expression: Expression) -> bool:
    return bool(expression.month and (expression.day or expression.year or expression.short_year))


def _opening_stamp(line: str, at: int, day_first: bool, is_log: bool) -> Stamp | None:
    """Return the date that opens a line, unless it is part of a sentence.

    In a log, whose other lines open with times such as 0715, "1925" is one too.
    """
    if _LOWER_WEEKDAY.fullmatch(line, at):
        line = line[:at] + line[at:].capitalize()
    if (logged := _LOGGED.match(line, at)) and (is_log or not logged[0].startswith(_CENTURIES)):
        clock = Expression(clock=f"{logged[0][:2]}:{logged[0][2:]}")
        return Stamp(at, logged.end(), clock, True)
    article = _ARTICLE.match(line, at)
    if not (stamp := read_stamp(line, article.end() if article else at, day_first)):
        return None
    stamp = with_range(line, stamp, day_first)
    found, words, rest = stamp.expression, line[stamp.start : stamp.end], line[stamp.end :]
    is_stopped = _STOP.match(rest) or _NEXT_TO_PLACE.match(rest) or words.endswith(".")
    if found.day and (found.month or found.weekday):
        runs_on = _GOES_ON.match(rest) and not article
        return stamp if is_stopped or runs_on or (stamp.is_numeric and found.clock) else None
    if found.clock:
        return stamp if is_stopped or re.match(r" +[A-Z]", rest) else None
    if words.isdigit() and found.day:  # A list's number, unless it is "the 3."
        return stamp if article and is_stopped else None
    if found == Expression(month=found.month):  # May and June are names too.
        is_title = words.isupper() and rest in ("", ".")
        return stamp if is_title or re.match(r"\. *(?:--|\u2014)|:| \(\w+\):", rest) else None
    return stamp if is_stopped and not re.match(r" *(?:\(|[\u2013-] *\d)", rest) else None


def _placed_stamp(line: str, at: int, day_first: bool, is_letter: bool) -> Stamp | None:
    """Return the date in "Naples, May 17th, 1831.", or at the end of a short title.

    A year alone will do where the lines around are a letter's.
    """
    if _NO_PLACE.match(line, at):
        return None
    for gap in _BREAK.finditer(line, at, at + _SHORT_LINE):
        stamp = read_stamp(line, (_ARTICLE.match(line, gap.end()) or gap).end(), day_first)
        if stamp and (_is_specific(stamp.expression) or (is_letter and stamp.expression.year)):
            stamp = with_range(line, stamp, day_first)
            rest = line[stamp.end :]
            is_title = not rest and len(line) <= _SHORT_LINE
            is_place = _PLACE.fullmatch(line, at, gap.end()) and not line[at].islower()
            is_stopped = _STOP.match(rest) or _HOUR_OF_WRITING.search(line, stamp.start)
            return stamp if is_title or (is_place and is_stopped) else None
    return None


def _moved(stamp: Stamp | None, line: Line) -> Stamp | None:
    return stamp and stamp._replace(start=line.start + stamp.start, end=line.start + stamp.end)


class _Finder:
    def __init__(self, text: str, day_first: bool) -> None:
        self.lines = [Line(each.start(), each[0].rstrip()) for each in _LINE.finditer(text)]
        self.length, self.day_first = len(text), day_first
        self.last_dated = -2  # The number of the line that last opened with a date.
        self.is_log = len(_LOG_LINE.findall(text)) > 1
        self.diary_day: int | None = None  # That of the last entry that starts beside its date.
        self.day_number: int | None = None  # That of the last heading, if it is "Day 3".
        # Where each line's paragraph ends, and where its run of lines that open with ">" does.
        self.paragraph_ends, self.quote_ends = [self.length], [self.length]
        for _, line in reversed(list(pairwise(self.lines))):
            is_quoted = not line.text or line.text.lstrip().startswith(">")
            self.paragraph_ends.append(self.paragraph_ends[-1] if line.text else line.start)
            self.quote_ends.append(self.quote_ends[-1] if is_quoted else line.start)
        self.paragraph_ends.reverse()
        self.quote_ends.reverse()

    def find(self) -> Iterator[Dateline]:
        number = 0
        while number < len(self.lines):
            found, n_lines = self._headers(number)
            if not found and self.lines[number].text:
                found = self._reply(number) or self._numbered(number) or self._dated(number)
                found = self._next_day(number, self._counted(number, found))
            if found:
                yield found
            number += n_lines

    def _counted(self, number: int, dated: Dateline | None) -> Dateline | None:
        """A bare "Day 3" counts on from the numbered day before it."""
        line, before = self.lines[number], self.day_number
        match = _DAY_NUMBER.match(line.text)
        match = None if match and self._continues(number) else match
        if match or dated:
            self.day_number = int(match["number"]) if match else None
        if dated or not match or before is None or int(match["number"]) <= before:
            return dated
        step = Expression(shift=(int(match["number"]) - before, "D"))
        stamp = _moved(Stamp(*match.span("stamp"), step, False), line)
        return Dateline(line.start, "entry", stamp, is_sure=False)

    def _next_day(self, number: int, dated: Dateline | None) -> Dateline | None:
        """After "May 5. Set out", "6. To Settle" is a day, unless a list has begun at 1."""
        line, before = self.lines[number], self.diary_day
        if dated:
            stamp = dated.stamp if dated.kind == "entry" else None
            is_beside = stamp and re.search(r"\w", line.text[stamp.end - line.start :])
            self.diary_day = stamp.expression.day if stamp and is_beside else None
        elif before and (match := _BARE_DAY.match(line.text)) and not self._continues(number):
            day = int(match[1])
            self.diary_day = day if before < day <= min(before + _MAX_SKIPPED_DAYS, 31) else None
            if self.diary_day:
                stamp = _moved(Stamp(*match.span(1), Expression(day=day), False), line)
                return Dateline(line.start, "entry", stamp, is_sure=False)
        return dated

    def _filled(self, numbers: range) -> list[Line]:
        return [self.lines[n] for n in numbers if 0 <= n < len(self.lines) and self.lines[n].text]

    def _headers(self, first: int) -> tuple[Dateline | None, int]:
        """Read a block of From: and Date: lines, and say how many lines it takes."""
        fields: dict[str, tuple[Line, int]] = {}
        n_lines = 1
        for count, line in enumerate(self.lines[first : first + 14], start=1):
            if match := _HEADER.match(line.text):
                if match[1] in fields:
                    break
                fields[match[1]], n_lines = (line, match.end()), count
            elif line.text or not fields:
                break
        if "From" not in fields or len(fields) < 2:
            return None, 1
        dated = fields.get("Sent") or fields.get("Date")
        stamp = dated and _moved(read_stamp(dated[0].text, dated[1], self.day_first), dated[0])
        is_own = first < 4 and not any(re.search(r"\w\.", each.text) for each in self.lines[:first])
        return Dateline(self.lines[first].start, "message" if is_own else "quoted", stamp), n_lines

    def _reply(self, number: int) -> Dateline | None:
        line, following = self.lines[number], self._filled(range(number + 1, number + 4))
        is_wrapped = following and not line.text.endswith(":")
        match = _WROTE.match(f"{line.text} {following[0].text}" if is_wrapped else line.text)
        stamp = match and read_stamp(line.text, match.end(), self.day_first)
        if not stamp or not (line.text.endswith("wrote:") or stamp.expression.clock):
            return None
        is_marked = following and following[0].text.lstrip().startswith(">")
        end = self.quote_ends[number] if is_marked else None
        return Dateline(line.start, "quoted", _moved(stamp, line), end)

    def _numbered(self, number: int) -> Dateline | None:
        line = self.lines[number]
        match = _NUMBERED.match(line.text)
        stamp = match and read_stamp(line.text, match.end(), self.day_first)
        if not (stamp and stamp.expression.day and stamp.expression.month):
            return None
        following = self.lines[number + 1 : number + 40]
        ends = (each.start for each in following if re.match(r" *\(?\d{1,3}[.)] ", each.text))
        end = min(next(ends, self.length), self.paragraph_ends[number])
        return Dateline(line.start, "paragraph", _moved(stamp, line), end)

    def _continues(self, number: int) -> bool:
        """Say whether the line goes on with a sentence that the line above leaves open."""
        above = self.lines[number - 1].text.lstrip() if number else ""
        if not above or re.search(r"[.!?:\"\u201d)\]]$", above):
            return False
        is_open = re.search(r"\b(?:on|in|of|the|by|from|to|until|since|and|at)$", above)
        return bool(is_open) or (len(above) > _WRAPPED_WIDTH and self.last_dated != number - 1)

    def _splits_a_sentence(self, number: int) -> bool:
        """A page's running head does."""
        above = self._filled(range(number - 1, number - 5, -1))
        below = self._filled(range(number + 1, number + 5))
        is_open = above and len(above[0].text) > _WRAPPED_WIDTH and above[0].text[-1].islower()
        return bool(is_open and below and below[0].text.lstrip()[0].islower())

    def _dated(self, number: int) -> Dateline | None:
        line = self.lines[number]
        lead = _LEAD.match(line.text)
        if not lead or (self._continues(number) and not lead["bullet"]):
            return None
        stamp = _opening_stamp(line.text, lead.end(), self.day_first, self.is_log)
        placed = None
        if not stamp and "(" not in lead[0]:
            is_letter = len(line.text) <= _SHORT_LINE and self._is_addressed(number)
            placed = _placed_stamp(line.text, lead.end(), self.day_first, is_letter)
        if not (stamp := stamp or placed):
            return None
        if placed and _TITLED.match(line.text) and not self._is_greeted(number):
            return None  # A chapter starts at its title's date, and may run for years.
        rest, found = line.text[stamp.end :], stamp.expression
        is_alone = not re.search(r"\w", rest)
        if is_alone and "," not in rest and self._splits_a_sentence(number):
            return None
        below = self.lines[number + 1].text if number + 1 < len(self.lines) else ""
        is_listed = lead["bullet"] or self.last_dated == number - 1 or below[:1].isdigit()
        self.last_dated = number
        is_sure = _is_specific(found) or bool(found.day and found.weekday)
        if found == Expression(year=found.year):
            is_sure = is_alone or not rest.startswith(".") or not below
        is_sure = is_sure and (bool(found.year) or not stamp.is_numeric or not is_alone)
        start, kind, end = line.start, "entry", None
        if found.clock and _SPEAKER.match(rest):
            kind = "message"
        elif not is_alone and not placed and (is_listed or found.clock):
            kind, end = "line", self.paragraph_ends[number] if is_listed else None
        else:
            start, is_letter = self._letter_start(number)
            kind = "letter" if is_letter or placed else kind
            end = self._quotation_end(number) if lead[0].lstrip().startswith(_OPENS) else None
        return Dateline(start, kind, _moved(stamp, line), end, is_sure)

    def _quotation_end(self, number: int) -> int | None:
        """A quoted letter ends where its marks close, and the next paragraph opens no more."""
        last = self.lines[number]
        for above, line in pairwise(self.lines[number : number + _QUOTED_LINES]):
            is_bare = line.text and not above.text and not line.text.lstrip().startswith(_OPENS)
            if is_bare and last is not self.lines[number] and _CLOSED.search(last.text):
                return line.start
            last = line if line.text else last
        return None

    def _letter_start(self, number: int) -> tuple[int, bool]:
        """Take in the lines above that name the place and the addressee."""
        start = self.lines[number].start
        for line in self._filled(range(number - 1, number - 5, -1))[:2]:
            is_place = line.text.endswith(",") and _PLACE.fullmatch(line.text.strip())
            if len(line.text) > _SHORT_LINE or not (is_place or _ADDRESSED.match(line.text)):
                break
            start = line.start
        return start, self._is_greeted(number) or start < self.lines[number].start

    def _is_addressed(self, number: int) -> bool:
        above = self._filled(range(number - 1, number - 3, -1))
        is_headed = above and len(above[0].text) <= _SHORT_LINE and _ADDRESSED.match(above[0].text)
        return bool(is_headed) or self._is_greeted(number)

    def _is_greeted(self, number: int) -> bool:
        below = self._filled(range(number + 1, number + 3))
        return bool(below and _GREETING.match(below[0].text))


def _supplied(text: str, day_first: bool) -> Iterator[Dateline]:
    """Yield the days that an editor puts in square brackets, wherever in a line they fall."""
    for bracket in _BRACKET.finditer(text):
        stamp = read_stamp(text, bracket.end(), day_first)
        if stamp and stamp.expression.day and stamp.expression.month:
            yield Dateline(bracket.start(), "entry", stamp)


def find_datelines(text: str, day_first: bool) -> list[Dateline]:
    """Return them in order. `text` is a `PlainText`'s."""
    found = list(_Finder(text, day_first).find())
    starts = {line.stamp.start for line in found if line.stamp and line.kind == "entry"}
    supplied = list(_supplied(text, day_first))
    others = [line for line in supplied if line.start + 1 not in starts]
    if 0 < len(others) < len(supplied) and not any(line.kind == "message" for line in found):
        taken = {line.stamp.start for line in found if line.stamp}
        found += (line for line in others if line.start + 1 not in taken)
    return sorted(found, key=lambda line: line.start)
