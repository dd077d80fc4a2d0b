import pytest
from spacy.tokens import Doc
from spacy.training import Example
from support import tiny

from spacy_temporal import TemporalError, relate
from spacy_temporal.annotations.storage import Link, set_links
from spacy_temporal.temprel.candidates import make_nearby_pairs
from spacy_temporal.temprel.scorer import score_relations


def test_users_own_events_are_respected(nlp):
    doc = nlp.make_doc(tiny.TEXT)
    doc.spans["events"] = [doc[8:10], doc[0:2]]
    result = nlp(doc)._.temporal
    assert [event.text for event in result.events] == ["Anna sang", "had flown"]
    assert {(r.source.text, r.target.text) for r in result.relations} == {
        ("Anna sang", "had flown")
    }


def test_relate_reads_the_same_pair_either_way_round(nlp):
    doc = nlp(tiny.TEXT)
    forward, backward = relate(nlp, doc[1:2], doc[9:10]), relate(nlp, doc[9:10], doc[1:2])
    assert (forward.label, backward.label) == ("AFTER", "BEFORE")
    assert forward.score == backward.score


def test_relate_takes_spans_that_are_far_apart_or_unprocessed(nlp, blank):
    doc = blank(tiny.TEXT.replace("Monday. ", "Monday. " + "It was cold. " * 200))
    assert relate(nlp, doc[1:2], doc[-4:-3], scheme="interval").label == "AFTER"
    assert not doc.spans


def test_relate_refuses_what_is_no_span(nlp):
    with pytest.raises(TemporalError, match="two Spans"):
        relate(nlp, "sang", "flown")


@pytest.mark.parametrize(
    ("sentences", "n_pairs"),
    [
        (["Al RAN .", "Bo SAT ."], 1),
        (["Al RAN .", "It was cold .", "Bo SAT ."], 0),
        (["al RAN .", "it was cold .", "bo SAT ."], 0),
        (["Al RAN .", '"', "Bo SAT ."], 1),
        (["Al RAN .", "They asked only", "that Bo SAT ."], 1),
    ],
)
def test_pairs_reach_the_next_whole_sentence(blank, sentences, n_pairs):
    words = [(word, i == 0) for each in sentences for i, word in enumerate(each.split())]
    doc = Doc(blank.vocab, [word for word, _ in words], sent_starts=[start for _, start in words])
    doc.spans["events"] = [doc[t.i : t.i + 1] for t in doc if t.text in ("RAN", "SAT")]
    assert len(make_nearby_pairs()(doc)) == n_pairs


def test_both_formulas_count_gold_pairs_that_got_no_answer(blank):
    def with_links(labels):
        doc = blank("a b c d e")
        events = doc.spans["events"] = [doc[i : i + 1] for i in range(5)]
        set_links(doc, "start", [Link(events[0], events[i], x) for i, x in enumerate(labels, 1)])
        return doc

    found = with_links(["BEFORE", "BEFORE", "VAGUE"])
    gold = with_links(["BEFORE", "VAGUE", "VAGUE", "AFTER"])
    scores = score_relations([Example(found, gold)], scheme="start")
    assert scores == {"start_accuracy": 0.5, "start_p": 0.5, "start_r": 0.5, "start_f": 0.5}
    scores = score_relations([Example(with_links(["BEFORE"]), gold)], scheme="start")
    assert (scores["start_accuracy"], scores["start_f"]) == (0.75, pytest.approx(2 / 3))
