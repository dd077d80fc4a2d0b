"""LGL (Lieberman et al. 2010) and GeoWebNews (Gritta et al. 2020). They are for evaluation only."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from defusedxml import ElementTree

from ..errors import TemporalError

# Each corpus's file, and the elements with a name's words, latitude and longitude.
CORPORA = {
    "LGL": ("Corpora/lgl.xml", "phrase", "gaztag/lat", "gaztag/lon"),
    "GeoWebNews": ("GWN.xml", "extractedName", "latitude", "longitude"),
}


class Toponym(NamedTuple):
    start: int
    end: int
    lat: float
    lon: float


class Article(NamedTuple):
    text: str
    toponyms: list[Toponym]  # Those that have a position.


def _nearest(text: str, words: str, start: int) -> int:
    """Find the words. The corpora's offsets are now and then a few characters out."""
    found = [
        at for at in (text.rfind(words, 0, start + len(words)), text.find(words, start)) if at >= 0
    ]
    return min(found, key=lambda at: abs(at - start), default=start)


def read_toponyms(raw: Path, corpus: str) -> Iterator[Article]:
    file, *fields = CORPORA[corpus]
    path = raw / "toponyms/data" / file
    if not path.is_file():
        raise TemporalError(f"{path} is missing. Run `spacy project run fetch` first.")
    for article in ElementTree.parse(path).getroot().iter("article"):
        text, toponyms = article.findtext("text"), []
        for toponym in article.iter("toponym"):
            words, lat, lon = map(toponym.findtext, fields)
            if words and lat and lon:
                start = _nearest(text, words, int(toponym.findtext("start")))
                toponyms.append(Toponym(start, start + len(words), float(lat), float(lon)))
        yield Article(text, sorted(toponyms))
