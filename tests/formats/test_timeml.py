"""TimeML out, against what TimeML 1.2.1's specification says."""

import re
from xml.etree import ElementTree

import pytest

from spacy_temporal.formats.writing.timeml import format_timeml

DAY = r"(BC)?[\dX]{1,4}(-[\dX]{2}(-[\dX]{2})?|-W[\dX]{2}(-([1-7X]|WE))?|-(SP|SU|FA|WI|[HQ][\dX]))?"
VALUE = rf"{DAY}(T([\dX]{{2}}(:[\dX]{{2}}){{0,2}}|MO|MI|AF|EV|NI|DT))?|P[\dXT][\dA-Z.]+|[A-Z]+_REF"
# Each element's attributes: a pattern for the value, and a ? where it may be absent.
ELEMENTS = {
    "EVENT": {
        "eid": r"e\d+",
        "class": "OCCURRENCE|PERCEPTION|REPORTING|ASPECTUAL|STATE|I_STATE|I_ACTION",
    },
    "TIMEX3": {
        "tid": r"t\d+",
        "type": "DATE|TIME|DURATION|SET",
        "value": VALUE,
        "functionInDocument?": "CREATION_TIME",
        "mod?": "(ON_OR_)?(BEFORE|AFTER)|"
        "(LESS|MORE)_THAN|EQUAL_OR_(LESS|MORE)|START|MID|END|APPROX",
        "quant?": "[A-Z]+",
        "freq?": r"(\d+|X)[XHDW]",
    },
    "MAKEINSTANCE": {
        "eiid": r"ei\d+",
        "eventID": r"e\d+",
        "tense": "PAST|PRESENT|FUTURE|INFINITIVE|PRESPART|PASTPART|NONE",
        "aspect": "PROGRESSIVE|PERFECTIVE|PERFECTIVE_PROGRESSIVE|NONE",
        "pos": "ADJECTIVE|NOUN|VERB|PREPOSITION|OTHER",
        "polarity": "POS|NEG",
        "modality?": ".+",
    },
    "TLINK": {
        "lid": r"l\d+",
        "relType": "BEFORE|AFTER|INCLUDES|IS_INCLUDED|SIMULTANEOUS|BEGUN_BY|ENDED_BY",
        "eventInstanceID": r"ei\d+",
        "relatedToEventInstance?": r"ei\d+",
        "relatedToTime?": r"t\d+",
    },
}
OPEN = {"earliest": None, "latest": None, "basis": None, "time": None}


def conforming(result):
    root = ElementTree.fromstring(format_timeml(result))
    marks = [each for each in root.iter() if each.tag not in ("TimeML", "DOCID", "DCT", "TEXT")]
    ids = [each.get(next(iter(ELEMENTS[each.tag]))) for each in marks]
    assert len(set(ids)) == len(ids)
    for mark in marks:
        rules = {name.rstrip("?"): pattern for name, pattern in ELEMENTS[mark.tag].items()}
        assert {name for name in ELEMENTS[mark.tag] if "?" not in name} <= set(mark.keys())
        assert all(re.fullmatch(rules[name], value) for name, value in mark.items()), mark.attrib
        assert {v for name, v in mark.items() if re.search("ID$|^related", name)} <= set(ids)
        assert (mark.get("type") == "SET") == bool(mark.get("quant") or mark.get("freq"))
        assert len(mark) == 0
    return root


def result_of(marked, when=OPEN, until=OPEN, status="happened"):
    """The text is "Ran", then words with each time as [text|type|value]."""
    text, times = "Ran ", []
    for plain, words, kind, value in re.findall(r"([^\[]*)\[(.*?)\|(.*?)\|(.*?)\]", marked):
        span = {"start": len(text + plain), "end": len(text := text + plain + words), "text": words}
        times.append({"id": f"t{len(times) + 1}", "type": kind, "value": value, **span})
    event = {"id": "e1", "start": 0, "end": 3, "class": None, "status": status}
    found = {"events": [event | {"when": when, "until": until}], "times": times}
    return {"id": "a", "text": text, "date": "1893-03", "relations": [], "frames": [], **found}


