"""What spaCy's users expect of any component."""

import json
import multiprocessing
import pickle

import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.pipeline import merge_entities
from spacy.tokens import DocBin, Span
from support import tiny

TEXT = "Lena Maria Vik left New York last Friday. She reached San Juan two days later."


def dated(nlp, date="2022-03-09"):
    doc = nlp.make_doc(TEXT)
    doc._.document_date = date
    return doc


def values(doc):
    return [time.value for time in doc._.temporal.times]


def test_a_shipped_pipeline_that_has_run_can_be_pickled(fast):
    expected = fast(dated(fast))._.temporal.to_json()
    assert expected["whereabouts"]
    copy = pickle.loads(pickle.dumps(fast))
    assert copy(dated(copy))._.temporal.to_json() == expected


def test_processes_may_be_spawned(fast, monkeypatch):
    expected = json.dumps(fast(dated(fast))._.temporal.to_json()["events"])
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context("spawn"))
    docs = fast.pipe([dated(fast), dated(fast)], n_process=2, batch_size=1)
    assert [json.dumps(doc._.temporal.to_json()["events"]) for doc in docs] == [expected] * 2


def test_a_second_run_gives_fresh_results(base):
    doc = base(dated(base))
    assert values(doc) == ["2022-03-04", "2022-03-06"]
    doc._.document_date = "1999-06-16"
    assert values(base(doc)) == ["1999-06-11", "1999-06-13"]
    assert doc._.temporal.to_json() == base(dated(base, "1999-06-16"))._.temporal.to_json()


def test_a_second_run_keeps_the_users_spans_and_values(base):
    doc = dated(base)
    doc.spans["events"] = [doc[3:4]]
    doc.spans["times"] = [doc[6:8], Span(doc, 13, 16, "DATE", kb_id="1850")]
    assert values(base(doc)) == ["2022-03-04", "1850"]
    doc._.document_date = "1999-06-16"
    assert values(base(doc)) == ["1999-06-11", "1850"]
    assert [event.text for event in doc._.temporal.events] == ["left"]


def test_what_a_user_edits_becomes_theirs(base):
    doc = base(dated(base))
    doc.spans["events"] = list(doc.spans["events"])[1:]
    assert [event.text for event in base(doc)._.temporal.events] == ["reached"]


def split_a_word(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[0], ["Le", "na"], heads=[doc[2], doc[2]])
    return doc


def merge_a_verb_with_its_object(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:6])
    return doc


@pytest.mark.parametrize("change", [merge_entities, split_a_word, merge_a_verb_with_its_object])
def test_retokenising_leaves_every_result_on_its_own_words(base, change):
    doc = base(dated(base))
    n_tokens, expected = len(doc), doc._.temporal.to_json()
    assert len(change(doc)) != n_tokens
    assert doc._.temporal.to_json() == expected
    assert doc._.temporal.events[1].span.text == "reached"
    assert doc._.temporal.order("e1", "e2") == "BEFORE"


def test_spacy_evaluate_prints_our_scores(nlp, english, tmp_path, capsys):
    nlp.to_disk(tmp_path / "model")
    DocBin(docs=[tiny.labelled(english, tiny.TEXT)]).to_disk(tmp_path / "test.spacy")
    evaluate(str(tmp_path / "model"), tmp_path / "test.spacy", silent=False)
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    for name in ("events", "times", "start", "roles"):
        assert [name, "100.00", "100.00", "100.00"] in rows
