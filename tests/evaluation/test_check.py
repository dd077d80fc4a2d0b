import json

import pytest
from support import tiny
from support.running import invoke

from spacy_temporal import TemporalError

CASES = [
    {"first": "flown", "then": "sang"},
    {"first": "sang", "then": "flown"},
    {"time": {"text": "Monday", "value": "2022-03-07"}},
    {"event": "sang", "earliest": "2022-03-07", "latest": "2022-03-07"},
    {"entity": "Tom", "place": "Oslo", "verb": "flown", "before": "yes", "after": "yes"},
]


def check(tmp_path, model, cases):
    lines = (json.dumps({"text": tiny.TEXT, "date": "2022-03-09", **case}) for case in cases)
    (tmp_path / "cases.jsonl").write_text("\n".join(lines))
    return invoke("check", tmp_path / "cases.jsonl", "--model", model, "-o", tmp_path / "out.json")


def test_check_counts_each_kind_and_names_the_misses(tmp_path, tiny_model):
    misses = check(tmp_path, tiny_model, CASES).stderr
    assert json.loads((tmp_path / "out.json").read_text()) == {
        "Pairs in the right order": "1/2 = 50.0%",
        "Times right": "1/1 = 100.0%",
        "Events dated right": "1/1 = 100.0%",
        "Whereabouts labels right": "1/2 = 50.0%",
    }
    assert "cases.jsonl:2: sang AFTER flown" in misses
    assert "cases.jsonl:5: before no, not yes" in misses


def test_a_quotation_that_is_not_in_the_text_is_reported_with_its_line(tmp_path, tiny_model):
    with pytest.raises(TemporalError, match=r"cases\.jsonl:1 is no case"):
        check(tmp_path, tiny_model, [{"first": "swam", "then": "sang"}])
