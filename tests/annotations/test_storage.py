import datetime
import json

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from support import tiny

import spacy_temporal
from spacy_temporal import TemporalError

PARTS = ("events", "times", "relations", "frames", "whereabouts", "itineraries", "timeline")
TEXTS = [tiny.TEXT, "", tiny.OTHER, f"{tiny.OTHER}\n\n{tiny.TEXT}"]


def as_json(docs):
    return [json.loads(json.dumps(doc._.temporal.to_json())) for doc in docs]


def dated(nlp, text):
    doc = nlp.make_doc(text)
    doc._.document_date, doc._.document_id, doc._.document_meta = "2022-03-09", "a", {"page": 3}
    return doc


@pytest.fixture(scope="module")
def docs(nlp):
    return [nlp(dated(nlp, text)) for text in TEXTS]


def test_results_survive_a_docbin(docs):
    data = DocBin(docs=docs, store_user_data=True).to_bytes()
    loaded = DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab())
    assert as_json(loaded) == as_json(docs)
    assert all(as_json(docs)[0][part] for part in PARTS)


def test_a_docbin_without_user_data_is_not_passed_off_as_whole(docs):
    loaded = next(DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(Vocab()))
    with pytest.raises(TemporalError, match="store_user_data=True"):
        loaded._.temporal.to_json()


def test_results_survive_spacys_json_and_joining(nlp):
    docs = [nlp(tiny.TEXT), nlp(tiny.OTHER)]
    assert as_json([Doc(Vocab()).from_json(docs[0].to_json())]) == as_json(docs[:1])
    assert len(Doc.from_docs(docs)._.temporal.whereabouts) == 4


@pytest.mark.parametrize("options", [{"batch_size": 1}, {"batch_size": 3}, {"n_process": 2}])
def test_batches_and_processes_change_nothing(nlp, docs, options):
    assert as_json(nlp.pipe([dated(nlp, text) for text in TEXTS], **options)) == as_json(docs)


@pytest.mark.parametrize("load", [spacy.load, spacy_temporal.load])
def test_a_saved_pipeline_gives_the_same_results(nlp, docs, tmp_path, load):
    nlp.to_disk(tmp_path)
    loaded = load(tmp_path)
    assert as_json(loaded(dated(loaded, text)) for text in TEXTS) == as_json(docs)


def test_no_encoder_states_outlive_the_pipeline(nlp, docs):
    with pytest.raises(TemporalError, match="has not run on these tokens"):
        nlp.get_pipe("event_detector")(docs[0])
    assert list(docs[0].user_data.values()) == ["2022-03-09", "a", {"page": 3}]


def test_joined_docs_keep_only_what_all_of_them_share(nlp, docs, recwarn):
    same = Doc.from_docs([docs[0], docs[2]])._.temporal.to_json()
    assert (same["date"], same["id"], same["meta"]) == ("2022-03-09", "a", {"page": 3})
    assert [time["value"] for time in same["times"]] == ["2022-03-07", "2022-03-04"]
    later = dated(nlp, tiny.TEXT)
    later._.document_date = "2023-01-04"
    mixed = Doc.from_docs([docs[0], nlp(later)])._.temporal.to_json()
    assert mixed["date"] is None
    assert [time["value"] for time in mixed["times"]] == ["2022-03-07", "2023-01-02"]
    assert Doc.from_docs([docs[0], nlp(tiny.TEXT)])._.document_date is None
    assert not [each for each in recwarn if "W102" in str(each.message)]


@pytest.mark.parametrize("value", ["1893", "1893-03"])
def test_a_date_may_be_a_year_or_a_month(blank, value):
    doc = blank("Hello")
    doc._.document_date = value
    assert doc._.temporal.to_json()["date"] == value


@pytest.mark.parametrize(
    "value", ["2022-03-09", " 2022-03-09T10:00Z", datetime.date(2022, 3, 9)], ids=str
)
def test_a_date_may_be_a_date_or_a_string(blank, value):
    doc = blank("Hello")
    doc._.document_date = value
    assert doc._.document_date == "2022-03-09"


@pytest.mark.parametrize("value", ["2022-02-30", "last week", 2022])
def test_what_is_no_date_is_refused(blank, value):
    with pytest.raises(TemporalError, match="YYYY-MM-DD"):
        blank("Hello")._.document_date = value
