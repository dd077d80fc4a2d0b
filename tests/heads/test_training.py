import pytest
import spacy
from support import tiny

from spacy_temporal import TemporalError
from spacy_temporal.corpora.examples import make_example

STOCK_LISTENER = {
    "@architectures": "spacy-transformers.TransformerListener.v1",
    "pooling": {"@layers": "reduce_mean.v1"},
}


def test_every_head_learns_its_texts(nlp):
    result = nlp(tiny.TEXT)._.temporal
    assert [event.text for event in result.events] == ["sang", "flown"]
    assert [span.text for span in result.doc.spans["times"]] == ["Monday"]
    assert {(r.scheme, r.label) for r in result.relations} == {
        ("start", "AFTER"),
        ("interval", "AFTER"),
    }
    assert {relation.label for relation in nlp(tiny.OTHER)._.temporal.relations} == {"BEFORE"}
    assert [role.text for role in result.frames[1].roles] == ["Tom", "to Oslo"]
    assert [(w.entity.text, w.place.text, w.after.fine_label) for w in result.whereabouts] == [
        ("Anna", "Paris", "unk"),
        ("Tom", "Oslo", "yes:days"),
    ]


def stock_pipeline(encoder, heads):
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy-transformers.TransformerModel.v3", "name": str(encoder)}
    nlp.add_pipe("transformer", config={"model": model})
    for name in heads:
        tiny.add_head(nlp, name, STOCK_LISTENER)
    return nlp


@pytest.mark.parametrize("name", tiny.HEADS)
def test_a_head_trains_from_a_stock_listener(name, tiny_encoder, examples):
    nlp = stock_pipeline(tiny_encoder, [name])
    first, last = tiny.fit(nlp, examples, n_steps=25)
    assert last[name] < 0.9 * first[name]
    assert last["transformer"] > 0  # The gradient came back to it.


def test_a_disabled_stock_transformer_is_an_error(tiny_encoder, examples):
    nlp = stock_pipeline(tiny_encoder, ["event_detector"])
    tiny.fit(nlp, examples, n_steps=1)
    nlp.add_pipe("sentencizer", first=True)
    assert "events" in nlp(tiny.TEXT).spans
    with pytest.raises(TemporalError, match="'transformer' component, which has not run"):
        nlp(tiny.TEXT, disable=["transformer"])


def test_an_unlabelled_doc_teaches_nothing(tiny_encoder, examples, english):
    nlp = tiny.pipeline(tiny_encoder)
    nlp.initialize(examples)
    losses = nlp.update([make_example(english(tiny.TEXT))])
    assert set(losses.values()) == {0.0}
