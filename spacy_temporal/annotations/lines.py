"""Where a text's layout ends a sentence, whatever a parser might think."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r]*\r|\u2029")
_STOP = re.compile(r"[.!?\u2026]+")
# A log's stamp, with its tokens run together: 2021-03-05 10:36, [10:36:00] or Mar 5 10:36:00.
_STAMP = re.compile(
    r"\[?(\d{4}[-/]\d\d[-/]\d\d|\d\d?/\d\d?/\d{4}|[A-Z][a-z]{2})?[T,]?\d{1,4}:\d\d(?!\d)"
)
# A line that ends so goes on, as in verse or in a wrapped title.
_OPEN_ENDS = frozenset(", ; - -- \u2014 a an and at by for from in of on or the to with".split())
MAX_TOKENS = 400  # With no stop. Pairs of events, and so memory, grow as a sentence's square.


def _paragraphs(words: Sequence[str]) -> Iterator[list[range]]:
    """Yield the lines of each, as ranges of tokens."""
    lines, start = [], 0
    for index, word in enumerate([*words, "\n\n"]):
        is_last = word.isspace() and _BLANK_LINE.search(word)
        if is_last or (word.isspace() and ("\n" in word or "\r" in word)):
            lines += [range(start, index)] if start < index else []
            start = index + 1
        if is_last and lines:
            yield lines
            lines = []


def _is_list(lines: list[range], words: Sequence[str]) -> bool:
    """Say whether these are notes, one to a line, and not a sentence that was wrapped."""
    has_stop = any(_STOP.fullmatch(words[line[-1]]) for line in lines)
    runs_on = any(
        words[line[-1]] in _OPEN_ENDS or words[following[0]][0].islower()
        for line, following in pairwise(lines)
    )
    return not (has_stop or runs_on or any(words[i] == "." for line in lines for i in line))


def _cuts(lines: list[range], words: Sequence[str]) -> Iterator[int]:
    """Cut a stretch that is too long for a sentence: at its lines, and long lines evenly."""
    first, end = lines[0].start, lines[-1].stop
    stops = [index + 1 for index in range(first, end) if _STOP.fullmatch(words[index])]
    starts = {line.start for line in lines}
    for start, stop in pairwise([first, *stops, end]):
        if stop - start > MAX_TOKENS:
            last = start
            for index in range(start + 1, stop):
                if index in starts or index - last >= MAX_TOKENS // 4:
                    yield (last := index)


def find_breaks(words: Sequence[str]) -> dict[int, bool]:
    """Return, for each token whose layout settles it, whether it starts a sentence."""
    breaks: dict[int, bool] = {}
    for lines in _paragraphs(words):
        if lines[0].start > 1:
            breaks[lines[0].start] = True
        stamped = [x for x in lines if _STAMP.match("".join(words[x.start : x.stop][:9]))]
        if len(stamped) > max(1, len(lines) / 2):
            for line in stamped:
                if len(line) < MAX_TOKENS // 4 and not any(_STOP.fullmatch(words[i]) for i in line):
                    breaks |= dict.fromkeys(line, False)
                breaks[line.start] = True
        elif len(lines) > 1 and _is_list(lines, words):
            breaks |= {line.start: True for line in lines[1:]}
        breaks |= dict.fromkeys(_cuts(lines, words), True)
    return breaks
