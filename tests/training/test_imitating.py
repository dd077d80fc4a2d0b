"""In a joint run, every head can imitate a teacher's on bare texts."""

import pytest
from spacy.util import load_config, registry
from support import ROOT, corpora
from thinc.api import Adam

import spacy_temporal
from spacy_temporal import TemporalError
from spacy_temporal.corpora.docbins import write_docs
from spacy_temporal.corpora.unlabelled import read_excerpts
from spacy_temporal.training.joint import evaluate_jointly, update_jointly

PARTS = load_config(ROOT / "configs/fast_joint.cfg")["corpora"]["train"]["parts"]
HEADS = PARTS["excerpts"]["heads"]


@pytest.fixture
def taught_by(fast, tmp_path):
    texts = [(ROOT / "assets/demo.txt").read_text(), "Blue."]
    write_docs(tmp_path / "texts.spacy", fast.pipe(texts))

    def corpus(model, heads=HEADS):
        reader = registry.readers.get("spacy_temporal.Corpus.v1")([str(tmp_path / "texts.spacy")])
        part = {"reader": reader, "heads": heads, "teacher": {"model": model}}
        return registry.readers.get("spacy_temporal.Joint.v1")({"excerpts": part})

    return corpus


def test_a_model_is_no_distance_from_itself(fast, taught_by):
    _, losses = evaluate_jointly(fast, taught_by("fast"))
    assert losses == {f"{head}_distilled_loss": pytest.approx(0, abs=1e-4) for head in HEADS}


def test_every_head_comes_nearer_to_its_teacher(taught_by):
    heads = {name: weight for name, weight in HEADS.items() if name != "semantic_roles"}
    student, corpus, optimizer = spacy_temporal.load("fast"), taught_by("base", heads), Adam(1e-4)
    _, before = evaluate_jointly(student, corpus)  # Roles are sampled, so they would vary.
    for _ in range(6):
        update_jointly(student, list(corpus(student)), 0.0, {})
        for name in ("temporal_encoder", *heads):
            student.get_pipe(name).finish_update(optimizer)
    _, after = evaluate_jointly(student, corpus)
    assert [name for name in before if after[name] >= before[name]] == []
    assert len(before) == len(heads)


def test_a_teacher_that_lacks_a_head_is_refused(fast, taught_by, tiny_model):
    with pytest.raises(TemporalError, match="has no 'story_clock'"):
        evaluate_jointly(fast, taught_by(str(tiny_model), {"story_clock": 1.0}))


def test_excerpts_come_from_training_books_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_temporal.corpora.unlabelled.TEXT_READERS", {})
    rows = ""
    for work, split in (("kept", "train"), ("held", "dev"), ("mixed", "train"), ("mixed", "test")):
        plain, named = (
            "we rode on and on " * 60 + end for end in ("in 1850", "to Oslo and Bergen")
        )
        index = "Oslo, 12 " * 150
        text = f"{plain} {work}\n\n{index}\n\n{named} {work}\n\n{plain} by Project Gutenberg"
        corpora.write(tmp_path / work / "book.txt", text)
        rows += f'{{"id": "{work}{split}", "work": "{work}", "split": "{split}", "author": "A"}}\n'
    corpora.write(tmp_path / "passages/passages.jsonl", rows)
    found = [(e.text[-11:], *e[1:]) for e in read_excerpts(tmp_path, tmp_path, 10_000)]
    assert found == [("Bergen kept", "1850", "A"), ("n 1850 kept", None, "A")]
    assert len(read_excerpts(tmp_path, tmp_path, 400)) == 1
