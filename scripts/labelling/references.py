"""Turn an answer's numbers and quotations into offsets, and refuse those that do not exist."""

import re

from candidates import PRONOUNS, Candidates, fold

from spacy_temporal.corpora.passages.labels import Span

_QUOTE = re.compile(r'"(.+)"(?:@(\w+)|(\+))?')


def _numbered(candidates: Candidates, word: str, kind: str) -> list[Span]:
    lists = {
        "m": candidates.mentions,
        "e": candidates.events,
        "t": candidates.times,
        "p": candidates.paragraphs,
    }
    if not (found := re.fullmatch(r"([metp]?)(\d+)(?:-[metp]?(\d+))?", word)):
        raise ValueError(f"cannot read {word}")
    spans, first, last = lists[found[1] or kind], int(found[2]), int(found[3] or found[2])
    if not 1 <= first <= last <= len(spans):
        raise ValueError(f"there is no {word}: they run from 1 to {len(spans)}")
    return spans[first - 1 : last]


def _quoted(candidates: Candidates, words: str, near: str | None, is_all: bool) -> list[Span]:
    pattern = rf"(?<![^\W_]){re.escape(words)}(?![^\W_])"
    spans = [Span(*each.span()) for each in re.finditer(pattern, candidates.text)]
    if not spans:
        raise ValueError(f'"{words}" is not in the text')
    if near:
        start, end = _numbered(candidates, near, "m")[0]
        if near.startswith("p"):
            return [next((each for each in spans if each.start >= start), spans[-1])]
        return [min(spans, key=lambda each: max(start - each.end, each.start - end))]
    if len(spans) > 1 and not is_all:
        raise ValueError(f'"{words}" occurs {len(spans)} times: add @ and a number beside it')
    return spans


def find_spans(candidates: Candidates, word: str, kind: str) -> list[Span]:
    """Resolve a number, a range, a join or a quotation. A bare number is of this `kind`."""
    if quote := _QUOTE.fullmatch(word):
        return _quoted(candidates, quote[1], quote[2], bool(quote[3]))
    if "&" in word:
        parts = [_numbered(candidates, each, kind)[0] for each in word.split("&")]
        span = Span(min(each.start for each in parts), max(each.end for each in parts))
        if span.end - span.start > 120:
            raise ValueError(f"{word} joins words that are far apart")
        return [span]
    return _numbered(candidates, word, kind)


def find_alike(candidates: Candidates, word: str) -> list[Span] | None:
    """Resolve `7+`, `HE` or `HE:3-40` to every mention that it might cover."""

    def words(span: Span) -> str:
        return fold(candidates.text[span.start : span.end])

    if re.fullmatch(r"\d+\+", word):
        model = words(_numbered(candidates, word[:-1], "m")[0])
        return [each for each in candidates.mentions if words(each) == model]
    name, _, within = word.partition(":")
    if name not in PRONOUNS:
        return None
    spans = _numbered(candidates, within, "m") if within else candidates.mentions
    return [each for each in spans if words(each) in PRONOUNS[name]]
