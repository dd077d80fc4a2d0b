"""The answer form, through the command that labellers use."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.passages import TEXT, make_passage, span

from spacy_temporal.corpora.passages import passage_from_json

SCRIPT = Path(__file__).parents[2] / "scripts/labelling/label.py"
ANSWER = """# voyage-01
P Ada: 1 SHE
L Bergen 60.4,5.3: 2
Y 1880
T 1=06-04
E t1: 1!
E e1 06-07..06-13: "sailed"
V Ada Bergen 06-04..06-13: +e1
C 1 "sailed"
"""


@pytest.fixture
def label(tmp_path):
    folder, passage = tmp_path / "work/labelling", vars(make_passage())
    (folder / "parses").mkdir(parents=True)
    words = re.finditer(r"\w+|\.", TEXT)
    tags = dict.fromkeys(("Ada", "Thorn", "Bergen"), "NNP")
    tokens = [(w.start(), w[0], w[0], tags.get(w[0], "X"), "dep", 0, "O", "") for w in words]
    parse = {"tokens": tokens, "events": [span("reached")], "times": [span("4 June 1880")]}
    (folder / "parses/voyage-01.json").write_text(json.dumps(parse))
    (folder / "queue.json").write_text(json.dumps([passage | {"labels": None}]))

    def run(action, name="ann", answer=""):
        command = [sys.executable, SCRIPT, action, name]
        options = {"cwd": tmp_path, "capture_output": True, "text": True, "check": True}
        return subprocess.run(command, input=answer, **options).stdout

    assert "{4 June 1880}t1 <Ada Thorn>1 reached/e1 Bergen/2. She/3 sailed" in run("next")
    return run


def test_an_answer_becomes_offsets(label, tmp_path):
    assert "voyage-01: ok" in label("submit", answer=ANSWER)
    saved = json.loads((tmp_path / "work/labelling/passages.jsonl").read_text())
    assert passage_from_json(saved) == make_passage()


def test_a_bare_month_is_of_the_stated_year(label, tmp_path):
    label("submit", answer=ANSWER.replace("1=06-04", "1=06"))
    saved = json.loads((tmp_path / "work/labelling/passages.jsonl").read_text())
    assert passage_from_json(saved).labels.events[0].window == ("1880-06-01", "1880-06-30")


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("5.3: 2", "5.3: 9", "there is no 9"),
        ("5.3: 2", '5.3: "Oslo"', '"Oslo" is not in the text'),
        ("T 1=06-04", "T", "not answered: t1"),
        ("06-07..06-13", "06-13..06-07", "ends before it starts"),
    ],
)
def test_a_faulty_answer_is_refused(label, tmp_path, old, new, fault):
    assert fault in label("submit", answer=ANSWER.replace(old, new))
    assert not (tmp_path / "work/labelling/labels").exists()


def test_the_second_labelling_goes_to_another_labeller(label):
    label("submit", answer=ANSWER)
    assert "voyage-01" not in label("next")
    assert "voyage-01" in label("next", "ben")
