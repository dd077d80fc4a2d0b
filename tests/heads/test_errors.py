import shutil

import pytest
import spacy
from support import tiny

import spacy_temporal
from spacy_temporal import TemporalError


@pytest.mark.parametrize(
    ("disabled", "fix"),
    [
        (["temporal_encoder"], "do not disable it"),
        (["event_detector"], "Put 'event_detector' before it"),
        (["timex"], "needs events and times"),
        (["semantic_roles"], "Put 'semantic_roles' before it"),
        (["ner"], "en_core_web_sm"),
        (["paragraph_breaks", "parser"], "sentencizer"),
    ],
)
def test_a_missing_prerequisite_names_the_fix(nlp, disabled, fix):
    with pytest.raises(TemporalError, match=fix):
        nlp(tiny.TEXT, disable=disabled)


@pytest.mark.parametrize("factory", ["temporal_encoder", *{f for f, _, _ in tiny.HEADS.values()}])
def test_an_untrained_component_says_so(blank, factory):
    blank.add_pipe(factory)
    with pytest.raises(TemporalError, match=r"spacy_temporal\.load\(\)"):
        blank(tiny.TEXT)


def test_a_head_refuses_another_encoder(blank, tiny_encoder, tiny_model):
    tiny.add_encoder(blank, tiny_encoder)
    blank.initialize()
    blank.add_pipe("event_detector", source=spacy.load(tiny_model))
    with pytest.raises(TemporalError, match="was trained on the encoder"):
        blank(tiny.TEXT)


def test_adapters_on_another_base_model_are_refused(blank, tiny_encoder, tiny_model, tmp_path):
    (tmp_path / "other").mkdir()
    other = tiny.save_encoder(tmp_path / "other", seed=1)
    config = shutil.copytree(tiny_model, tmp_path / "model") / "config.cfg"
    config.write_text(config.read_text().replace(str(tiny_encoder), str(other)))
    with pytest.raises(TemporalError, match="was trained on the encoder"):
        spacy_temporal.load(config.parent, pipeline=blank)(tiny.TEXT)


def test_damaged_weights_leave_the_users_pipeline_as_it_was(blank, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    (folder / "semantic_roles/model.safetensors").write_bytes(b"cut short")
    with pytest.raises(TemporalError, match="is damaged"):
        spacy_temporal.load(folder, pipeline=blank)
    assert blank.pipe_names == ["sentencizer"]


def test_an_unknown_model_lists_the_shipped_ones():
    with pytest.raises(TemporalError, match="'base'"):
        spacy_temporal.load("bass")
