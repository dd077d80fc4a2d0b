"""The answers to whereabouts sheets, through the command that labellers use."""

import json
import subprocess
import sys

import pytest
from support import ROOT

HEADS = {"entity": [0, 3, "Ada"], "place": [12, 18, "Bergen"], "verb": [4, 11, "reached"]}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "assets/whereabouts").mkdir(parents=True)
    (sheets := tmp_path / "work/pair-labelling/sheets").mkdir(parents=True)
    (sheets / "train-01.json").write_text(json.dumps([{"passage": n, **HEADS} for n in "ab"]))

    def run(*arguments, answer=""):
        command = [sys.executable, ROOT / "scripts/labelling/pair_labels.py", *arguments]
        options = {"cwd": tmp_path, "capture_output": True, "text": True, "check": True}
        return subprocess.run(command, input=answer, **options).stdout

    return run


def test_two_labellings_are_exported_apart(run, tmp_path):
    run("submit", "train-01", "a", answer="2 x\n1 nSo")
    run("submit", "train-01", "b", answer="1 uuu 2 x")
    run("export")
    first, second = (
        list(map(json.loads, (tmp_path / f"assets/whereabouts/{name}.jsonl").read_text().split()))
        for name in ("passages", "second_passages")
    )
    labels = {"before": "no", "during": "yes:some", "after": "yes:months"}
    assert first[0] == {"passage": "a", **HEADS, **labels}
    assert (first[1]["during"], second[0]["during"]) == ("inv", "unk")


def test_exporting_keeps_the_labels_of_earlier_sheets(run, tmp_path):
    path = tmp_path / "assets/whereabouts/passages.jsonl"
    path.write_text(
        "".join(json.dumps({"passage": n, **HEADS, "during": "no"}) + "\n" for n in "bc")
    )
    run("submit", "train-01", "a", answer="1 x 2 uuu")
    run("export")
    rows = map(json.loads, path.read_text().split())
    assert [(row["passage"], row["during"]) for row in rows] == [
        ("a", "inv"),
        ("b", "unk"),
        ("c", "no"),
    ]


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("1 ndn 2 x", "malformed"),
        ("1 x", "not answered: [2]"),
        ("1 x 2 x 2 uuu", "answered twice: [2]"),
        ("1 x 2 x 3 x", "not on the sheet: [3]"),
    ],
)
def test_a_faulty_answer_is_refused(run, tmp_path, answer, fault):
    assert fault in run("submit", "train-01", "a", answer=answer)
    assert not (tmp_path / "work/pair-labelling/labels").exists()
