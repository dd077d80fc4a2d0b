"""One run tunes the encoder and several heads, each from a corpus of its own."""

import pytest
import spacy
from spacy.util import load_config_from_str
from support import tiny

from spacy_temporal import TemporalError
from spacy_temporal.corpora.docbins import write_docs
from spacy_temporal.encoder.pipe import TemporalEncoder
from spacy_temporal.training.loop import train

HEADS = ["event_detector", "timex"]


@pytest.fixture
def config(english, tiny_encoder, tmp_path):
    """Each corpus has both texts, and the labels of one head."""
    parts = {}
    for head, key in zip(HEADS, ("events", "times"), strict=True):
        docs = [tiny.labelled(english, text) for text in (tiny.TEXT, tiny.OTHER)]
        for doc in docs:
            for other in set(doc.spans) - {key}:
                del doc.spans[other]
        write_docs(path := tmp_path / f"{key}.spacy", docs)
        reader = {"@readers": "spacy_temporal.Corpus.v1", "paths": [str(path)]}
        parts[key] = {"reader": reader, "heads": {head: 1.0}}
    config = tiny.pipeline(tiny_encoder, HEADS).config
    corpus = {"@readers": "spacy_temporal.Joint.v1", "parts": parts}
    config["corpora"] = {"train": corpus, "dev": corpus}
    config["training"].update(max_epochs=-1, max_steps=40, eval_frequency=20, patience=0)
    config["training"]["batcher"] = {"@batchers": "spacy.batch_by_sequence.v1", "size": 2}
    config["training"]["optimizer"]["learn_rate"] = 0.01
    return load_config_from_str(config.to_str())


def test_each_head_learns_from_one_reading_of_a_text(config, english, tmp_path, monkeypatch):
    read, update = [], TemporalEncoder.update

    def watch(encoder, batch):
        read.append(sorted(each.text for each in batch))
        return update(encoder, batch)

    monkeypatch.setattr(TemporalEncoder, "update", watch)
    first, last = (each["dev"] for each in train(config, tmp_path / "run"))
    assert read == [[tiny.TEXT, tiny.OTHER]] * 40
    assert all(last[f"{head}_loss"] < first[f"{head}_loss"] for head in HEADS)
    nlp = spacy.load(tmp_path / "run/model-best")
    doc = nlp(english(tiny.TEXT))
    assert [span.text for span in doc.spans["events"]] == ["sang", "flown"]
    weights = nlp.get_pipe("temporal_encoder").network.named_parameters()
    assert all(weight.any() for name, weight in weights if name.endswith(".up"))


def test_a_corpus_for_a_missing_head_is_refused(config, tmp_path):
    config["corpora"]["train"]["parts"]["times"]["heads"] = {"stays": 1.0}
    with pytest.raises(TemporalError, match="for 'stays', which is no trained head"):
        train(config, tmp_path / "run")
