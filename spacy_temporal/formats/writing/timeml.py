"""A result as a TimeML 1.2.1 document, in TempEval-3's layout."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from .chronology import Json
from .timex3 import clean_value, split_lead, time_attributes

_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_LENGTHS = ("DURATION", "SET")
# What the word before a time says of the event. TimeML has no relation for "by".
_SIGNALS = {
    "BEGUN_BY": r"since|(starting|beginning|as) (in|on|at|from|of)",
    "BEFORE": r"before|prior to",
    "AFTER": r"after",
}


def _clean(text: object) -> str:
    """Put a space for each character that XML cannot hold, so that offsets stay as they are."""
    return _NOT_XML.sub(" ", str(text))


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
                last = ElementTree.SubElement(body, "TIMEX3", time_attributes(span, text))
            last.text, at = text[span["start"] : span["end"]], span["end"]
            kept.add(span["id"])
    setattr(body if last is None else last, "text" if last is None else "tail", text[at:])
    return kept


def _start_relation(event: Json, time: Json, text: str) -> str | None:
    """Return how an event stands to the time that its start rests on."""
    when, until = event["when"], event["until"]
    before, words = split_lead(text, time)
    for relation, signal in _SIGNALS.items():
        is_signalled = re.search(rf"\b({signal})$", before) or re.match(rf"({signal})\b", words)
        if is_signalled and when["basis"] == "stated":
            # "Has not flown since May" tells of no flight that began then.
            return "AFTER" if relation == "BEGUN_BY" and event["status"] == "negated" else relation
    if not when["earliest"]:
        return None
    if until["basis"] == "stated" or (when["basis"] == "stated" and before.endswith(" from")):
        return "BEGUN_BY"
    return "IS_INCLUDED" if when["latest"] else "AFTER"


def _time_links(
    event: Json, times: dict[str, Json], ends: dict[str, str], text: str
) -> Iterator[tuple[str, str]]:
    """Yield each relation of an event to a time, with that time's id."""
    when, until = event["when"], event["until"]
    end = until["time"] if until["basis"] == "stated" and until["time"] in times else None
    start = times.get(when["time"]) if when["basis"] in ("stated", "carried") else None
    if start and start["id"] in ends:
        yield "BEGUN_BY", start["id"]
        end = ends[start["id"]]
    elif start and start["id"] != end and (relation := _start_relation(event, start, text)):
        yield relation, start["id"]
    if end:
        yield "ENDED_BY", end


def _range_ends(result: Json, times: dict[str, Json], root: ElementTree.Element) -> dict[str, str]:
    """Return the id of each range's end, by that of its start.

    TIMEX3 has no value for a range, so the end of "1914-18" becomes a mark with no text.
    """
    text, ends = result["text"], {}
    number = max((int(time["id"][1:]) for time in result["times"]), default=0)
    in_order = sorted(times.values(), key=lambda time: time["start"])
    for time, following in zip(in_order, [*in_order[1:], None], strict=False):
        if last := (time["value"] or "").partition("/")[2]:
            ends[time["id"]] = f"t{(number := number + 1)}"
            own = {"tid": ends[time["id"]], "type": "TIME" if "T" in last[4:] else "DATE"}
            ElementTree.SubElement(root, "TIMEX3", own, value=clean_value(last))
        elif (
            following
            and split_lead(text, time)[0].endswith("between")
            and text[time["end"] : following["start"]].strip() == "and"
        ):
            ends[time["id"]] = following["id"]
    return ends


def format_timeml(result: Json) -> str:
    root = ElementTree.Element("TimeML")
    ElementTree.SubElement(root, "DOCID").text = _clean(result["id"])
    creation = {"tid": "t0", "type": "DATE", "value": result["date"] or "XXXX-XX-XX"}
    dct = ElementTree.SubElement(root, "DCT")
    ElementTree.SubElement(
        dct, "TIMEX3", creation, functionInDocument="CREATION_TIME"
    ).text = result["date"]
    kept = _mark_text(ElementTree.SubElement(root, "TEXT"), result)
    times = {x["id"]: x for x in result["times"] if x["id"] in kept and x["type"] not in _LENGTHS}
    ends = _range_ends(result, times, root)
    verbs = {frame["event"] for frame in result["frames"]}

    links = [
        (r["source"], r["label"], {"relatedToEventInstance": f"ei{r['target'][1:]}"})
        for r in result["relations"]
        if r["scheme"] == "interval" and r["label"] != "VAGUE" and r["target"] in kept
    ]
    for event in (event for event in result["events"] if event["id"] in kept):
        instance = {"eiid": f"ei{event['id'][1:]}", "eventID": event["id"]}
        instance |= {
            "tense": "NONE",
            "aspect": "NONE",
            "pos": "VERB" if event["id"] in verbs else "OTHER",
        }
        instance["polarity"] = "NEG" if event["status"] == "negated" else "POS"
        if event["status"] in ("scheduled", "hypothetical"):
            instance["modality"] = event["status"]
        ElementTree.SubElement(root, "MAKEINSTANCE", instance)
        links += (
            (event["id"], label, {"relatedToTime": time})
            for label, time in _time_links(event, times, ends, result["text"])
        )
    for number, (source, label, target) in enumerate((x for x in links if x[0] in kept), start=1):
        own = {"lid": f"l{number}", "relType": label, "eventInstanceID": f"ei{source[1:]}"}
        ElementTree.SubElement(root, "TLINK", own | target)
    root.text = "\n"
    for child in root:
        child.tail = "\n"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
