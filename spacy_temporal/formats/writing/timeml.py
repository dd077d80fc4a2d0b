"""A result as a TimeML 1.2 document, in TempEval-3's layout."""

import re
from typing import Any
from xml.etree import ElementTree

from .chronology import Json

_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_UNKNOWN = {"DURATION": "PXX", "SET": "PXX"}


def _clean(text: object) -> str:
    """Put a space for each character that XML cannot hold, so that offsets stay as they are."""
    return _NOT_XML.sub(" ", str(text))


def _time_attributes(time: Json) -> dict[str, str]:
    kind = time["type"] if time["type"] in ("TIME", "DURATION", "SET") else "DATE"
    # The schema has no range, and no season or time of day BC.
    value = re.sub(r"/.*|(?<=^BC\d{4})-[A-Z].*", "", time["value"] or "")
    return {"tid": time["id"], "type": kind, "value": value or _UNKNOWN.get(kind, "XXXX-XX-XX")}


def _mark_text(body: ElementTree.Element, result: Json) -> set[str]:
    """Fill the TEXT element, and return the ids in it. TimeML cannot nest its marks."""
    text, at, kept = _clean(result["text"]), 0, set()
    last: Any = None
    for span in sorted(
        [*result["events"], *result["times"]], key=lambda s: (s["start"], -s["end"])
    ):
        if span["start"] >= at:
            setattr(
                body if last is None else last,
                "text" if last is None else "tail",
                text[at : span["start"]],
            )
            if "class" in span:
                is_known = re.fullmatch(
                    "REPORTING|PERCEPTION|ASPECTUAL|I_ACTION|(I_)?STATE", span["class"] or ""
                )
                attributes = {
                    "eid": span["id"],
                    "class": span["class"] if is_known else "OCCURRENCE",
                }
                last = ElementTree.SubElement(body, "EVENT", attributes)
            else:
                last = ElementTree.SubElement(body, "TIMEX3", _time_attributes(span))
            last.text, at = text[span["start"] : span["end"]], span["end"]
            kept.add(span["id"])
    setattr(body if last is None else last, "text" if last is None else "tail", text[at:])
    return kept


def format_timeml(result: Json) -> str:
    root = ElementTree.Element("TimeML")
    ElementTree.SubElement(root, "DOCID").text = _clean(result["id"])
    creation = {"tid": "t0", "type": "DATE", "value": result["date"] or "XXXX-XX-XX"}
    dct = ElementTree.SubElement(root, "DCT")
    ElementTree.SubElement(
        dct, "TIMEX3", creation, functionInDocument="CREATION_TIME"
    ).text = result["date"]
    kept = _mark_text(ElementTree.SubElement(root, "TEXT"), result)

    links = [
        (r["source"], r["label"], {"relatedToEventInstance": f"ei{r['target'][1:]}"})
        for r in result["relations"]
        if r["scheme"] == "interval" and r["label"] != "VAGUE" and r["target"] in kept
    ]
    for event in (event for event in result["events"] if event["id"] in kept):
        instance = {"eiid": f"ei{event['id'][1:]}", "eventID": event["id"]}
        instance |= {"tense": "NONE", "aspect": "NONE", "pos": "UNKNOWN"}
        instance["polarity"] = "NEG" if event["status"] == "negated" else "POS"
        if event["status"] in ("scheduled", "hypothetical"):
            instance["modality"] = event["status"]
        ElementTree.SubElement(root, "MAKEINSTANCE", instance)
        when, until = event["when"], event["until"]
        if (
            when["basis"] in ("stated", "carried")
            and when["earliest"]
            and when["latest"]
            and when["time"] in kept
        ):
            label = "BEGUN_BY" if until["basis"] == "stated" else "IS_INCLUDED"
            links.append((event["id"], label, {"relatedToTime": when["time"]}))
    for number, (source, label, target) in enumerate((x for x in links if x[0] in kept), start=1):
        own = {"lid": f"l{number}", "relType": label, "eventInstanceID": f"ei{source[1:]}"}
        ElementTree.SubElement(root, "TLINK", own | target)
    root.text = "\n"
    for child in root:
        child.tail = "\n"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
