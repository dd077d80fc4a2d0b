"""What a name is made of, and whether two names could be one person's."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from nicknames import NickNamer

from ..ligatures import spelt_out
from .words import CLIPPED, HE, PARTICLES, SHE, SUFFIXES, TITLES

_WORD = re.compile(r"[^\W\d_]+(?:['\u2019-][^\W\d_]+)*")
_PET_ENDING = re.compile(r"(?:ie|y)$")
_WITH_GIVEN_NAMES = set(
    "sir lady lord dame king queen prince princess emperor empress pope uncle aunt cousin miss "
    "master brother sister father don donna count countess duke duchess archduke tsar czar".split()
)
_MAX_NAMESAKES = 40  # Beyond this many, a short name means no one in particular.

# How one name stands to another, from the weakest sign that they are one person's.
CLASH, UNRELATED, SHARES, INITIAL, FITS, ONLY_FIT, SAME = range(7)


class Name(NamedTuple):
    words: tuple[str, ...]  # In lower case, with the surname last.
    titles: tuple[str, ...] = ()
    suffix: str | None = None

    @property
    def gender(self) -> str | None:
        return next((TITLES[t] for t in self.titles if TITLES[t] in (HE, SHE)), None)

    @property
    def initials(self) -> list[str]:
        """Its first letters as one word, if it has several words."""
        return ["".join(word[0] for word in self.words)] if len(self.words) > 1 else []


def _usual(word: str) -> str:
    """Spell "Saint" one way, and read "Vice-President" and "Major-General" as their last word."""
    rank = word.rpartition("-")[2]
    return "st" if word == "saint" else rank if TITLES.get(rank) == "either" else word


@lru_cache(maxsize=4096)
def read_name(text: str) -> Name:
    """Take a name apart. What stands before a title is a description, and is left out."""
    plain = spelt_out(text).lower()
    parts = [list(map(_usual, _WORD.findall(part))) for part in plain.split(",")]
    suffix = None
    if sum(map(len, parts)) > 1 and parts[-1] and parts[-1][-1] in SUFFIXES:
        suffix = SUFFIXES[parts[-1].pop()]
    parts = list(filter(None, parts))
    is_inverted = len(parts) == 2 and len(parts[0]) == 1  # "Vik, Lena"
    words = [word for part in (parts[::-1] if is_inverted else parts[:1]) for word in part]
    if "of" in words[2:] and words[words.index("of") - 1] not in TITLES:
        words = words[: words.index("of")]  # "Princess Alice of Hesse"
    is_title = [word in TITLES for word in words]
    if len(words) > 1 and is_title[-1] and (not is_title[-2] or words[-2] in ("mr", "mrs", "dr")):
        is_title[-1] = False  # "Mr King"
    first = max((n + 1 for n, flag in enumerate(is_title) if flag), default=0)
    own = tuple(word for word in words[first:] if word not in ("of", "the"))
    return Name(own, tuple(word for word in words[:first] if word in TITLES), suffix)


@cache
def _nicknames() -> NickNamer:
    return NickNamer()


@lru_cache(maxsize=4096)
def given_forms(word: str) -> frozenset[str]:
    """Return the word, and the given names that it may be short for."""
    return frozenset({word, CLIPPED.get(word, word), *_nicknames().canonicals_of(word)})


@lru_cache(maxsize=4096)
def is_given_name(word: str) -> bool:
    return bool(_nicknames().nicknames_of(word) or _nicknames().canonicals_of(word))


def _same_given(first: str, second: str) -> bool:
    if min(len(first), len(second)) == 1:
        return first[0] == second[0]
    return first in given_forms(second) or second in given_forms(first)


def _is_short_for(short: Name, full: Name) -> bool:
    *given, last = short.words
    letters = "".join(short.words)
    if letters in full.initials and not is_given_name(letters):  # "AL" and "A. L." in minutes
        return True
    if not given:
        may_be_given = _WITH_GIVEN_NAMES.issuperset(short.titles) and len(last) > 1
        is_given = may_be_given and any(each in given_forms(last) for each in full.words[:2])
        return last == full.words[-1] or is_given
    if last != full.words[-1]:
        return short.words == full.words[: len(short.words)]
    rest = iter(full.words[:-1])
    return all(any(_same_given(word, other) for other in rest) for word in given)


def leads_a_name(word: str) -> bool:
    """Say whether a lower-case word is a title or a given name."""
    return word.rstrip(".") in TITLES or is_given_name(word)


def _share_a_word(first: Iterable[str], second: Iterable[str]) -> bool:
    return any(len(word) > 1 for word in set(first) & set(second) - PARTICLES)


def _is_pet_form(short: Name, full: Name) -> bool:
    """Take "Chad" and "Dougie", which no list need have, for Chadwick and Douglas."""
    stem = _PET_ENDING.sub("", short.words[0])
    is_alone = len(short.words) == 1 and not short.titles
    return is_alone and len(full.words) > 1 and len(stem) > 3 and full.words[0].startswith(stem)


@lru_cache(maxsize=65536)
def compare(first: Name, second: Name) -> int:
    if not (first.words and second.words):
        return UNRELATED
    if {first.gender, second.gender} == {HE, SHE}:
        return CLASH
    if first.suffix and second.suffix and first.suffix != second.suffix:
        return CLASH
    if first == second:
        return SAME
    short, full = sorted((first, second), key=lambda name: len(name.words))
    if _is_short_for(short, full) or (
        len(short.words) == len(full.words) and _is_short_for(full, short)
    ):
        return FITS
    if len(short.words) > 1 and short.words[-1] == full.words[-1]:
        return SHARES if _share_a_word(short.words[:-1], full.words[:-1]) else CLASH
    if any(a.words == (b.words[-1][0],) for a, b in ((short, full), (full, short))):
        return INITIAL
    is_alike = _share_a_word(short.words, full.words) or _is_pet_form(short, full)
    return SHARES if is_alike else UNRELATED


@lru_cache(maxsize=4096)
def index_words(name: Name) -> tuple[str, ...]:
    """Return the words under which to look for a name's other forms."""
    forms = {form for word in name.words if len(word) > 1 for form in given_forms(word)}
    return *sorted(forms), *name.initials


def fullest_forms(names: Iterable[Name]) -> dict[Name, Name]:
    """Map each name to the one fuller name that it fits, or else to itself."""
    by_word: dict[str, list[Name]] = defaultdict(list)
    fullest: dict[Name, Name] = {}

    def fullness(name: Name) -> tuple[int, ...]:
        return len(name.words), sum(map(len, name.words)), bool(name.suffix), not name.titles

    for name in sorted(dict.fromkeys(names), key=fullness, reverse=True):
        near = (other for word in index_words(name) for other in by_word[word][:_MAX_NAMESAKES])
        fitting = {other for other in near if compare(name, other) == FITS}
        fullest[name] = fitting.pop() if len(fitting) == 1 else name
        if fullest[name] == name and len(name.words) > 1:
            for word in {*name.words, *name.initials}:
                by_word[word].append(name)
    return fullest
