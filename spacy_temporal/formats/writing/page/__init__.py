"""Results as one web page that needs no network and no server."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ....collection.completing import completed
from ....collection.correcting import Corrections
from ....collection.detail import NORMAL
from ....collection.merged import read_each
from .bundling import bundled_script
from .data import page_data

_FOLDER = Path(__file__).parent
_STYLES = ("base", "frame", "rows", "axis", "map", "source", "narrow", "print")


def format_page(
    results: Iterable[dict[str, Any]],
    *,
    detail: str = NORMAL,
    corrections: Corrections | None = None,
) -> str:
    """Return the page, which holds every detail and opens at `detail`.

    `corrections` are those that the results have been through. Review saves them again.
    The users' text travels as JSON and is only set as text. One script may run.
    """
    script = bundled_script(_FOLDER / "main.js")
    data = json.dumps(page_data(results, detail, corrections), separators=(",", ":"))
    parts = {
        "SCRIPT_HASH": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "STYLE": "".join((_FOLDER / f"styles/{x}.css").read_text("utf-8") for x in _STYLES),
        "SCRIPT": script,
        "DATA": data.replace("<", "\\u003c"),
    }
    frame = (_FOLDER / "page.html").read_text("utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], frame)


def to_html(
    results: Iterable[Any], *, corrections: str | Path | None = None, detail: str = NORMAL
) -> str:
    """Return the page of many documents. The arguments are those of `collect`."""
    read = None if corrections is None else Corrections(corrections)
    return format_page(read_each(results, read, completed), detail=detail, corrections=read)
