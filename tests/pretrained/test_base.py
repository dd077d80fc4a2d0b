"""The shipped models, from raw text."""

import gc

import numpy
import pytest
import spacy
from support import ROOT

from spacy_temporal import load, relate
from spacy_temporal.people import ranking
from spacy_temporal.pretrained import long_texts, stretches
from spacy_temporal.pretrained.english import find_english


def answers(result, entity, place):
    record = next(w for w in result.whereabouts if (w.entity.text, w.place.text) == (entity, place))
    return [answer.located for answer in (record.before, record.during, record.after)]


def test_figure_1_of_vempala_and_blanco(read):
    result = read("John drove to Berlin to pick up a package.")
    assert answers(result, "John", "Berlin") == ["no", "no", "yes"]


def test_a_departure_and_a_denied_trip(read):
    assert answers(read("She left Lisbon on Monday."), "She", "Lisbon")[::2] == ["yes", "no"]
    assert "yes" not in answers(read("Maria never went to Lisbon."), "Maria", "Lisbon")


def test_order_follows_time_and_not_the_text(read, base):
    result = read("The crew cheered after the engine started.")
    assert [event.text for event in result.timeline] == ["started", "cheered"]
    cheered, started = (event.span for event in result.events)
    assert relate(base, started, cheered).label == "BEFORE"


def test_a_copula_has_roles(read):
    (frame,) = read("The harbour is deep.").frames
    assert [(r.label, r.text) for r in frame.roles] == [("ARG1", "The harbour"), ("ARG2", "deep")]


@pytest.mark.parametrize("text", ["", " \n", "🎉🎉", "Blue."])
def test_a_text_with_no_events_has_none(read, text):
    assert read(text).to_json()["timeline"] == []


def test_a_text_parsed_in_pieces_gives_the_same_result(read, base, monkeypatch):
    # With no comma, the parser hangs a date just after a cut differently.
    demo = (ROOT / "assets/demo.txt").read_text().strip().replace("1899 ", "1899, ")
    text = "\n\n".join([demo] * 3)
    monkeypatch.setattr(long_texts, "_PIECE_TOKENS", 80)
    in_pieces = next(long_texts.run_pipeline(base, [base.make_doc(text)]))._.temporal
    assert in_pieces.to_json() == read(text).to_json()


def test_a_part_alone_is_the_same_and_runs_nothing_else(fast):
    nlp, text = load("fast", only=["relations"]), (ROOT / "assets/demo.txt").read_text()
    assert not {"ner", "semantic_roles", "timex"} & set(nlp.pipe_names)
    part, whole = (each(text)._.temporal.to_json() for each in (nlp, fast))
    assert part["relations"] == whole["relations"] != []


def test_the_fast_model_gives_every_part(fast):
    result = fast("The crew cheered after Ada Lind arrived in Oslo on 2 June 1925.")._.temporal
    assert [event.text for event in result.timeline] == ["arrived", "cheered"]
    assert [time.value for time in result.times] == ["1925-06-02"]
    assert answers(result, "Ada Lind", "Oslo")[::2] == ["no", "yes"]
    assert [stay.place.text for stay in result.itineraries[0].stays] == ["Oslo"]


@pytest.mark.parametrize("model", ["base", "fast"])
def test_a_journey_that_was_not_made_moves_nobody(model, request):
    nlp = request.getfixturevalue(model)
    result = nlp((ROOT / "assets/demo.txt").read_text() + "Karl never left Bergen.")._.temporal
    assert "yes" not in answers(result, "She", "Norway")
    before, *later = answers(result, "Karl", "Bergen")
    assert before == "yes"
    assert "no" not in later


def test_the_english_pipeline_reads_in_stretches_what_it_would_at_once(english, monkeypatch):
    texts = [(ROOT / "assets/demo.txt").read_text(), "", "Rain fell."]
    whole = list(spacy.load(find_english()).pipe(texts))
    monkeypatch.setattr(stretches, "_TOKENS_AT_ONCE", 7)
    for found, expected in zip(english.pipe(texts), whole, strict=True):
        numpy.testing.assert_allclose(found.tensor, expected.tensor, atol=1e-4)
        assert found.to_json() == expected.to_json()


def test_a_books_mentions_read_in_parts_are_the_same_people(fast, monkeypatch):
    text = (ROOT / "assets/demo.txt").read_text()
    expected = fast(text)._.temporal.to_json()["people"]
    monkeypatch.setattr(ranking, "_MENTIONS_AT_ONCE", 2)
    assert fast(text)._.temporal.to_json()["people"] == expected != []


@pytest.mark.parametrize("is_on", [True, False])
def test_the_garbage_collector_is_left_as_it_was(fast, is_on):
    (gc.enable if is_on else gc.disable)()
    try:
        fast("Rain fell.")._.temporal.to_json()
        assert gc.isenabled() == is_on
    finally:
        gc.enable()
