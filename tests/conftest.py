import functools
import os

import pytest
import spacy
from support import corpora, tiny
from support.running import invoke

import spacy_temporal
from spacy_temporal.pretrained.english import load_english

os.environ["SPACY_TEMPORAL_NO_CACHE"] = "1"  # Or one test would get the results of another.


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a RoBERTa with random weights, 12 layers and a width of 16."""
    return tiny.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def english():
    return load_english()


@pytest.fixture(scope="session")
def examples(english):
    return lambda: tiny.examples(english)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, tiny_encoder, examples):
    """The folder of every component, trained on the tiny encoder until it knows a few texts."""
    nlp = tiny.pipeline(tiny_encoder)
    tiny.fit(nlp, examples)
    nlp.add_pipe("timeline")
    folder = tmp_path_factory.mktemp("model")
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def nlp(tiny_model):
    return spacy_temporal.load(tiny_model)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """The folder of a few invented documents, converted as the public corpora are."""
    folder = tmp_path_factory.mktemp("corpora")
    raw, assets, corpus = (folder / name for name in ("raw", "assets", "corpus"))
    corpora.write_corpora(raw, assets)
    invoke("convert", "--raw", raw, "--assets", assets, "--corpus", corpus)
    return corpus


@pytest.fixture(scope="session")
def base():
    """The shipped model."""
    return spacy_temporal.load()


@pytest.fixture(scope="session")
def fast():
    return spacy_temporal.load("fast")


@pytest.fixture(scope="session")
def read(base):
    """Run the shipped model on a text, with an optional document date."""

    @functools.cache
    def read(text, date=None):
        doc = base.make_doc(text)
        doc._.document_date = date
        return base(doc)._.temporal

    return read


@pytest.fixture
def blank():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return nlp


def pytest_collection_modifyitems(items):
    """`make check` leaves out the tests that need a pipeline."""
    for item in items:
        if {"base", "fast", "english", "tiny_encoder", "corpus"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
