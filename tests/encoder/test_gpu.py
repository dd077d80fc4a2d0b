"""A GPU's results against the CPU's."""

import pytest
import spacy
from support import ROOT, tiny
from thinc.compat import has_cupy_gpu, has_torch_cuda_gpu

import spacy_temporal

pytestmark = pytest.mark.skipif(not (has_cupy_gpu and has_torch_cuda_gpu), reason="No GPU.")


@pytest.fixture
def use_gpu():
    yield spacy.require_gpu
    spacy.require_cpu()


def summary(doc):
    result = doc._.temporal
    answers = {(r.source.id, r.target.id, r.scheme, r.label) for r in result.relations}
    answers |= {(w.entity.text, w.place.text, w.during.located) for w in result.whereabouts}
    answers |= {(f.predicate.text, r.label, r.text) for f in result.frames for r in f.roles}
    return answers | {(each.span.start, each.span.end) for each in (*result.events, *result.times)}


@pytest.mark.parametrize("name", ["base", "fast"])
def test_inference_agrees_with_the_cpu(name, use_gpu):
    texts = [(ROOT / "assets/demo.txt").read_text(), tiny.TEXT, tiny.OTHER]
    exact = spacy_temporal.load(name, config={"temporal_encoder": {"precision": "float32"}})
    expected = [summary(doc) for doc in exact.pipe(texts)]
    use_gpu()
    nlp = spacy_temporal.load(name)
    assert nlp.get_pipe("temporal_encoder").network.transformer.device.type == "cuda"
    for doc, own in zip(nlp.pipe(texts), expected, strict=True):
        assert len(summary(doc) & own) >= 0.95 * len(summary(doc) | own)


def test_what_trains_on_a_gpu_runs_on_the_cpu(tiny_encoder, examples, tmp_path, use_gpu):
    batch = examples()
    use_gpu()
    nlp = tiny.pipeline(tiny_encoder)
    tiny.fit(nlp, lambda: batch)
    nlp.to_disk(tmp_path)
    spacy.require_cpu()
    result = spacy_temporal.load(tmp_path)(tiny.TEXT)._.temporal
    assert [event.text for event in result.events] == ["sang", "flown"]
