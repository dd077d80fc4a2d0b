import json
import shutil

import numpy
import pytest
import safetensors.numpy
import spacy
import torch
from support import ROOT
from support.running import invoke

from spacy_temporal import TemporalError
from spacy_temporal.annotations.storage import get_links, set_links
from spacy_temporal.corpora.docbins import read_docs, write_docs
from spacy_temporal.encoder import pipe as encoder_pipe
from spacy_temporal.temprel.losses import cosine_balanced_mse, mse
from spacy_temporal.training.template.pair_passages import (
    create_student_reader,
    create_teacher_reader,
)

# Two pairs, two layers and d = 1. The cosines are 0 and 0.6 for the first pair, and 1 and -1 for
# the second, so the squared distances of the unit vectors are 2 and 0.8, and 0 and 4.
STUDENT = torch.tensor([[[2.0, 0], [3, 4]], [[1, 0], [0, 1]]])
TEACHER = torch.tensor([[[0.0, 5], [7, 0]], [[9, 0], [0, -1]]])


def test_mse_matches_the_worked_example():
    first, second = (2 + 0.8) / (2 * 2), (0 + 4) / (2 * 2)
    assert mse(STUDENT, TEACHER).item() == pytest.approx((first + second) / 2)


def test_c_mse_matches_the_worked_example():
    first = (1 / 1.4 * 2 + 0.4 / 1.4 * 0.8) / 2
    second = (0 / 2 * 0 + 2 / 2 * 4) / 2
    assert cosine_balanced_mse(STUDENT, TEACHER).item() == pytest.approx((first + second) / 2)


@pytest.mark.parametrize("loss", [mse, cosine_balanced_mse])
def test_a_loss_ignores_batch_size_and_is_zero_for_a_perfect_student(loss):
    assert loss(STUDENT.repeat(5, 1, 1), TEACHER.repeat(5, 1, 1)) == pytest.approx(
        loss(STUDENT, TEACHER)
    )
    assert loss(TEACHER, TEACHER) == 0


@pytest.fixture(scope="module")
def train(corpus, tiny_encoder):
    def train(kind, output, *options):
        invoke(
            *("train", ROOT / f"configs/template/{kind}.cfg", "-o", output),
            *("--recipe", ROOT / "configs/template/adapter-tbdense.cfg"),
            *("--paths.corpus", corpus, "--vars.encoder", tiny_encoder),
            *("--recipe.teacher_steps", 2, "--recipe.student_steps", 2, "--recipe.warmup_steps", 1),
            *options,
        )
        return output / "model-best"

    return train


@pytest.fixture(scope="module")
def taught(train, tmp_path_factory):
    """The options that point a student to a teacher and its knowledge."""
    folder = tmp_path_factory.mktemp("template")
    teacher = train("teacher", folder / "teacher")
    invoke("extract-knowledge", teacher, "-o", folder / "knowledge")
    return ["--paths.teacher", teacher, "--paths.knowledge", folder / "knowledge"]


def test_the_teacher_reads_the_students_passage_and_then_the_answer(corpus, blank):
    path = str(corpus / "temporal/train.spacy")
    passages = [eg.predicted.text for eg in create_student_reader(path, "interval")(blank)]
    enhanced = [
        eg.predicted.text for eg in create_teacher_reader(path, "interval", "coarse")(blank)
    ]
    assert sorted(text.strip() for text in enhanced) == [
        passages[0] + "the event of sang happens after event of flown happens.",
        passages[1] + "the event of said happens during the event of flown happens.",
    ]


def test_knowledge_holds_all_12_layers_in_half_precision(taught):
    states = numpy.load(taught[3] / "states.npy")
    assert (states.shape, states.dtype) == ((2, 12, 2 * 16), "float16")
    assert numpy.abs(states).sum(axis=2).min() > 0


def test_no_template_or_label_reaches_the_student_or_its_evaluation(
    train, taught, tmp_path, monkeypatch
):
    seen, split_pieces = [], encoder_pipe.split_pieces

    def watch(doc, tokenizer):
        labels = [span.label_ for group in doc.spans.values() for span in group]
        seen.append(" ".join([doc.text, *labels]))
        return split_pieces(doc, tokenizer)

    monkeypatch.setattr(encoder_pipe, "split_pieces", watch)
    train("student", tmp_path / "run", *taught)
    invoke("compare-students", tmp_path / "run")
    for document in ("dense", "APW19980227.0487", "APW19980227.0489"):
        assert any(document in text for text in seen)
    assert not [text for text in seen if "event of" in text or "AFTER" in text]


