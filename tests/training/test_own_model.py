"""The manual's recipe for a model of the user's own, from labels to a package."""

import json
import os
import re
import shlex
import shutil
import zipfile

import pytest
from support import ROOT, corpora, tiny
from support.running import invoke, run_module

import spacy_temporal
from spacy_temporal import TemporalError


def labelled(number):
    """Here the nouns are the events, which the starting model knows nothing of."""
    text = f"{tiny.TEXT} {number}"
    events = [
        {"id": w, "start": text.index(w), "end": text.index(w) + len(w)} for w in ("Paris", "Oslo")
    ]
    relation = {"source": "Oslo", "target": "Paris", "scheme": "start", "label": "AFTER"}
    return {"text": text, "events": events, "relations": [relation]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tiny_model):
    folder = tmp_path_factory.mktemp("own")
    shutil.copytree(ROOT / "configs", folder / "configs")
    corpora.write(
        folder / "my-labels/a.jsonl", "\n".join(json.dumps(labelled(n)) for n in range(20))
    )
    corpora.write(folder / "my-labels/b.tml", corpora.TIMEML.format(name="b"))
    manual = (ROOT / "docs/training.md").read_text()
    recipe = re.search(r"```sh\n(spacy-temporal convert-own.*?)```", manual, re.DOTALL)[1]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for line in recipe.replace("\\\n", "").splitlines():
            words = [tiny_model if word == "base" else word for word in shlex.split(line, True)[1:]]
            faster = [
                "--training.optimizer.learn_rate.initial_rate",
                0.01,
                "--training.max_steps",
                100,
            ]
            invoke(*words, *(faster if words[0] == "train" else []))
    return folder


def test_the_tuned_model_has_learnt_the_users_labels_and_kept_the_rest(folder):
    result = spacy_temporal.load(folder / "work/own/model")(tiny.TEXT + " 99")._.temporal
    assert [event.text for event in result.events] == ["Paris", "Oslo"]
    assert [r.label for r in result.relations if r.scheme == "start"] == ["BEFORE"]
    assert result.whereabouts


def test_the_package_has_a_card_and_loads_with_no_other_model(folder, tiny_encoder, tmp_path):
    (wheel,) = (folder / "work/packages").glob("en_my_model-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    (config,) = (tmp_path / "site").glob("en_my_model/*/config.cfg")
    config.write_text(config.read_text().replace(str(tiny_encoder), "someone/absent"))
    assert "CC BY-SA 4.0" in next((tmp_path / "site").glob("*.dist-info/METADATA")).read_text()
    script = f"import spacy; print(len(spacy.load('en_my_model')({tiny.TEXT!r})._.temporal.frames))"
    corpora.write(tmp_path / "site/try_it.py", script)
    offline = {
        "PYTHONPATH": str(tmp_path / "site"),
        "HF_HUB_OFFLINE": "1",
        "SPACY_TEMPORAL_HOME": str(tmp_path),
    }
    done = run_module("try_it", env=os.environ | offline)
    assert done.stdout == "2\n", done.stderr


def test_a_label_that_misses_its_text_is_reported_with_its_line(tmp_path):
    corpora.write(tmp_path / "a.jsonl", json.dumps(labelled(0) | {"text": "Short."}))
    with pytest.raises(TemporalError, match=r"a\.jsonl:1: .* does not fit the text"):
        invoke("convert-own", tmp_path, "-o", tmp_path / "corpus")
