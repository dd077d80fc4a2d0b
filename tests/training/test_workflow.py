"""The project's own project.yml and configs, on a tiny encoder and a few documents."""

import json
import re
import shutil
from unittest import mock

import numpy
import pytest
import spacy
from safetensors.numpy import load_file
from spacy.cli.debug_config import debug_config
from support import ROOT, corpora, tiny
from support.running import invoke, run_module
from weasel.cli.run import project_run

import spacy_temporal
from spacy_temporal.annotations.storage import get_whereabouts
from spacy_temporal.corpora.docbins import read_docs
from spacy_temporal.pretrained.english import load_english

# The rest are recipes: parts of a config, for --recipe.
WHOLE_CONFIGS = [
    path.relative_to(ROOT)
    for path in sorted(ROOT.glob("configs/**/*.cfg"))
    if "\npipeline =" in path.read_text()
]


@pytest.fixture(scope="module")
def project(tmp_path_factory, tiny_encoder):
    small_encoder = tiny.save_encoder(tmp_path_factory.mktemp("small"), seed=1, width=8)
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(ROOT / "project.yml", folder)
    (folder / "spacy_temporal").symlink_to(ROOT / "spacy_temporal")  # Steps list it in `deps`.
    for config in ROOT.glob("configs/**/*.cfg"):
        text = config.read_text().replace("FacebookAI/roberta-base", tiny_encoder.as_posix())
        text = text.replace("sentence-transformers/all-MiniLM-L6-v2", small_encoder.as_posix())
        text = re.sub(r"(?m)^(\w*_steps|eval_frequency) = \d\d+$", r"\1 = 4", text)
        text = re.sub(r"(?m)^share = .*", "", text)  # Or a head may get no text in so short a run.
        corpora.write(folder / config.relative_to(ROOT), text)
    corpora.write_corpora(folder / "originals", folder / "assets")
    sources = {}
    for corpus in (folder / "originals").iterdir():
        sources[corpus.name] = corpora.describe(corpus)
        corpora.pack(corpus, folder / "my archives")
    corpora.write(folder / "assets/corpora.json", json.dumps(sources))
    return folder


def run_project(project, step, **variables):
    """Run each step in this process, since starting one costs more than a tiny step does."""
    printed = []

    def run_command(command, **_):
        assert command[1:3] == ["-m", "spacy_temporal"]
        done = invoke(*command[3:])
        assert done.exit_code == 0, done.output
        printed.append(done.stdout)

    variables["archives"] = "my archives"
    with mock.patch("weasel.cli.run.run_command", run_command):
        project_run(project, step, overrides={f"vars.{k}": v for k, v in variables.items()})
    return "".join(printed)


@pytest.fixture(scope="module")
def trained(project):
    run_project(project, "all", teacher_steps=2)
    return project


def test_the_workflow_runs_from_archives_to_figures(trained):
    for name in ("trained", "trained-svm"):
        figures = json.loads((trained / f"work/metrics/{name}.json").read_text())
        for figure in (
            "Events, exact span F1",
            "MATRES with gold events, relation F1",
            "TB-Dense with gold events, accuracy",
            "Biographies, events given, relation F1",
            "EWT roles, verbs given, span F1",
            "Whereabouts, coarse weighted F1",
            "tdg, reference time accuracy",
            "WikiWars, overlapping span and value F1",
            "MATRES with gold events, from the timeline, relation F1",
        ):
            assert isinstance(figures[figure], float), figure
        # Time expressions are also found by rule, so even a model of four steps has some.
        assert figures["WikiWars, overlapping span and value F1"] > 0
    # The SVMs have seen these very sentences, and so must beat the baseline.
    baseline = figures["Whereabouts, majority baseline, coarse weighted F1"]
    assert figures["Whereabouts, coarse weighted F1"] > baseline


def test_the_default_workflow_trains_both_relation_heads_with_a_teacher(trained):
    for run in ("temporal", "joint"):
        (*_, last) = json.loads((trained / f"work/training/{run}/dev_scores.json").read_text())
        assert last["losses"]["start_relations_imitation"] > 0
        assert last["losses"]["interval_relations_imitation"] > 0
    encoder = spacy_temporal.load(trained / "work/model").get_pipe("temporal_encoder")
    (states,) = encoder.predict([spacy.blank("en")("Anna")])
    assert states.shape[1] == 3  # Not the layers that it imitated.


@pytest.mark.parametrize("component", ["temporal_encoder", "start_relations"])
def test_the_model_blends_the_joint_run_with_its_start(trained, component):
    start, tuned, model = (
        load_file(trained / "work" / folder / component / "model.safetensors")
        for folder in ("training/before-joint", "training/joint/model-best", "model")
    )
    assert any((start[name] != tuned[name]).any() for name in model)
    for name, weight in model.items():
        blended = 0.4 * start[name].astype("f") + 0.6 * tuned[name].astype("f")
        precision = numpy.finfo(weight.dtype).eps
        numpy.testing.assert_allclose(weight, blended, rtol=4 * precision, atol=1e-7)


def test_blending_refuses_a_model_that_lacks_a_head(trained, tmp_path):
    runs = trained / "work/training"
    start = ["--blend", runs / "temporal/model-best"]
    with pytest.raises(spacy_temporal.TemporalError, match=r"has no .*stays"):
        invoke("assemble", runs / "joint/model-best", *start, "-o", tmp_path / "model")


