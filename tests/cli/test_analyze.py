import json
import os

import pytest
from support import tiny
from support.running import invoke, run_module
from thinc.compat import has_gpu

from spacy_temporal import TemporalError

TEXT = f"{tiny.TEXT}\n\nZoë said \u201cyes\u201d.\n"


@pytest.fixture
def analyze(tiny_model, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: invoke(
        "analyze", *arguments, "--model", tiny_model, **options
    )


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_table_has_events_in_time_order_and_whereabouts(analyze):
    lines = [line.split() for line in analyze("-", input=tiny.TEXT).stdout.splitlines()]
    assert [line[0] for line in lines if line[:1] in (["sang"], ["flown"])] == ["flown", "sang"]
    assert ["Tom", "Oslo", "flown", "no", "no", "yes", "(days)"] in lines


def test_json_lines_keep_their_id_date_and_other_fields(analyze, tmp_path):
    lines = [{"id": 7, "text": tiny.TEXT, "date": "2020-01-02", "page": 3}, {"Text": ""}]
    (tmp_path / "in.jsonl").write_text("\n\n".join(map(json.dumps, lines)))
    found = records(analyze("in.jsonl", "--format", "jsonl", "--date", "2022-03-09"))
    assert [(r["id"], r["date"], r["meta"]) for r in found] == [
        (7, "2020-01-02", {"page": 3}),
        ("in.jsonl:3", "2022-03-09", {}),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_gives_the_same_result(analyze, tmp_path, encoding):
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    clean = records(analyze("a.txt", "--format", "jsonl"))
    (tmp_path / "a.txt").write_text(TEXT, encoding=encoding, newline="\r\n")
    assert records(analyze("a.txt", "--format", "jsonl")) == clean


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "not JSON"),
        ("[1]", "no JSON object"),
        ('{"words": "x"}', '"text"'),
        ('{"text": "x", "date": "soon"}', "YYYY-MM-DD"),
        ('{"text": "\\ud800"}', "half of a character"),
    ],
)
def test_a_bad_record_is_reported_and_the_rest_are_read(analyze, tmp_path, line, cause):
    (tmp_path / "in.jsonl").write_text(f'{line}\n{{"text": "Hello."}}\n')
    done = analyze("in.jsonl", "--format", "jsonl")
    assert done.exit_code == 1
    assert "in.jsonl:1" in done.stderr
    assert cause in done.stderr
    assert [record["text"] for record in records(done)] == ["Hello."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"\x89PNG\0\0\1", "not a text file"), (b"a " * 2_600_000, "limit")],
    ids=["binary", "too long"],
)
def test_an_unreadable_file_does_not_cost_the_old_output(analyze, tmp_path, data, cause):
    (tmp_path / "a.txt").write_bytes(data)
    (tmp_path / "out").write_text("earlier results")
    done = analyze("a.txt", "-o", "out")
    assert (done.exit_code, cause in done.stderr) == (1, True)
    assert (tmp_path / "out").read_text() == "earlier results"


def test_an_input_is_never_overwritten(analyze, tmp_path):
    (tmp_path / "a.txt").write_text("Hello.")
    with pytest.raises(TemporalError, match="also an input"):
        analyze(".", "-o", "a.txt")


def test_terminal_codes_in_a_text_are_not_printed(analyze):
    record = json.dumps({"id": "\x1b[2Jx", "text": tiny.TEXT})
    assert "\x1b" not in analyze("-", input=record, color=True).stdout


def test_an_error_is_one_line_with_no_traceback(tmp_path):
    done = run_module("spacy_temporal", "analyze", "absent.txt", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr == "Error: absent.txt does not exist. Check the path.\n"


@pytest.mark.skipif(has_gpu, reason="There is a GPU.")
def test_a_missing_gpu_gets_a_clear_message(analyze):
    with pytest.raises(TemporalError, match=r"Cannot use GPU 0 .* gpu extra"):
        analyze("-", "--gpu-id", "0", input=tiny.TEXT)


def test_only_some_parts_can_be_asked_for(analyze):
    (result,) = records(analyze("-", "--only", "events", "--format", "jsonl", input=tiny.TEXT))
    assert (len(result["events"]), result["frames"], result["relations"]) == (2, [], [])


def test_day_first_reaches_the_sections_alone():
    options = "--model", "fast", "--only", "sections", "--day-first", "--format", "jsonl"
    (result,) = records(invoke("analyze", "-", *options, input="03/04/2021\n\nWe left the port."))
    assert result["sections"][0]["when"]["earliest"] == "2021-04-03"


def test_help_imports_no_heavy_library():
    done = run_module("spacy_temporal", "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"spacy", "torch", "numpy"}
