"""Read TimeML, as TempEval-3 writes it."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from ...errors import TemporalError
from .records import MAX_DEPTH, too_deep

Mark = tuple[int, int, str]  # Character offsets and a label.


@dataclass
class TimeMLDocument:
    name: str
    date: str | None
    text: str = ""
    events: dict[str, Mark] = field(default_factory=dict)  # By eid.
    times: dict[str, Mark] = field(default_factory=dict)  # By tid.
    values: dict[str, str] = field(default_factory=dict)  # By tid.
    instances: dict[str, str] = field(default_factory=dict)  # From eiid to eid.
    event_links: list[tuple[str, str, str]] = field(default_factory=list)  # Two eids and a relType.


def _creation_date(root: Element) -> str | None:
    marked = ("DCT/TIMEX3", ".//TIMEX3[@functionInDocument='CREATION_TIME']")
    for element in (each for path in marked for each in root.iterfind(path)):
        with suppress(ValueError):  # Such as XXXX-XX-XX.
            return date.fromisoformat(re.split("[T ]", element.get("value", ""))[0]).isoformat()
    return None


def read_timeml(path: Path, data: bytes | None = None) -> TimeMLDocument:
    """`data` is the file's content, if that is at hand. No entity is expanded or fetched."""
    try:
        root = ElementTree.fromstring(path.read_bytes() if data is None else data)
    except DefusedXmlException as error:
        raise TemporalError(
            f"{path.name} declares XML entities, which are not read. Write out their text, and "
            "remove the declarations."
        ) from error
    except (ParseError, ValueError, LookupError) as error:
        raise TemporalError(f"{path.name} is not well-formed XML ({error}). Mend it.") from error
    if root.tag != "TimeML":
        raise TemporalError(f"{path.name} is XML, but not TimeML. Save its text as a .txt file.")
    document = TimeMLDocument(path.stem, _creation_date(root))
    parts: list[str] = []
    body = root.find(".//TEXT")
    _read_text(root if body is None else body, document, parts, 0, 0)
    document.text = "".join(parts)
    document.instances = {e.get("eiid"): e.get("eventID") for e in root.iter("MAKEINSTANCE")}
    for link in root.iter("TLINK"):
        source = document.instances.get(link.get("eventInstanceID", ""))
        target = document.instances.get(link.get("relatedToEventInstance", ""))
        if source and target:
            document.event_links.append((source, target, link.get("relType", "")))
    return document


def _read_text(
    element: Element, document: TimeMLDocument, parts: list[str], start: int, depth: int
) -> int:
    """Add the element's text to `parts` and its marks to the document, and return its end."""
    if depth > MAX_DEPTH:
        raise too_deep()
    first = len(parts)
    parts.append(element.text or "")
    end = start + len(parts[-1])
    for child in element:
        end = _read_text(child, document, parts, end, depth + 1) + len(child.tail or "")
        parts.append(child.tail or "")
    if element.tag in ("EVENT", "TIMEX3") and (marked := "".join(parts[first:])).strip():
        offsets = end - len(marked.lstrip()), start + len(marked.rstrip())
        name = element.get("eid") or element.get("tid") or f"at {start}"
        if element.tag == "EVENT":
            document.events[name] = (*offsets, element.get("class", "OCCURRENCE"))
        else:
            document.times[name] = (*offsets, element.get("type", "DATE"))
            document.values[name] = element.get("value", "")
    return end
