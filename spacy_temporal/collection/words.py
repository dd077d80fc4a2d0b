"""Words as they are compared: without case, accents or endings."""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from Stemmer import Stemmer

HAPPENINGS_FILE = Path(__file__).with_name("happenings.txt")

WORD = re.compile(r"[^\W_]+")
FUNCTION_WORDS = frozenset(
    "a about after again against all also am an and any are as at be because been before being "
    "between both but by can could d did do does down during each for from had has have he her "
    "here hers him his how i if in into is it its just ll m may me might more most must my no nor "
    "not now of off on once only or other our out over re s shall she should so some such t than "
    "that the their them then there these they this those through to too under until up upon us "
    "ve very was we were what when where which while who whom whose why will with would you "
    "your".split()
)
_ACCENTS = dict.fromkeys(range(0x300, 0x370))


def stem(word: str) -> str:
    return Stemmer("english", 0).stemWord(word)  # One stemmer cannot serve two threads.


class Lexicon(NamedTuple):
    roots: dict[str, str]  # For irregular forms, and for the stems of nouns, such as "death-".
    counts: dict[str, int]  # How common each root is.
    kin: dict[str, frozenset[str]]  # The roots that can mean the same.


@cache
def lexicon() -> Lexicon:
    """Read the file that `lexicon.py` builds."""
    found = Lexicon({}, {}, {})
    for line in HAPPENINGS_FILE.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            name, count, forms, kin = line.split(";")
            found.roots.update(dict.fromkeys(forms.split(), name))
            found.counts[name], found.kin[name] = int(count), frozenset(kin.split())
    return found


def folded(text: str) -> str:
    """Return a text's words alone, in lower case and without accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).translate(_ACCENTS)
    return " ".join(WORD.findall(text.casefold()))


@lru_cache(maxsize=2**18)
def root(word: str) -> str:
    """Return what "died", "dies" and "death" share. `word` is folded."""
    roots, stemmed = lexicon().roots, stem(word)
    return roots.get(word) or roots.get(f"{stemmed}-", stemmed)


def roots_of(words: str) -> frozenset[str]:
    return frozenset(map(root, words.split()))


def terms(text: str) -> list[str]:
    """Return the roots of the words that carry a text's meaning."""
    return [root(word) for word in folded(text).split() if word not in FUNCTION_WORDS]


@lru_cache(maxsize=2**16)
def main_root(phrase: str) -> str:
    """Return the root that tells an event: that of "checked" in "checked into"."""
    words = folded(phrase).split() or [phrase]
    meant = [root(word) for word in words if word not in FUNCTION_WORDS] or [root(words[0])]
    return next((each for each in meant if each in lexicon().counts), meant[-1])