def test_the_taught_run_changes_only_the_top_four_layers(trained):
    plain, taught = (
        load_file(trained / f"work/training/{run}/model-best/temporal_encoder/model.safetensors")
        for run in ("plain", "temporal")
    )
    changed = (name for name in plain if (plain[name] != taught[name]).any())
    assert {int(re.search(r"layer\.(\d+)", name)[1]) for name in changed} == {8, 9, 10, 11}


def test_spacy_project_runs_a_step_in_a_process_of_its_own(trained):
    archives = ["--vars.archives", "my archives"]
    done = run_module("spacy", "project", "run", "fetch", ".", *archives, cwd=trained)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "tempeval3: verified" in done.stdout + done.stderr


def test_the_trained_model_loads_and_runs(trained):
    nlp = spacy_temporal.load(trained / "work/model")
    doc = nlp.make_doc(tiny.TEXT)
    doc.spans["events"], doc.spans["times"] = [doc[1:2], doc[9:10]], [doc[5:6]]
    doc._.document_date = "2022-03-09"
    result = nlp(doc)._.temporal
    assert [relation.scheme for relation in result.relations] == ["start", "interval"]
    assert str(result.events[0].when.latest) == "2022-03-07"
    assert set(tiny.HEADS) <= set(nlp.pipe_names)


def test_assembling_refuses_to_lose_a_component(trained, tmp_path):
    nlp = spacy.load(trained / "work/training/temporal/model-best")
    nlp.add_pipe("entity_ruler", "my_ships")
    nlp.to_disk(tmp_path / "part")
    with pytest.raises(spacy_temporal.TemporalError, match=r"my_ships .* would be lost"):
        invoke("assemble", tmp_path / "part", "-o", tmp_path / "model")


@pytest.mark.parametrize("config", WHOLE_CONFIGS, ids=str)
def test_spacy_debug_config_accepts_each_config(trained, config, monkeypatch, capsys):
    monkeypatch.chdir(trained)
    start = {"paths.start": "work/training/temporal/model-best"} if config.stem == "own" else {}
    debug_config(config, overrides=start)
    assert "Config is valid" in capsys.readouterr().out


def test_the_heads_train_and_run_on_the_stock_transformer(trained, monkeypatch):
    monkeypatch.chdir(trained)
    corpus = "work/corpus/temporal/train.spacy"
    paths = [f'--corpora.{split}.paths=["{corpus}"]' for split in ("train", "dev")]
    invoke("train", "configs/transformer.cfg", "-o", "work/stock", *paths)
    for pipeline in (None, load_english()):
        nlp = spacy_temporal.load("work/stock/model-best", pipeline=pipeline)
        doc = nlp.make_doc(tiny.TEXT)
        doc.spans["events"] = [doc[1:2], doc[9:10]]
        assert len(nlp(doc)._.temporal.relations) == 2
        assert "transformer" in nlp.pipe_names


def test_the_fast_workflow_distils_a_model_with_every_head(trained):
    run_project(trained, "fast", model="work/model", fast_joint_steps=4)
    teacher, student = (spacy_temporal.load(trained / f"work/{n}") for n in ("model", "model-fast"))
    assert student.pipe_names == teacher.pipe_names
    assert student.get_pipe("temporal_encoder").network.width == 8
    assert student(tiny.TEXT)._.temporal.to_json()["text"] == tiny.TEXT
    (*_, last) = json.loads((trained / "work/training/fast/dev_scores.json").read_text())
    assert last["losses"]["semantic_roles_imitation"] > 0
    assert read_docs(trained / "work/corpus/unlabelled/excerpts", student.vocab)


def test_the_spatial_tables_have_every_row(trained):
    output = invoke("spatial-tables", "--corpus", trained / "work/corpus").stdout
    assert len(output.splitlines()) == 3 * 4
    assert re.search(
        r"Table 7, spurious: basic \+ lexical \+ heads \+ semantic .* all 1.00", output
    )


def test_stock_spacy_train_finds_everything_with_no_import(trained):
    done = run_module("spacy", "train", "configs/temporal.cfg", "-o", "stock", cwd=trained)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "start_relations" in spacy.load(trained / "stock/model-last").pipe_names


def test_the_template_workflow_runs_from_teacher_to_score(trained):
    output = run_project(trained, "template", recipe="paper")
    assert re.search(r"student-c-mse-fine\S*, test accuracy +\d", output)
    (scores,) = trained.glob("work/template/paper-tbdense/student-*/dev_scores.json")
    assert json.loads(scores.read_text())[-1]["losses"]["relations_imitation"] > 0


def test_teachers_answer_only_the_pairs_that_have_no_label(trained):
    folder, vocab = trained / "work/corpus/whereabouts", spacy.blank("en").vocab
    names = ("train", "passages-train", "invented")
    labelled = [doc for name in names for doc in read_docs(folder / f"{name}.spacy", vocab)]
    taught = read_docs(folder / "taught.spacy", vocab)
    is_valid = numpy.concatenate([doc.user_data["whereabouts_beliefs"][:, 0] for doc in taught])
    n_labels = sum(len(get_whereabouts(doc)) for doc in labelled)
    assert numpy.isin(is_valid, (0, 1)).sum() == n_labels < len(is_valid)
