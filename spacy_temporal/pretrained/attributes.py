"""spaCy's attribute ruler, with its rules and its results, but a table for most of the rules."""

from typing import Any

from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc
from spacy.vocab import Vocab

_COLUMNS: list[Any] = ["LOWER", "TAG", "DEP", "IS_SPACE"]

Word = tuple[int, ...]  # Its columns. A spelling that no rule names is 0.
Test = tuple[int, frozenset[int], bool]  # A column, some values, and whether it must be one.


def _tests(pattern: list[dict[str, Any]], vocab: Vocab) -> list[Test] | None:
    """Return what a pattern asks of one word, or None if it asks more than a table can tell."""
    if len(pattern) != 1:
        return None
    tests = []
    for name, wanted in pattern[0].items():
        for kind, values in wanted.items() if isinstance(wanted, dict) else [("IN", [wanted])]:
            if name not in _COLUMNS or kind not in ("IN", "NOT_IN"):
                return None
            keys = frozenset(vocab.strings[v] if isinstance(v, str) else v for v in values)
            tests.append((_COLUMNS.index(name), keys, kind == "IN"))
    return tests


class _Table(dict[Word, list[int]]):
    """The rules that each word meets, worked out when it is first seen."""

    def __init__(self, rules: list[dict[str, Any]], vocab: Vocab) -> None:
        self.n_rules, self.rest = len(rules), Matcher(vocab)
        self._rules: list[tuple[int, list[Test]]] = []
        for number, rule in enumerate(rules):
            for pattern in rule["patterns"]:
                if (tests := _tests(pattern, vocab)) is None:
                    self.rest.add(str(number), [pattern])
                else:
                    self._rules.append((number, tests))
        tested = (test for _, tests in self._rules for test in tests)
        self.spellings = {key for column, keys, _ in tested if column == 0 for key in keys}

    def __missing__(self, word: Word) -> list[int]:
        self[word] = [
            number
            for number, tests in self._rules
            if all((word[column] in keys) == must_be for column, keys, must_be in tests)
        ]
        return self[word]


class TabledRuler(AttributeRuler):
    """spaCy's matcher tries each of 180 rules on each word."""

    _table: _Table | None = None

    def clear(self) -> None:
        super().clear()
        self._table = None

    def match(self, doc: Doc) -> list[tuple[int, int, int, int]]:
        if self._table is None or self._table.n_rules != len(self.attrs):
            self._table = _Table(self.patterns, self.vocab)
        table, strings = self._table, self.vocab.strings
        rest: Any = table.rest(doc, allow_missing=True) if len(table.rest) else ()
        matches = [(int(strings[key]), 0, start, end) for key, start, end in rest]
        words: Any = doc.to_array(_COLUMNS).reshape(-1, len(_COLUMNS)).tolist()
        for index, (lower, *others) in enumerate(words):
            for number in table[lower if lower in table.spellings else 0, *others]:
                matches.append((number, 0, index, index + 1))
        return sorted(matches)  # Later rules win.
