"""The corpora's readers, the scores, and that the head learns what it is shown."""

import pytest
import spacy
from support import corpora, tiny
from support.cast import name, speaker
from support.people import write_coreference

from spacy_temporal.corpora.examples import make_example
from spacy_temporal.corpora.gap import read_gap
from spacy_temporal.corpora.litbank import read_litbank
from spacy_temporal.corpora.people import label_corpus, label_gap
from spacy_temporal.heads.clusters import conll_f1


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    folder = tmp_path_factory.mktemp("raw")
    write_coreference(folder, corpora.write)
    return folder


def test_litbank_is_read_as_a_book_prints_it(raw):
    (sample,) = read_litbank(raw, "train")
    assert sample.text == '"I am late," said Anna. Her brother didn\'t wait in Oslo.'
    words = [sample.text[mention.start : mention.end] for mention in sample.mentions]
    assert words == ["I", "Anna", "Her", "Her brother", "Oslo"]


def test_conll_f1_agrees_with_the_reference_scorers_worked_example():
    """Pradhan et al. (2014), section 4: MUC 0.40, B-cubed 0.45 and CEAF-e 0.52."""
    gold, found = ["abc", "defg"], ["ab", "cd", "fghi"]
    assert conll_f1([(found, gold)]) == pytest.approx((0.4 + 5 / 11 + 0.52) / 3)


def test_the_head_learns_its_examples(raw, english, tiny_encoder):
    (sample,), (pronoun,) = read_litbank(raw, "train"), read_gap(raw, "train")
    docs = label_corpus(english(sample.text), sample), label_gap(english(pronoun.text), pronoun)
    nlp = spacy.blank("en")
    tiny.add_encoder(nlp, tiny_encoder, learn_rate_scale=0.0)
    nlp.add_pipe("people", config={"generic": True, "model": {"dropout": 0.0}})

    def examples():
        return [make_example(doc, parsed=True) for doc in docs]

    tiny.fit(nlp, examples, n_steps=25)
    scores = nlp.evaluate(examples())
    assert (scores["people_conll_f"], scores["people_asked_f"]) == (1, 1)
    doc = nlp(english(sample.text))
    assert name(doc, ". Her") == speaker(doc, "late") == "Anna"
