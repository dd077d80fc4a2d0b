"""A second run analyses only what is new."""

import json
import shutil
from pathlib import Path

import pytest
from support import corpora, tiny
from support.running import invoke

from spacy_temporal.batch import analysing, cache


@pytest.fixture
def run(tiny_model, tmp_path, monkeypatch):
    """Analyse a folder, and return the run with the ids that reached the model."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SPACY_TEMPORAL_NO_CACHE")
    monkeypatch.setenv("SPACY_TEMPORAL_CACHE", "kept")
    corpora.write(tmp_path / "in/a.txt", tiny.TEXT)
    corpora.write(tmp_path / "in/c.txt", tiny.OTHER)
    analyse, seen = analysing.analyse, []

    def noting(model, records):
        seen.extend(record.id for record in records)
        return analyse(model, records)

    monkeypatch.setattr(analysing, "analyse", noting)

    def run(*options, folder="in", model=tiny_model):
        seen.clear()
        done = invoke("analyze", folder, "--model", model, *options)
        return done, [Path(name).name for name in seen]

    return run


def test_only_a_new_or_changed_file_is_analysed_whatever_the_format(run):
    assert run()[1] == ["a.txt", "c.txt"]
    Path("in/b.txt").write_text("Tom sang.")
    done, analysed = run("-o", "out.xlsx")
    assert (analysed, "Analysed 1, and took 2 from the cache." in done.stderr) == (["b.txt"], True)
    Path("in/c.txt").write_text("Anna sang.")
    done, analysed = run("--format", "jsonl")
    assert analysed == ["c.txt"]
    fresh, analysed = run("--format", "jsonl", "--no-cache")
    assert (fresh.stdout, len(analysed)) == (done.stdout, 3)


def test_a_moved_folder_keeps_its_results_under_its_new_name(run):
    run()
    Path("in").rename("moved")
    done, analysed = run("--format", "jsonl", "--workers", "2", folder="moved")
    assert (analysed, "took 2" in done.stderr) == ([], True)
    assert Path(json.loads(done.stdout.splitlines()[0])["id"]) == Path("moved/a.txt")


def test_other_options_or_weights_give_a_new_analysis(run, tiny_model):
    model = shutil.copytree(tiny_model, "model")
    run(model=model)
    assert len(run("--date", "1900", model=model)[1]) == 2
    assert len(run("--only", "events", model=model)[1]) == 2
    Path("model/timex/cfg.json").write_text(Path("model/timex/cfg.json").read_text() + " ")
    assert len(run(model=model)[1]) == 2


def test_a_damaged_cache_costs_only_a_warning(run):
    expected = run()[0].stdout
    Path("kept/results.sqlite").write_text("damaged " * 100)
    done, _ = run()
    assert (done.exit_code, done.stdout, "Delete that file" in done.stderr) == (0, expected, True)


@pytest.mark.parametrize("limit", ["MAX_DAYS", "MAX_BYTES"])
def test_old_results_and_those_past_the_size_are_dropped(run, monkeypatch, limit):
    run()
    monkeypatch.setattr(cache, limit, -1)
    assert [len(run()[1]), len(run()[1])] == [0, 2]
