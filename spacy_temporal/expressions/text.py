"""A text as patterns should see it, and the habits by which it writes its dates."""

import bisect
import re

from ..ligatures import UNSEEN, spelt_out

_BLANKED = str.maketrans("\t\u00a0\u202f\u2009_*\u2019", "      '")
_NUMERIC = re.compile(r"(?<![\d/.-])(\d\d?)([-/.])(\d\d?)\2(?:\d{4}|\d\d)(?![\d/-]|\.\d)")
_YEARLESS = re.compile(r"\bon (\d\d?)(/)(\d\d?)(?![\d/])")


def plain(text: str) -> str:
    """Spell ligatures out, drop soft hyphens, and blank the marks of emphasis."""
    return spelt_out(text).translate(_BLANKED)


class PlainText:
    """`text` is what `plain` gives, and `offset` leads back to the original."""

    def __init__(self, original: str) -> None:
        self.text = plain(original)
        self._ends, self._shifts = [0], [0]
        for match in UNSEEN.finditer(original):
            self._shifts.append(self._shifts[-1] + len(match[0]) - len(spelt_out(match[0])))
            self._ends.append(match.end() - self._shifts[-1])

    def offset(self, position: int) -> int:
        return position + self._shifts[bisect.bisect(self._ends, position) - 1]


def days_come_first(text: str, default: bool) -> bool:
    """Say how to read 03/04/2021: as the text's other dates prove, or else by default."""
    matches = (match for form in (_NUMERIC, _YEARLESS) for match in form.finditer(text))
    pairs = ((int(match[1]), int(match[3])) for match in matches)
    proofs = {a > b for a, b in pairs if 0 < min(a, b) <= 12 < max(a, b) <= 31}
    return proofs.pop() if len(proofs) == 1 else default
