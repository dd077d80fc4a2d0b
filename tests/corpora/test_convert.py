import json

import pytest
from spacy.vocab import Vocab
from support import ROOT, corpora
from support.running import invoke

from spacy_temporal import TemporalError
from spacy_temporal.annotations.storage import Answer, get_links, get_time_links
from spacy_temporal.corpora.docbins import read_docs
from spacy_temporal.corpora.whereabouts import read_invented, read_label_lines, read_labelled
from spacy_temporal.spatial.questions import to_targets


def read(corpus, name):
    return read_docs(corpus / f"{name}.spacy", Vocab())


def test_no_document_is_in_two_splits(corpus):
    files = ["train", "dev/matres", "dev/tbdense", "test/matres", "test/tbdense"]
    names = {
        file: {doc._.document_id for doc in read(corpus, f"temporal/{file}")} for file in files
    }
    assert sum(map(len, names.values())) == len(set().union(*names.values())) == 7
    assert names["test/tbdense"] == {"APW19980227.0489"}
    assert names["test/matres"] == {"platinum"}
    assert not names["dev/matres"] & set(corpora.TBDENSE)


def test_a_pair_against_text_order_is_turned_round(corpus):
    doc = next(doc for doc in read(corpus, "temporal/train") if doc._.document_id == "dense")
    for scheme, turned in (("start", "BEFORE"), ("interval", "INCLUDES")):
        links = [(a.text, label, b.text) for a, b, label, _ in get_links(doc, scheme)]
        assert links == [("sang", "AFTER", "flown"), ("flown", turned, "said")]
    assert doc._.document_date == "1998-02-27"


def test_roles_join_their_words_and_misfits_are_counted(corpus):
    (frame,) = read(corpus, "roles/test")[0]._.temporal.frames
    assert [(r.label, r.text) for r in frame.roles] == [("ARG0", "Anna"), ("ARGM-LOC", "in Paris")]
    assert json.loads((corpus / "counts.json").read_text())["EWT sentences, dropped"] == 3


def test_converting_before_fetching_says_to_fetch(tmp_path):
    with pytest.raises(TemporalError, match="project run fetch"):
        invoke("convert", "--raw", tmp_path, "--corpus", tmp_path)


def test_labels_refuse_a_text_that_has_changed(tmp_path):
    corpora.write_corpora(tmp_path, tmp_path)
    news = tmp_path / "wikinews/data/news.csv"
    news.write_text(news.read_text().replace("Anna", "Annabel"))
    with pytest.raises(TemporalError, match="do not fit its text"):
        list(read_labelled(tmp_path / "whereabouts/labels.jsonl", tmp_path))


def test_the_projects_own_labels_are_well_formed():
    folder = ROOT / "assets/whereabouts"
    lines = read_label_lines(folder / "labels.jsonl")
    keys = {(x["document"], x["entity"][0], x["place"][0], x["verb"][0]) for x in lines}
    assert len(keys) == len(lines) >= 3000
    labels = [[line[anchor] for anchor in ("before", "during", "after")] for line in lines]
    labels += (pair.labels for each in read_invented(folder / "invented") for pair in each.pairs)
    assert all(len(to_targets(list(map(Answer.from_fine_label, own)))) == 7 for own in labels)


def test_tdg_is_plain_text_again_with_each_events_time(corpus):
    doc = read(corpus, "time_links/test")[0]
    assert (doc.text, doc._.document_date) == (
        "Anna (30) sang on Monday.\nTom had flown.",
        "2022-03-09",
    )
    links = [
        (event.text, time and time.text, label) for event, time, label, _ in get_time_links(doc)
    ]
    assert links == [("sang", "Monday", "IS_INCLUDED"), ("flown", None, "BEFORE")]


def test_six_wikiwars_documents_are_set_aside_with_their_values(corpus):
    docs = read(corpus, "wikiwars/test")
    assert len(docs) == 6
    assert [(t.text, t.value) for t in docs[0]._.temporal.times] == [
        ("8 February 1904", "1904-02-08")
    ]