def stated(time="t1", earliest="1861-01-01", latest="1861-12-31"):
    return {"earliest": earliest, "latest": latest, "basis": "stated", "time": time}


@pytest.mark.parametrize(
    ("marked", "when", "until", "links"),
    [
        ("in [1861|DATE|1861]", stated(), OPEN, "IS_INCLUDED 1861"),
        ("until [1861|DATE|1861]", stated(earliest=None), stated(), "ENDED_BY 1861"),
        ("until [1861|DATE|1861]", stated(), stated(), "ENDED_BY 1861"),
        ("since early [1861|DATE|1861]", stated(), OPEN, "BEGUN_BY 1861"),
        ("before [1861|DATE|1861]", stated(earliest=None), OPEN, "BEFORE 1861"),
        ("after [1861|DATE|1861]", stated(latest=None), OPEN, "AFTER 1861"),
        ("by [1861|DATE|1861]", stated(earliest=None), OPEN, ""),
        (
            "from [1861|DATE|1861] to [1870|DATE|1870]",
            stated(),
            stated("t2"),
            "BEGUN_BY 1861 ENDED_BY 1870",
        ),
        (
            "between [1861|DATE|1861] and [1870|DATE|1870]",
            stated(),
            OPEN,
            "BEGUN_BY 1861 ENDED_BY 1870",
        ),
        ("[1861-70|DATE|1861/1870]", stated(), stated(), "BEGUN_BY 1861 ENDED_BY 1870"),
    ],
)
def test_an_event_is_linked_to_its_times(marked, when, until, links):
    root = conforming(result_of(marked, when, until))
    values = {time.get("tid"): time.get("value") for time in root.iter("TIMEX3")}
    found = (f"{x.get('relType')} {values[x.get('relatedToTime')]}" for x in root.iter("TLINK"))
    assert " ".join(found) == links


@pytest.mark.parametrize(
    ("marked", "attributes"),
    [
        ("[every 3 days|SET|P3D]", {"quant": "EVERY"}),
        ("each [October|SET|XXXX-10]", {"quant": "EACH"}),
        ("[daily|SET|P1D]", {"quant": "EVERY"}),
        ("[twice a month|SET|P1M]", {"freq": "2X"}),
        ("[three days every week|SET|P1W]", {"quant": "EVERY", "freq": "3D"}),
        ("in [the early 1860s|DATE|186]", {"mod": "START"}),
        ("in mid-[May|DATE|1861-05]", {"mod": "MID"}),
        ("at the end of [1861|DATE|1861]", {"mod": "END"}),
        ("at about [5 pm|TIME|1861-05-02T17:00]", {"mod": "APPROX"}),
        ("at [midnight|TIME|1861-05-02T24:00]", {}),
        ("[two days later|DATE|1861-05-02]", {}),
        ("for [nearly four years|DURATION|P4Y]", {"mod": "LESS_THAN"}),
        ("for no more than [60 days|DURATION|P60D]", {"mod": "EQUAL_OR_LESS"}),
        ("for at least [a week|DURATION|P1W]", {"mod": "EQUAL_OR_MORE"}),
        ("over [the next two days|DURATION|P2D]", {}),
        ("[more than a decade ago|DATE|1851]", {"mod": "BEFORE"}),
        ("[less than a year ago|DATE|1860]", {"mod": "AFTER"}),
    ],
)
def test_a_time_has_its_modifier_or_recurrence(marked, attributes):
    time = conforming(result_of(marked)).find("TEXT/TIMEX3")
    assert {k: v for k, v in time.items() if k in ("mod", "quant", "freq")} == attributes


def test_the_models_results_conform(results, read):
    odd = read(
        "It fell in the summer of 480 BC, in 1914\u201318, yesterday, and daily for decades."
    )
    for result in [*results, odd.to_json(), read("").to_json()]:
        conforming(result)
