import json

import pytest
from support import corpora
from support.ecb import write_ecb
from support.running import invoke

from spacy_temporal import TemporalError
from spacy_temporal.collection.pairs import WEIGHTS_FILE
from spacy_temporal.corpora.ecb import read_articles
from spacy_temporal.evaluation.happenings import given_figures, score


@pytest.fixture
def raw(tmp_path):
    write_ecb(tmp_path, corpora.write)
    return tmp_path


def test_fitting_gives_each_weight_that_is_shipped(raw):
    invoke("fit-happenings", "--raw", raw, "-o", raw / "weights.json")
    fitted = json.loads((raw / "weights.json").read_text())
    assert list(fitted) == list(json.loads(WEIGHTS_FILE.read_text()))
    assert fitted["same root, bias"] > 0


def test_the_right_rows_score_one_and_rows_left_apart_less(raw):
    articles = read_articles(raw, "test")
    assert set(given_figures(articles).values()) == {1.0}
    apart = [[(article.id, *span)] for article in articles for span in article.events]
    assert score(apart, articles) < 0.6


def test_a_missing_corpus_says_what_to_run(tmp_path):
    with pytest.raises(TemporalError, match="fetch"):
        read_articles(tmp_path, "test")
