"""Asking, correcting and choosing the detail of saved results."""

import json
import os
import sys
from pathlib import Path

import pytest
from support import inquest
from support.running import invoke, run_module

from spacy_temporal import TemporalError
from spacy_temporal.formats.writing.forms import default_format

FIXES = """# Checked against the register.
reject stay document="porter.txt" quote="sang in Truro"
reject entry document="porter.txt" quote="sang in Truro"
reject entry document="porter.txt" quote="words that nobody wrote"
"""


@pytest.fixture(autouse=True)
def _saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("r.jsonl").write_text("".join(json.dumps(each) + "\n" for each in inquest.results()))
    Path("fixes.txt").write_text(FIXES)


def test_where_answers_with_sources_and_conflicts():
    lines = invoke("where", "Finch", "1891", "r.jsonl").stdout.splitlines()
    assert lines[:2] == [
        "Ada Finch: Hull, 4 May 1891, 21:30 [conflict 1]",
        "  - clerk.pdf, p. 7: \u201cAda Finch dined in Hull at 21:30.\u201d",
    ]
    assert any(line.startswith("Conflict 1: ") for line in lines)


def test_who_reads_a_range_and_a_merged_file():
    invoke("render", "r.jsonl", "--format", "merged", "-o", "m.json")
    answers = [
        json.loads(invoke("who", "Truro", "1890..1892", file, "--json").stdout)
        for file in ("r.jsonl", "m.json")
    ]
    assert answers[0] == answers[1]
    assert [(each["name"], each["sources"][0]["page"]) for each in answers[0]] == [
        ("Ada Finch", "p. 7")
    ]
    with pytest.raises(TemporalError, match="merged collection"):
        invoke("render", "m.json")
    with pytest.raises(TemporalError, match="takes no corrections"):
        invoke("who", "Truro", "1891", "m.json", "--corrections", "fixes.txt")


def test_no_answer_is_said_on_standard_error():
    done = invoke("who", "Hull", "1700", "r.jsonl")
    assert (done.exit_code, done.stdout, "no stay" in done.stderr) == (0, "", True)


@pytest.mark.parametrize(
    "command",
    [
        "where Finch 1891 r.jsonl",
        *(f"render r.jsonl --format {x}" for x in "table summary chronology itineraries".split()),
    ],
)
def test_corrections_are_applied_and_a_line_that_matches_nothing_is_reported(command):
    assert "Truro" in invoke(*command.split()).stdout
    done = invoke(*command.split(), "--corrections", "fixes.txt")
    assert ("Hull" in done.stdout, "Truro" in done.stdout) == (True, False)
    (warning,) = done.stderr.splitlines()
    assert warning.startswith("Warning: fixes.txt:4 matches nothing: reject entry")


def test_the_corrections_are_never_overwritten():
    with pytest.raises(TemporalError, match="also an input"):
        invoke("render", "r.jsonl", "--corrections", "fixes.txt", "-o", "fixes.txt")


@pytest.mark.parametrize("form", ["table", "summary", "chronology", "timelinejs"])
def test_detail_moves_the_cut(form):
    command = "render", "r.jsonl", "--format", form
    assert "sneezed" not in invoke(*command).stdout
    assert "sneezed" in invoke(*command, "--detail", "all").stdout


def test_a_program_gets_a_table_for_each_document_and_a_person_one_for_all(monkeypatch):
    done = invoke("render", "r.jsonl")
    assert (done.stdout.count("== "), "--format summary" in done.stderr) == (2, True)
    summary = invoke("render", "r.jsonl", "--format", "summary").stdout
    assert summary.startswith("== 2 documents in inquest/\n")
    assert "\nConflicts\n  1. " in summary
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert [default_format(None, is_several) for is_several in (True, False)] == [
        "summary",
        "table",
    ]


def test_a_workbooks_suffix_is_enough():
    invoke("render", "r.jsonl", "-o", "out.XLSX")
    assert Path("out.XLSX").read_bytes().startswith(b"PK")


@pytest.mark.slow
def test_a_question_imports_no_model():
    env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = run_module("spacy_temporal", "where", "Ada", "1891", "r.jsonl", env=env)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Hull" in done.stdout
    assert not imported & {"spacy", "torch", "sklearn", "nltk"}


@pytest.mark.parametrize(
    ("left", "shown"),
    [("04", "Hull, 4 May 1891"), ("06", "Hull, arrived by 4 May 1891; left 6 May 1891 or later")],
)
def test_a_stay_with_open_ends_reads_plainly(left, shown):
    result, unknown = inquest.results()[0], inquest.when()
    result["itineraries"][0]["stays"][0].update(
        arrival=unknown | {"latest": "1891-05-04", "basis": "inferred"},
        departure=unknown | {"earliest": f"1891-05-{left}", "basis": "inferred"},
    )
    Path("r.jsonl").write_text(json.dumps(result))
    assert invoke("who", "Hull", "1891", "r.jsonl").stdout.startswith(f"Ada Finch: {shown}\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_corrections_may_be_saved_as_windows_saves_them(encoding):
    line = 'merge people name="Ada Finch" into="Ad\u00e8le Finch"\n'
    Path("fixes.txt").write_text(line, encoding, newline="\r\n")
    done = invoke("who", "Hull", "1891", "r.jsonl", "--corrections", "fixes.txt")
    assert done.stdout.startswith("Ad\u00e8le Finch: Hull")
