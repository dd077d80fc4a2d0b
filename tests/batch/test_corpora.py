import json
import math
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date

import pytest
from filelock import FileLock
from support import tiny
from support.running import invoke

import spacy_temporal
from spacy_temporal import TemporalError
from spacy_temporal.annotations.view import TemporalView
from spacy_temporal.batch import analysing
from spacy_temporal.batch.ray import analyze_dataset
from spacy_temporal.batch.workers import Workers, analyse_all
from spacy_temporal.formats.reading.files import list_files, read_records
from spacy_temporal.formats.reading.records import Options, Record
from spacy_temporal.heads.tagger import SpanTagger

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


def test_resuming_refuses_a_changed_gazetteer(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr(analysing, "_pipeline", lambda _: None)
    monkeypatch.setattr(analysing, "analyse", lambda *_: sys.exit("killed"))
    (tmp_path / "in.txt").write_text("One.")
    (places := tmp_path / "places.csv").write_text("name,lat,lon\nOlby,1,2\n")
    options = ["--model", tiny_model, "--gazetteer", places, "-o", tmp_path / "out"]
    invoke("analyze", tmp_path / "in.txt", *options)
    places.write_text("name,lat,lon\nOlby,11,2\n")
    with pytest.raises(TemporalError, match="model or its options changed"):
        invoke("analyze", tmp_path / "in.txt", *options, "--resume")


def test_a_document_that_fails_costs_no_other_of_its_batch(arguments, expected, monkeypatch):
    to_json = TemporalView.to_json
    monkeypatch.setattr(
        TemporalView,
        "to_json",
        lambda view: 1 / 0 if view.doc._.document_id == 57 else to_json(view),
    )
    done = invoke(*arguments)
    assert done.stdout.splitlines() == [*expected[:57], *expected[58:]]
    assert "57: This document could not be analysed: ZeroDivisionError" in done.stderr


@pytest.mark.parametrize("is_worker", [False, True])
def test_short_records_reach_the_heads_together(tiny_model, monkeypatch, is_worker):
    sizes, predict = [], SpanTagger.predict_batch

    def counted(self, docs, states):
        sizes.append(len(docs))
        return predict(self, docs, states)

    monkeypatch.setattr(SpanTagger, "predict_batch", counted)
    records, model = [Record(n, tiny.OTHER) for n in range(8)], analysing.Model(str(tiny_model))
    if is_worker:  # The job of `--workers` and of Ray.
        results = analysing.attempt_batch(model, records)
    else:
        results = list(analyse_all(records, model, Workers()))
    assert [result["id"] for result in results] == list(range(8))
    assert sizes == [8, 8]


def test_a_pipe_gets_each_result_before_the_next_record_is_read(tiny_model):
    records = iter([Record(n, tiny.TEXT) for n in range(3)])
    results = analyse_all(records, analysing.Model(str(tiny_model)), Workers(is_live=True))
    assert (next(results)["id"], next(records).id) == (0, 1)


def test_parquet_is_read_as_json_lines_are(tmp_path):
    pyarrow, parquet = map(pytest.importorskip, ["pyarrow", "pyarrow.parquet"])
    columns = {"body": ["One.", None], "date": [date(1850, 5, 1)] * 2, "size": [math.nan, 2]}
    parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    (tmp_path / "b.parquet").write_text("PAR1")
    items = [item for _, item in read_records(list_files([str(tmp_path)])[0], Options())]
    assert items[0] == Record(f"{tmp_path / 'a.parquet'}:1", "One.", "1850-05-01", {"size": None})
    assert "has no" in items[1].message
    assert "no readable Parquet file" in items[2].message


@pytest.fixture(scope="module")
def cluster():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        ray = pytest.importorskip("ray")
        ray.init(
            "local",
            num_cpus=2,
            include_dashboard=False,
            _node_ip_address="127.0.0.1",
            object_store_memory=10**8,
        )
        yield ray
        ray.shutdown()


def test_ray_data_gives_the_single_processs_results(cluster, source, tiny_model, expected):
    records = [
        *map(json.loads, source.read_text().splitlines()),
        {"id": 99, "text": "x", "date": "soon"},
    ]
    rows = analyze_dataset(cluster.data.from_items(records), str(tiny_model)).take_all()
    assert sorted(row["result"] for row in rows if not row["error"]) == sorted(expected)
    assert [row["error"][:3] for row in rows if row["error"]] == ["99:"]


def kill_a_busy_worker(has_ended):
    """Return its id. It is one of this process's own cluster."""
    import psutil  # Ray brings it.

    while not has_ended.wait(0.2):
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if "attempt_batch" in " ".join(child.cmdline()):
                    child.kill()
                    return child.pid


@pytest.mark.skipif(sys.platform == "win32", reason="A worker's task is not in its command line.")
def test_ray_takes_parquet_to_a_collection_though_a_worker_is_killed(
    cluster, source, tiny_model, expected, tmp_path, tmp_path_factory
):
    pyarrow, parquet = map(pytest.importorskip, ["pyarrow", "pyarrow.parquet"])
    rows = list(map(json.loads, source.read_text().splitlines()))
    for name, part in ("a", rows[:25]), ("b", rows[25:]):
        parquet.write_table(pyarrow.Table.from_pylist(part), tmp_path / f"{name}.parquet")
    options = ["--model", tiny_model, "--format", "merged", "--workers", "2", "--ray", "local"]
    with pytest.raises(TemporalError, match="give -o a file"):
        invoke("analyze", tmp_path, *options)
    options += ["-o", output := tmp_path_factory.mktemp("out") / "merged.json"]
    with ThreadPoolExecutor() as pool:
        killed = pool.submit(kill_a_busy_worker, has_ended := threading.Event())
        try:
            invoke("analyze", tmp_path, *options)
        finally:
            has_ended.set()
    assert killed.result()
    assert json.loads(output.read_text()) == spacy_temporal.collect(expected)
    with pytest.raises(TemporalError, match="`only` must list"):
        invoke("analyze", tmp_path, *options, "--only", "colours")
