"""Int8 on a CPU, and the batched half-precision path that a GPU takes."""

import os
import subprocess
import sys

import numpy
import pytest
import spacy
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.training import Example
from support import ROOT, tiny
from thinc.api import Adam, fix_random_seed

import spacy_temporal
from spacy_temporal.encoder import hardware, int8, network
from spacy_temporal.encoder.pipe import cache_states

pytestmark = pytest.mark.slow

needs_int8 = pytest.mark.skipif(not int8.is_quicker(), reason="Int8 is not used on this CPU.")
DEMO = (ROOT / "assets/demo.txt").read_text().strip()
TEXTS = [DEMO, "", "Rain fell.", tiny.TEXT, " ".join([tiny.OTHER] * 30), "🎉"]


def states(nlp, *texts):
    docs = [nlp(text, disable=nlp.pipe_names[nlp.pipe_names.index("ner") :]) for text in texts]
    return [each.astype("float32") for each in nlp.get_pipe("temporal_encoder").predict(docs)]


@pytest.mark.parametrize("model", ["base", "fast"])
def test_results_do_not_depend_on_the_batch(model, request):
    nlp = request.getfixturevalue(model)
    alone = [nlp(text)._.temporal.to_json() for text in TEXTS]
    assert [doc._.temporal.to_json() for doc in nlp.pipe(TEXTS)] == alone
    assert numpy.array_equal(states(nlp, *TEXTS)[3], states(nlp, TEXTS[3])[0])


@needs_int8
@pytest.mark.parametrize("model", ["base", "fast"])
def test_int8_stays_near_float32(model, request, monkeypatch):
    nlp = request.getfixturevalue(model)
    (rounded,) = states(nlp, DEMO)
    monkeypatch.setattr(nlp.get_pipe("temporal_encoder"), "precision", "float32")
    (exact,) = states(nlp, DEMO)
    assert 0 < (rounded - exact).std() < 0.12 * (exact - exact.mean(axis=0)).std()


@needs_int8
@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 1000), st.sampled_from([0.0, 1e-3, 1.0, 1e3]), st.booleans())
def test_an_int8_layer_is_near_its_original_at_any_scale(seed, scale, is_after_gelu):
    torch.manual_seed(seed)
    layer, inputs = torch.nn.Linear(64, 32).requires_grad_(False), torch.randn(5, 64) * scale
    inputs = torch.nn.functional.gelu(inputs) if is_after_gelu else inputs
    rounded = int8.Int8Linear(layer, None if is_after_gelu else inputs)(inputs)
    assert (rounded - layer(inputs)).abs().max() < 0.05 * scale + 0.003


@needs_int8
def test_int8_is_exact_on_a_cpu_without_vnni():
    """Such a CPU overflows on large weights. The variable has oneDNN behave as one."""
    code = (
        "import torch; from spacy_temporal.encoder.int8 import Int8Linear\n"
        "layer = torch.nn.Linear(64, 64).requires_grad_(False); layer.weight.fill_(1)\n"
        "x = torch.ones(4, 64); assert Int8Linear(layer, x)(x).allclose(layer(x), rtol=0.01)"
    )
    limited = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    subprocess.run([sys.executable, "-c", code], env=limited, check=True)


