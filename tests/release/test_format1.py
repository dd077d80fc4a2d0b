"""What users wrote against, and stored with, commit 04e3979 still works.

That commit wrote everything in format1/. Never write those files again: add a folder.
"""

import csv
import inspect
import io
import json
from pathlib import Path

import pytest
import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from support import tiny
from support.running import invoke

import spacy_temporal
from spacy_temporal.batch.ray import analyze_dataset
from spacy_temporal.cli import app
from spacy_temporal.pretrained.english import load_english

STORED = Path(__file__).with_name("format1")
INTERFACE = json.loads((STORED / "interface.json").read_text())
RESULTS = list(map(json.loads, (STORED / "results.jsonl").read_text().splitlines()))


def cut_to(old, new, ignored=()):
    """Return `new` without the keys that `old` lacks, which are additions."""
    if isinstance(old, dict):
        return {k: old[k] if k in ignored else cut_to(old[k], new[k], ignored) for k in old}
    if isinstance(old, list) and len(old) == len(new):
        return [cut_to(a, b, ignored) for a, b in zip(old, new, strict=True)]
    return new


@pytest.fixture(scope="module")
def views():
    stored = DocBin(store_user_data=True).from_disk(STORED / "docs.spacy")
    return [doc._.temporal for doc in stored.get_docs(spacy.blank("en").vocab)]


def test_a_stored_docbin_opens_whole(views):
    assert cut_to(RESULTS, [view.to_json() for view in views]) == RESULTS
    assert [each.place.text for each in views[0].where("Halvorsen", "1899-05-03")] == ["Lisbon"]
    assert views[0].order("e1", "e2") == "BEFORE"


def test_stored_json_opens_whole():
    lines = invoke("render", STORED / "results.jsonl", "--format", "jsonl").stdout.splitlines()
    assert list(map(json.loads, lines)) == RESULTS


@pytest.mark.parametrize("form", INTERFACE["formats"])
def test_stored_json_renders_in_every_format(form, tmp_path):
    invoke("render", STORED / "results.jsonl", "--format", form, "-o", tmp_path / "out")
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert any("Lisbon" in path.read_text(encoding="utf-8") for path in files)


@pytest.mark.parametrize(("form", "name"), [("csv", "events"), ("itineraries", "itineraries")])
def test_the_csv_files_keep_their_rows_and_columns(form, name, monkeypatch):
    monkeypatch.chdir(STORED)
    old = list(csv.reader(io.StringIO(Path(f"{name}.csv").read_text(encoding="utf-8"))))
    new = csv.reader(io.StringIO(invoke("render", "results.jsonl", "--format", form).stdout))
    assert [row[: len(old[0])] for row in new] == old


@pytest.mark.slow
def test_a_stored_pipeline_fills_every_field_that_it_filled():
    old = json.loads((STORED / "pipeline.json").read_text())
    assert all(old[part] for part in INTERFACE["only"])
    new = spacy_temporal.load(STORED / "pipeline")(tiny.TEXT)._.temporal.to_json()
    assert cut_to(old, new, ignored=["score"]) == old  # Scores are rounded as the CPU rounds.
    direct = spacy.load(STORED / "pipeline")(load_english()(tiny.TEXT))
    assert direct._.temporal.to_json() == new


def starts_with(function, arguments):
    """The old arguments keep their names and places, and any new one is optional."""
    found = inspect.signature(function).parameters
    added = (each for name, each in found.items() if name not in arguments)
    is_optional = all(each.default is not each.empty for each in added)
    return is_optional and [name for name in found if name in arguments] == arguments


def test_public_names_and_arguments_stay(views):
    assert set(INTERFACE["names"]) <= set(spacy_temporal.__all__)
    assert all(map(Doc.has_extension, INTERFACE["extensions"]))
    view = views[0]
    functions = [
        spacy_temporal.load,
        spacy_temporal.relate,
        analyze_dataset,
        view.order,
        view.where,
    ]
    for function in functions:
        assert starts_with(function, INTERFACE["arguments"][function.__name__]), function
    found = {
        "view": view,
        "event": view.events[0],
        "when": view.events[0].when,
        "time": view.times[0],
        "relation": view.relations[0],
        "frame": view.frames[0],
        "role": view.frames[0].roles[0],
        "whereabout": view.whereabouts[0],
        "itinerary": view.itineraries[0],
        "stay": view.itineraries[0].stays[0],
        "presence": view.where("Halvorsen", "1899-05-03")[0],
    }
    for kind, names in INTERFACE["attributes"].items():
        assert set(names) <= set(dir(found[kind])), kind


def test_factories_settings_and_registered_functions_stay(blank):
    for factory, settings in INTERFACE["factories"].items():
        assert set(settings) <= set(Language.get_factory_meta(factory).default_config or ())
    for kind, functions in INTERFACE["registry"].items():
        for name, arguments in functions.items():
            assert starts_with(getattr(spacy.registry, kind).get(name), arguments), name


def test_commands_and_flags_stay():
    commands = typer.main.get_command(app).commands
    for name, flags in INTERFACE["commands"].items():
        options = commands[name].params
        assert set(flags) <= {flag for o in options for flag in (*o.opts, *o.secondary_opts)}, name


@pytest.mark.slow
@pytest.mark.parametrize("part", INTERFACE["only"])
def test_each_name_for_only_still_fills_its_part(part):
    nlp = spacy_temporal.load(STORED / "pipeline", only=[part])
    assert nlp(tiny.TEXT)._.temporal.to_json()[part]
