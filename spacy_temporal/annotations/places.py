"""Storage for which place is which. Other records name a place by any of its mentions."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .tables import Records, field, first

PLACES = Records("places", head="place")
# The mentions before they are joined, none inside another. A user may give their own.
PLACE_MENTIONS = "place_mentions"
NAME, DESCRIPTION = "NAME", "DESCRIPTION"  # Their labels: "Oslo"; "the city" or "there".
UNSURE = "UNSURE"  # In training, words that may or may not hold a name.


class Geo(NamedTuple):
    """A gazetteer's entry. A country's or a region's point is its centre."""

    name: str
    country: str | None
    kind: str  # town, region, country, continent, sea or other.
    lat: float
    lon: float
    source: str
    score: float | None


@dataclass(frozen=True, eq=False)
class Place:
    name: str
    mentions: tuple[Span, ...]  # In text order, and at least one.
    within: Span | None = None  # A mention of the place that holds it.
    geo: Geo | None = None


def set_places(doc: Doc, places: Iterable[Place]) -> None:
    records = (
        [
            field("place", place.mentions[0], place.name),
            *(field("mention", mention, "") for mention in place.mentions),
            field("within", place.within, ""),
            field("geo", place.mentions[0], json.dumps(place.geo)) if place.geo else None,
        ]
        for place in places
    )
    PLACES.write(doc, records)


def get_places(doc: Doc) -> list[Place]:
    return [
        Place(
            own["place"][0].kb_id_,
            tuple(own["mention"]),
            first(own, "within"),
            Geo(*json.loads(geo.kb_id_)) if (geo := first(own, "geo")) else None,
        )
        for own in PLACES.read(doc)
    ]