@pytest.mark.parametrize(("ratio", "is_used"), [(0.6, True), (1.9, False)])
def test_without_vnni_int8_is_used_only_where_it_is_quicker(ratio, is_used, tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_TEMPORAL_HOME", str(tmp_path))
    monkeypatch.setattr(int8, "largest_weight", lambda: 63)
    monkeypatch.setattr(int8, "_time_ratio", lambda: ratio)
    assert int8.is_quicker.__wrapped__() == is_used
    monkeypatch.setattr(int8, "_time_ratio", lambda: 1 / ratio)
    assert int8.is_quicker.__wrapped__() == is_used  # A machine keeps its first answer.


@needs_int8
def test_cached_states_do_not_outlive_a_change_of_precision(
    tiny_model, english, tmp_path, monkeypatch
):
    nlp = cache_states(spacy_temporal.load(tiny_model), tmp_path)
    encoder, docs = nlp.get_pipe("temporal_encoder"), [english(tiny.TEXT)]
    encoder.predict(docs)
    encoder.predict(docs)
    assert len(list(tmp_path.iterdir())) == 1
    monkeypatch.setattr(network, "largest_weight", lambda: 190 - int8.largest_weight())
    encoder.predict(docs)
    encoder.precision = "float32"
    encoder.predict(docs)
    assert len(list(tmp_path.iterdir())) == 3


@needs_int8
def test_a_batch_that_fails_is_reported_and_read_doc_by_doc(nlp, monkeypatch):
    encoder = nlp.get_pipe("temporal_encoder")
    start = encoder.network.start

    def short_of_memory(docs, *args, **settings):
        if len(docs) > 1:
            raise MemoryError("no room")
        return start(docs, *args, **settings)

    monkeypatch.setattr(encoder.network, "start", short_of_memory)
    with pytest.warns(RuntimeWarning, match="no room"):
        docs = list(nlp.pipe([tiny.TEXT, tiny.OTHER]))
    assert [len(doc._.temporal.events) for doc in docs] == [2, 2]


def test_an_unknown_precision_is_refused(tiny_model):
    with pytest.raises(spacy_temporal.TemporalError, match="'auto' or 'float32'"):
        spacy_temporal.load(tiny_model, config={"temporal_encoder": {"precision": "int4"}})


@pytest.fixture
def as_on_a_gpu(monkeypatch):
    """Take the GPU's path on the CPU: padded rows in one batch, under autocast."""

    def switch():
        monkeypatch.setattr(network, "fits_int8", lambda _: False)
        monkeypatch.setattr(network, "rows_at_once", lambda _: 4)
        autocast = torch.autocast("cpu", torch.bfloat16)
        monkeypatch.setattr(network, "half_precision", lambda *_: autocast)

    return switch


def test_padded_rows_in_half_precision_give_the_same_states(tiny_model, english, as_on_a_gpu):
    encoder = spacy_temporal.load(tiny_model).get_pipe("temporal_encoder")
    docs = [english(text) for text in TEXTS]
    expected = encoder.predict(docs)
    as_on_a_gpu()
    for found, own in zip(encoder.predict(docs), expected, strict=True):
        numpy.testing.assert_allclose(found, own, atol=0.15)


@pytest.mark.parametrize("device", ["a GPU", "a CPU with bfloat16"])
def test_adapters_learn_in_half_precision(tiny_encoder, examples, as_on_a_gpu, device, monkeypatch):
    if device == "a GPU":
        as_on_a_gpu()
    else:
        monkeypatch.setattr(hardware, "_has_bfloat", lambda _: True)
    nlp = tiny.pipeline(tiny_encoder, ["event_detector"])
    first, last = tiny.fit(nlp, examples, 15)
    assert last["event_detector"] < first["event_detector"] / 2
    weights = nlp.get_pipe("temporal_encoder").network.named_parameters()
    assert all(weight.any() for name, weight in weights if name.endswith(".up"))


def test_windows_that_share_a_training_row_see_only_themselves(tiny_encoder, english, monkeypatch):
    nlp = spacy.blank("en")
    model = tiny.add_encoder(nlp, tiny_encoder, dropout=0.0).model
    nlp.initialize()
    docs = [english(text) for text in TEXTS]
    monkeypatch.setattr(hardware, "_has_bfloat", lambda _: False)
    expected, _ = model.begin_update(docs)
    monkeypatch.setattr(hardware, "_has_bfloat", lambda _: True)
    for found, own in zip(model.begin_update(docs)[0], expected, strict=True):
        numpy.testing.assert_allclose(found, own, atol=0.01)


def adapters_after_training(encoder, examples, between_updates):
    fix_random_seed(0)
    nlp, batch = tiny.pipeline(encoder, ["event_detector"]), examples()
    nlp.initialize(lambda: batch)
    optimizer = Adam(0.01, use_averages=True)
    for step in range(5):
        torch.manual_seed(step)
        nlp.update(batch, sgd=optimizer)
        between_updates(nlp, optimizer, batch)
    network = nlp.get_pipe("temporal_encoder").network
    nlp.update(batch)
    return torch.cat([weight.detach().flatten() for weight in network.parameters()])


def test_predicting_between_updates_leaves_training_as_it_was(tiny_encoder, examples):
    def predict(nlp, optimizer, batch):
        nlp(batch[0].predicted.copy())
        with nlp.use_params(optimizer.averages):
            nlp(batch[0].predicted.copy())

    quiet = adapters_after_training(tiny_encoder, examples, lambda *_: None)
    assert torch.allclose(
        adapters_after_training(tiny_encoder, examples, predict), quiet, atol=1e-5
    )


@pytest.mark.parametrize("at", [0, 1])
def test_a_blank_example_does_not_stop_the_encoder_learning(tiny_encoder, examples, at):
    nlp, batch = tiny.pipeline(tiny_encoder, ["event_detector"]), examples()
    batch.insert(at, Example(nlp.make_doc(" "), nlp.make_doc(" ")))
    tiny.fit(nlp, lambda: batch, 3)
    weights = nlp.get_pipe("temporal_encoder").network.named_parameters()
    assert all(weight.any() for name, weight in weights if name.endswith(".up"))


@pytest.mark.slow
def test_mapping_the_embeddings_again_changes_nothing(fast, monkeypatch):
    encoder, doc = fast.get_pipe("temporal_encoder"), fast("Ada sailed to Oslo in May. " * 200)
    (expected,) = encoder.predict([doc])
    monkeypatch.setattr("spacy_temporal.encoder.network._ROWS_MAPPED", 1)
    assert (encoder.predict([doc])[0] == expected).all()
