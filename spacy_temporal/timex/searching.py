"""Run many patterns over a text, each only around the words that it cannot do without."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

_WORD = re.compile(r"[^\W\d]+|\d[\d:./-]*")
_LEAD_CHARACTERS, _TAIL_CHARACTERS = 90, 120  # No time reaches further from its key word.


class Searcher:
    """A key is a pattern for how a word or a figure starts, in any case."""

    def __init__(self, patterns: Mapping[str, list[re.Pattern[str]]]) -> None:
        self._patterns = patterns
        keys = {key: re.compile(key, re.IGNORECASE) for key in patterns}
        self._keys_of = lru_cache(2**15)(lambda word: [k for k in keys if keys[k].match(word)])

    def _stretches(self, text: str) -> dict[str, list[list[int]]]:
        found: dict[str, list[list[int]]] = defaultdict(list)
        for word in _WORD.finditer(text):
            for key in self._keys_of(word[0]):
                start, end = word.start() - _LEAD_CHARACTERS, word.end() + _TAIL_CHARACTERS
                if found[key] and start <= found[key][-1][1]:
                    found[key][-1][1] = end
                else:
                    found[key].append([max(0, start), end])
        return found

    def search(self, text: str) -> Iterator[re.Match[str]]:
        for key, stretches in self._stretches(text).items():
            for pattern in self._patterns[key]:
                for start, end in stretches:
                    yield from pattern.finditer(text, start, end)
