"""Read TimeML, as TempEval-3 writes it."""

from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from ..errors import TemporalError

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


def read_timeml(path: Path) -> TimeMLDocument:
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise TemporalError(f"{path} is not well-formed XML ({error}). Fetch it again.") from error
    if (body := root.find("TEXT")) is None:
        raise TemporalError(f"{path} has no TEXT element, so it is not TimeML. Fetch it again.")
    creation = root.find("DCT/TIMEX3")
    document = TimeMLDocument(
        path.stem, None if creation is None else creation.attrib["value"][:10]
    )
    _read_text(body, document)
    document.instances = {e.attrib["eiid"]: e.attrib["eventID"] for e in root.iter("MAKEINSTANCE")}
    for link in root.iter("TLINK"):
        source = document.instances.get(link.get("eventInstanceID", ""))
        target = document.instances.get(link.get("relatedToEventInstance", ""))
        if source and target:
            document.event_links.append((source, target, link.attrib["relType"]))
    return document


def _read_text(element: ElementTree.Element, document: TimeMLDocument) -> None:
    start = len(document.text)
    document.text += element.text or ""
    for child in element:
        _read_text(child, document)
        document.text += child.tail or ""
    marked = document.text[start:]
    start, end = start + len(marked) - len(marked.lstrip()), start + len(marked.rstrip())
    if element.tag == "EVENT":
        document.events[element.attrib["eid"]] = (start, end, element.attrib["class"])
    elif element.tag == "TIMEX3" and start < end:
        tid = element.get("tid") or f"at {start}"
        document.times[tid] = (start, end, element.attrib["type"])
        document.values[tid] = element.get("value", "")
