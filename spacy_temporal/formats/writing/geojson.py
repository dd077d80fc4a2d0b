"""A collection's stays and entries as points on a map: GeoJSON, RFC 7946."""

import json
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from ...collection.places import Atlas
from ...collection.records import records, stays_in_order
from .chronology import Json
from .terminal import marked


def _narrowest(atlas: Atlas, places: list[str]) -> list[Json]:
    """Return each point once, and not the region's where its town has one."""
    mapped = [place for place in places if atlas.geo(place)]
    inner = [a for a in mapped if not any(atlas.holds(a, b) > atlas.holds(b, a) for b in mapped)]
    geos = filter(None, map(atlas.geo, inner))
    return list({(geo["lat"], geo["lon"]): geo for geo in geos}.values())


def _rows(merged: Mapping[str, Any]) -> Iterator[tuple[Json, list[str]]]:
    """Yield each row with its places. A point where someone was not would mislead."""
    stays = (stay for each in merged["itineraries"] for stay in stays_in_order(each))
    for (stay, is_absence), row in zip(stays, records(merged, "stays"), strict=True):
        if not is_absence:
            title = f"{row['person']}: {row['place']}"
            yield {"kind": "stay", "title": title, **row}, [stay["place_id"]]
    for entry, row in zip(merged["entries"], records(merged, "chronology"), strict=True):
        yield {"kind": "entry", "title": marked(row["text"], row["status"]), **row}, entry["places"]


def format_geojson(merged: Mapping[str, Any]) -> str:
    atlas, n_unmapped = Atlas(merged["places"]), 0
    features: list[Json] = []
    for row, places in _rows(merged):
        geos = _narrowest(atlas, places)
        n_unmapped += not geos
        for geo in geos:
            point = {"lat": geo["lat"], "lon": geo["lon"]}
            features.append(
                {
                    "type": "Feature",
                    "id": len(features) + 1,
                    "geometry": {"type": "Point", "coordinates": [geo["lon"], geo["lat"]]},
                    "properties": row | point | {"point": geo["name"], "point_kind": geo["kind"]},
                }
            )
    if n_unmapped:
        print(f"Rows left out, with no place on the map: {n_unmapped:,}.", file=sys.stderr)
    return json.dumps({"type": "FeatureCollection", "features": features}) + "\n"
