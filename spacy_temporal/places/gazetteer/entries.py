"""A gazetteer's entries, and the spelling under which their names are looked up."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

import numpy
from numpy.typing import ArrayLike

KINDS = ("town", "region", "country", "continent", "sea", "other")
_EARTH_KM = 6371.0
_SHORT_FORMS = {"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft", "&": "and"}
_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'`\u2018\u2019\u02bb\u02bf\u00ad" + "".join(map(chr, range(0x300, 0x370))))
)
_CHANGES = "tch>ch sch>sh ck>k ph>f tz>z kh>h ee>i oo>u ou>u ue>u ey>i ei>i y>i w>v mb>nb"
_SOUNDS = [change.split(">") for change in _CHANGES.split()]
_CONSONANTS = str.maketrans("bdcqgzxvm", "ptkkkssfn", "aeiouhj")
_DOUBLED = re.compile(r"(.)(?=\1)")
_INITIAL = re.compile(r"\b(\w)\. ?(?=\w\b)")
_WORD = re.compile(r"[^\W_]+|&")


class Rank(IntEnum):
    """How well a name stands for an entry."""

    OWN = 0
    FORMER = 1  # Or as well known as its own.
    OTHER = 2  # Any of the spellings and nicknames that GeoNames lists.
    CODE = 3  # "TX"


class Entry(NamedTuple):
    name: str
    kind: str
    country: str | None  # ISO 3166's two letters.
    lat: float
    lon: float
    source: str
    radius_km: float = 0.0
    population: int = 0
    n_names: int = 0  # How many the source knows, which tells how famous it is.
    code: str = ""  # What the entries that it holds have in `inside`.
    inside: str = ""  # Codes, with spaces between.

    def holds(self, other: "Entry") -> bool:
        if self.code:
            return self.code in other.inside.split()
        # A region with no list of its towns is taken to be round.
        return (
            self.kind == "region"
            and self.country in (None, other.country)
            and other.radius_km < self.radius_km / 2
            and bool(kilometres(self.lat, self.lon, other.lat, other.lon) < self.radius_km)
        )


Named = tuple[Entry, dict[str, Rank]]  # An entry, and its names besides its own.


def name_key(name: str) -> str:
    """Spell a name without case, accents, punctuation or its article: "st johns", "us"."""
    text = name.casefold()
    if text.isascii() and text.isalpha():  # Most are, and the index has a million.
        return _SHORT_FORMS.get(text, text)
    text = unicodedata.normalize("NFKD", text).translate(_LETTERS)
    words = _WORD.findall(_INITIAL.sub(r"\1", text) if "." in text else text)
    if len(words) > 1 and words[0] == "the":
        del words[0]
    return " ".join([_SHORT_FORMS.get(word, word) for word in words])


def sound_key(key: str) -> str:
    """Respell a `name_key` so that old spellings meet today's: Tabreez and Tabriz.

    The consonants come first, each as its class, so that like names sort together.
    """
    sounds = key.replace(" ", "")
    for old, new in _SOUNDS:
        sounds = sounds.replace(old, new)
    consonants = _DOUBLED.sub("", sounds.replace("ch", "s").translate(_CONSONANTS))
    return f"~{consonants} {_DOUBLED.sub('', sounds)}"


def kilometres(
    lat: ArrayLike, lon: ArrayLike, other_lat: ArrayLike, other_lon: ArrayLike
) -> numpy.ndarray:
    """Return the great-circle distances between points, by the haversine formula."""
    a, x, b, y = map(numpy.radians, (lat, lon, other_lat, other_lon))
    chord = numpy.sin((a - b) / 2) ** 2 + numpy.cos(a) * numpy.cos(b) * numpy.sin((x - y) / 2) ** 2
    return 2 * _EARTH_KM * numpy.arcsin(numpy.sqrt(numpy.minimum(chord, 1)))
