import json
import os
import re
import shutil
import subprocess
import sys
import time

import pytest
from filelock import FileLock
from support import tiny
from support.running import invoke

from spacy_temporal import TemporalError
from spacy_temporal.batch import analysing
from spacy_temporal.batch.ray import _Worker, analyze_dataset
from spacy_temporal.formats.reading.records import Options

N_RECORDS = 60


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    texts = (f"{(tiny.TEXT, tiny.OTHER)[n % 2]} " * (1 + n % 9) for n in range(N_RECORDS))
    records = [{"id": n, "text": text, "date": "2022-03-09"} for n, text in enumerate(texts)]
    path = tmp_path_factory.mktemp("batch") / "in.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.fixture(scope="module")
def arguments(source, tiny_model):
    return ["analyze", source, "--model", tiny_model, "--format", "jsonl"]


@pytest.fixture(scope="module")
def expected(arguments):
    lines = invoke(*arguments).stdout.splitlines()
    assert [json.loads(line)["id"] for line in lines] == list(range(N_RECORDS))
    return lines


def test_a_killed_run_resumes_with_nothing_lost_or_repeated(arguments, expected, tmp_path):
    output, journal = tmp_path / "out.jsonl", tmp_path / ".out.jsonl.journal"
    output.write_text("earlier results")
    command = [sys.executable, "-m", "spacy_temporal", *arguments, "-o", output, "--workers", "2"]
    with subprocess.Popen(command) as run:
        while run.poll() is None and not (
            journal.exists() and journal.read_bytes().count(b"\n") > 5
        ):
            time.sleep(0.01)
        run.kill()
    assert output.read_text() == "earlier results"
    with journal.open("ab") as file:
        file.write(b'{"key": "a line cut sh')
    with pytest.raises(TemporalError, match="changed since"):
        invoke(*arguments, "-o", output, "--resume", "--only", "events")
    assert "Resuming after" in invoke(*arguments, "-o", output, "--resume").stderr
    assert output.read_text().splitlines() == expected
    assert list(tmp_path.iterdir()) == [output]


def test_resuming_refuses_changed_input(tiny_model, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "One."}\n{"text": "Two."}\n')
    (tmp_path / "out").write_text("")
    arguments = ["analyze", tmp_path / "in.jsonl", "--model", tiny_model, "-o", tmp_path / "out"]
    with pytest.raises(TemporalError, match="give -o a folder"):
        invoke(*arguments, "--format", "timeml")
    (tmp_path / "in.jsonl").write_text('{"text": "Three."}\n')
    with pytest.raises(TemporalError, match="record 1"):
        invoke(*arguments, "--resume")


def test_resuming_refuses_changed_weights(tiny_model, tmp_path):
    model = shutil.copytree(tiny_model, tmp_path / "model")
    (tmp_path / "in.jsonl").write_text('{"text": "One."}\n{"text": "Two."}\n')
    (tmp_path / "out").write_text("")
    arguments = ["analyze", tmp_path / "in.jsonl", "--model", model, "-o", tmp_path / "out"]
    with pytest.raises(TemporalError, match="give -o a folder"):
        invoke(*arguments, "--format", "timeml")
    weights = model / "timex/model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + bytes(4))
    with pytest.raises(TemporalError, match="model or its options changed"):
        invoke(*arguments, "--resume")


def test_a_second_run_on_one_output_is_refused(arguments, tmp_path):
    journal = tmp_path / ".out.jsonl.journal"
    journal.write_text("the first run's work")
    with FileLock(tmp_path / ".out.jsonl.lock"), pytest.raises(TemporalError, match="Another run"):
        invoke(*arguments, "-o", tmp_path / "out.jsonl")
    assert journal.read_text() == "the first run's work"


def test_a_document_that_fails_costs_only_its_row_on_ray(tiny_model, monkeypatch):
    def fail(model, record):
        raise RuntimeError("odd text")

    monkeypatch.setattr(analysing, "analyse", fail)
    row = _Worker(analysing.Model(str(tiny_model)), Options())({"id": 7, "text": "One."})
    assert row["result"] == ""
    assert re.match(r"7: .*odd text", row["error"])


def test_ray_gives_the_single_processs_results(source, tiny_model, expected, monkeypatch):
    monkeypatch.setitem(os.environ, "RAY_USAGE_STATS_ENABLED", "0")
    ray = pytest.importorskip("ray")

    records = [
        *map(json.loads, source.read_text().splitlines()),
        {"id": 99, "text": "x", "date": "soon"},
    ]
    ray.init(
        "local",
        num_cpus=3,
        include_dashboard=False,
        _node_ip_address="127.0.0.1",
        object_store_memory=10**8,
    )
    try:
        rows = analyze_dataset(ray.data.from_items(records), str(tiny_model), workers=2).take_all()
    finally:
        ray.shutdown()
    assert sorted(row["result"] for row in rows if not row["error"]) == sorted(expected)
    assert [row["error"][:3] for row in rows if row["error"]] == ["99:"]
