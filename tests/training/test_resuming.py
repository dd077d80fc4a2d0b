import pytest
import safetensors.numpy
from numpy.testing import assert_allclose
from spacy.util import load_config, registry
from support import ROOT

from spacy_temporal.training.loop import train

STEPS = {"seen": [], "kill_at": None}


@registry.callbacks("tests.watch_steps")
def watch_steps():
    def before_update(nlp, info):
        if info["step"] == STEPS["kill_at"]:
            raise KeyboardInterrupt
        STEPS["seen"].append(info["step"])

    return before_update


@pytest.fixture
def config(corpus, tiny_encoder):
    STEPS.update(seen=[], kill_at=None)
    overrides = {
        "paths.corpus": str(corpus),
        "vars.encoder": str(tiny_encoder),
        "training.max_steps": 6,
        "training.eval_frequency": 3,
        "training.batcher.size": 30,
        "training.optimizer.learn_rate.warmup_steps": 1,
    }
    config = load_config(ROOT / "configs/temporal.cfg", overrides)
    config["training"]["before_update"] = {"@callbacks": "tests.watch_steps"}
    return config


def last_weights(run, component):
    return safetensors.numpy.load_file(run / f"checkpoint/pipeline/{component}/model.safetensors")


def test_a_killed_run_ends_where_an_unbroken_one_does(config, tmp_path):
    train(config, tmp_path / "whole")
    STEPS.update(seen=[], kill_at=4)
    with pytest.raises(KeyboardInterrupt):
        train(config, tmp_path / "broken")
    STEPS.update(kill_at=None)
    train(config, tmp_path / "broken")
    assert STEPS["seen"] == [0, 1, 2, 3, 3, 4, 5]
    for component in ("temporal_encoder", "start_relations"):
        whole, broken = (last_weights(tmp_path / run, component) for run in ("whole", "broken"))
        for name in whole:
            assert_allclose(broken[name], whole[name], atol=2e-5)


def test_a_finished_run_is_kept_and_a_changed_one_set_aside(config, tmp_path):
    train(config, tmp_path / "run")
    train(config, tmp_path / "run")
    assert len(STEPS["seen"]) == 6
    config["training"]["max_steps"] = 2
    train(config, tmp_path / "run")
    assert STEPS["seen"][6:] == [0, 1]
    assert (tmp_path / "run.previous/model-best/config.cfg").is_file()