def test_imitation_reaches_layer_1_directly(train, tmp_path):
    only_first = ["--vars.layers", "[1]"]
    teacher = train("teacher", tmp_path / "teacher", *only_first)
    invoke("extract-knowledge", teacher, "-o", tmp_path / "knowledge")
    paths = ["--paths.teacher", teacher, "--paths.knowledge", tmp_path / "knowledge"]

    def tuned_layers(beta):
        options = [*paths, *only_first, "--vars.alpha", 0.0, "--vars.beta", beta]
        student = train("student", tmp_path / str(beta), *options)
        weights = safetensors.numpy.load_file(student / "temporal_encoder/model.safetensors")
        return {name.split(".")[3] for name, w in weights.items() if name[-3:] == ".up" and w.any()}

    assert tuned_layers(1000.0) == {"0"}
    assert tuned_layers(0.0) == set()


def test_other_templates_or_another_teacher_make_the_cache_stale(train, taught, tmp_path):
    with pytest.raises(TemporalError, match=r"stale.*templates"):
        train("student", tmp_path / "run", *taught, "--vars.templates", "coarse")
    other = train("teacher", tmp_path / "teacher", "--system.seed", 1)
    with pytest.raises(TemporalError, match=r"stale.*teacher"):
        train("student", tmp_path / "run", "--paths.teacher", other, *taught[2:])


def test_a_changed_label_makes_the_cache_stale(train, taught, corpus, blank, tmp_path):
    docs = read_docs(corpus / "temporal/train.spacy", blank.vocab)
    for doc in docs:
        set_links(doc, "interval", [x._replace(label="VAGUE") for x in get_links(doc, "interval")])
    write_docs(tmp_path / "changed.spacy", docs)
    with pytest.raises(TemporalError, match="stale"):
        train(
            "student", tmp_path / "run", *taught, "--corpora.train.path", tmp_path / "changed.spacy"
        )


def test_a_sample_of_the_pairs_serves_only_a_student_that_asks_for_it(train, taught, tmp_path):
    invoke("extract-knowledge", taught[1], "-o", tmp_path / "knowledge", "--sample", 1)
    options = [*taught[:3], tmp_path / "knowledge"]
    with pytest.raises(TemporalError, match="stale"):
        train("student", tmp_path / "strict", *options)
    some_pairs = ["--initialize.components.relations.imitation.some_pairs", "true"]
    train("student", tmp_path / "run", *options, *some_pairs, "--vars.beta", 1000.0)
    (*_, last) = json.loads((tmp_path / "run/dev_scores.json").read_text())
    assert last["losses"]["relations_imitation"] > 0


def test_a_run_starts_from_the_weights_that_it_is_given(train, taught, tmp_path):
    def digest(model):
        return spacy.load(model).get_pipe("temporal_encoder").digest

    still = ["--recipe.encoder_rate_scale", 0.0]
    started = train("teacher", tmp_path / "started", *still, "--paths.weights", taught[1])
    assert digest(started) == digest(taught[1])
    assert digest(train("teacher", tmp_path / "fresh", *still)) != digest(taught[1])
    with pytest.raises(TemporalError, match="none of the components"):
        train("teacher", tmp_path / "other", "--paths.weights", tmp_path)


def test_an_unfinished_cache_is_refused_and_then_resumed(train, taught, tmp_path):
    folder = shutil.copytree(taught[3], tmp_path / "knowledge")
    index = json.loads((folder / "knowledge.json").read_text())
    (folder / "knowledge.json").write_text(json.dumps(index | {"n_done": 1}))
    whole = numpy.load(folder / "states.npy")
    numpy.save(folder / "states.npy", numpy.zeros_like(whole))
    with pytest.raises(TemporalError, match="unfinished"):
        train("student", tmp_path / "run", *taught[:3], folder)
    invoke("extract-knowledge", taught[1], "-o", folder)
    resumed = numpy.load(folder / "states.npy")
    assert not resumed[0].any()
    numpy.testing.assert_allclose(resumed[1], whole[1], atol=1e-2)


def test_a_student_loads_without_its_teacher(train, taught, tmp_path):
    knowledge = shutil.copytree(taught[3], tmp_path / "knowledge")
    student = train("student", tmp_path / "run", *taught[:3], knowledge)
    shutil.rmtree(knowledge)
    assert spacy.load(student).get_pipe("relations").imitation is None


def test_users_register_templates_of_their_own(train, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import spacy\n"
        "labels = 'BEFORE AFTER INCLUDES IS_INCLUDED SIMULTANEOUS VAGUE'.split()\n"
        "spacy.registry.misc('terse', func=lambda: {x: '{e1} ' + x + ' {e2}' for x in labels})\n"
        "spacy.registry.misc('partial', func=lambda: {'BEFORE': '{e1} first'})\n"
    )
    code = ["--code", tmp_path / "mine.py"]
    teacher = train("teacher", tmp_path / "teacher", *code, "--vars.templates", "terse")
    invoke("extract-knowledge", teacher, "-o", tmp_path / "knowledge", *code)
    assert "{e1} AFTER {e2}" in (tmp_path / "knowledge/knowledge.json").read_text()
    with pytest.raises(TemporalError, match="must map BEFORE"):
        train("teacher", tmp_path / "other", *code, "--vars.templates", "partial")
