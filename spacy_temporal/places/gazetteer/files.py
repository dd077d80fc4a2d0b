"""Read a gazetteer's file: a CSV, or a dump from GeoNames."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO

from ...errors import TemporalError
from .entries import KINDS, Entry, Named, Rank

_DUMP_COLUMNS = 19
_COLUMN_NAMES = {"latitude": "lat", "longitude": "lon", "lng": "lon", "long": "lon"}
_FEATURE_KINDS = {
    **dict.fromkeys(("SEA", "OCN", "GULF", "STRT", "BAY"), "sea"),
    **dict.fromkeys(("RGN", "RGNH", "ISL", "ISLS"), "region"),
    "CONT": "continent",
}
_RADII_KM = {"region": 50.0, "country": 300.0, "continent": 2500.0, "sea": 300.0}


def latin_names(names: Iterable[str]) -> list[str]:
    """Drop GeoNames's airport codes, other scripts, and transliterations (in lower case)."""
    return [n for n in names if n[:1].isupper() and not n.isupper() and n[0] < "\u0250"]


def _point(lat: str, lon: str) -> tuple[float, float]:
    point = float(lat.replace(",", ".")), float(lon.replace(",", "."))
    if not (abs(point[0]) <= 90 and abs(point[1]) <= 180):
        raise ValueError(f"{lat}, {lon} is not on the globe")
    return point


def _dump_entry(cells: list[str], source: str) -> Named:
    if len(cells) != _DUMP_COLUMNS:
        raise ValueError(f"it has {len(cells)} columns, not {_DUMP_COLUMNS}")
    _, name, ascii_name, others, lat, lon, group, feature, country, _, admin = cells[:11]
    kind = {"P": "town", "A": "region"}.get(group) or _FEATURE_KINDS.get(feature, "other")
    code, inside = "", f"{country} {country}.{admin}"
    if feature.startswith("PCL"):
        kind, code, inside = "country", country, ""
    elif feature == "ADM1":
        code, inside = f"{country}.{admin}", country
    names = others.split(",")
    facts = _RADII_KM.get(kind, 0.0), int(cells[14] or 0), len(names), code, inside
    y, x = _point(lat, lon)
    entry = Entry(name, kind, country or None, y, x, source, *facts)
    return entry, dict.fromkeys(latin_names(names), Rank.OTHER) | {ascii_name: Rank.OWN}


def _table_entry(row: dict[str, str], source: str) -> Named:
    kind, country = row.get("kind", "").lower() or "other", row.get("country") or None
    if kind not in KINDS:
        raise ValueError(f"its kind is '{kind}', and must be one of {', '.join(KINDS)}")
    if not all(row.get(column) for column in ("name", "lat", "lon")):
        raise ValueError("it lacks a name, a lat or a lon")
    radius = float(row.get("radius_km") or _RADII_KM.get(kind, 0))
    if not 0 <= radius <= 20_000:
        raise ValueError(f"{radius} is no radius in kilometres")
    point = _point(row["lat"], row["lon"])
    entry = Entry(row["name"], kind, country, *point, source, radius, inside=country or "")
    return entry, dict.fromkeys(row.get("other_names", "").split("|"), Rank.FORMER)


def _read_lines(lines: Iterator[str], path: Path, source: str) -> Iterator[Named]:
    first = next(lines, "")
    lines = chain([first], lines)
    if is_dump := first.count("\t") == _DUMP_COLUMNS - 1 and first.split("\t")[0].isdigit():
        rows = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    else:
        rows = csv.reader(lines, delimiter=max(",;\t", key=first.count), skipinitialspace=True)
        header = [cell.strip().lower() for cell in next(rows, [])]
        header = [_COLUMN_NAMES.get(cell, cell) for cell in header]
        if not {"name", "lat", "lon"} <= set(header):
            raise TemporalError(
                f"{path} is no gazetteer. Give a dump from GeoNames, or a CSV whose first line "
                "names the columns name, lat and lon."
            )
    for cells in rows:
        cells = [cell.strip() for cell in cells]
        try:
            if any(cells) and is_dump:
                yield _dump_entry(cells, source)
            elif any(cells):
                yield _table_entry(dict(zip(header, cells, strict=False)), source)
        except ValueError as error:
            raise TemporalError(f"Correct line {rows.line_num} of {path}: {error}.") from error


def read_file(path: Path, source: str) -> Iterator[Named]:
    """Yield the file's entries one at a time. A dump may be zipped, as GeoNames serves it."""
    try:
        with ExitStack() as stack:
            data: IO[bytes]
            if path.suffix.lower() == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(path))
                members = (each for each in archive.infolist() if each.filename != "readme.txt")
                data = archive.open(max(members, key=lambda member: member.file_size))
            else:
                data = path.open("rb")
            text = stack.enter_context(io.TextIOWrapper(data, "utf-8-sig", newline=""))
            yield from _read_lines(text, path, source)
    except TemporalError:
        raise
    except UnicodeDecodeError as error:
        raise TemporalError(f"The gazetteer {path} is not UTF-8. Save it as CSV UTF-8.") from error
    except (OSError, ValueError, csv.Error, zipfile.BadZipFile) as error:
        raise TemporalError(f"Cannot read the gazetteer {path}: {error}. Check it.") from error
