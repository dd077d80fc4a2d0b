"""The default table and its levels of detail, from plain results."""

import pytest

from spacy_temporal.collection.detail import entries_at
from spacy_temporal.errors import TemporalError
from spacy_temporal.formats.writing.table import format_table


def when(day=None, clock=None):
    return {"earliest": day, "latest": day, "basis": day and "stated", "clock": clock}


def entry(event, text, day, score, **facts):
    plain = {"events": [event], "text": text, "when": when(day), "score": score}
    return plain | {"status": "happened", "said_by": None} | facts


def stay(place, day, said_by=None):
    return {"place": place, "arrival": when(day), "departure": when(day), "said_by": said_by}


@pytest.fixture
def result():
    fire = when("1990-05-01", "14:20")
    return {
        "id": "case",
        "date": None,
        "events": [{"id": f"e{n}"} for n in (1, 2, 3)],
        "timeline": ["e1", "e2", "e3"],
        "whereabouts": [],
        "people": [{"id": "p1", "name": "Ida Kerr"}],
        "entries": [
            entry("e1", "The barn burned", None, 0.9, when=fire, said_by="p1"),
            entry("e3", "Tom did not pay", "1990-05-03", 0.3, status="negated"),
        ],
        "minor_entries": [entry("e2", "Tom coughed", "1990-05-02", 0.01)],
        "itineraries": [
            {
                "name": "Tom",
                "stays": [stay("York", "1990-04-30"), stay("Hull", "1990-05-09", "p1")],
                "absences": [stay("Ely", "1990-05-01")],
            }
        ],
    }


def lines(result, *detail):
    return [" ".join(line.split()) for line in format_table(result, *detail).splitlines()]


def test_a_row_has_its_clock_time_status_and_source(result):
    assert lines(result)[5:8] == [
        "1990-05-01 14:20 The barn burned Ida Kerr",
        "1990-05-03 [negated] Tom did not pay",
        "(1 more with --detail all)",
    ]


def test_an_itinerary_has_its_absences_and_claims_in_order(result):
    assert lines(result)[-3:] == [
        "Tom York 1990-04-30 1990-04-30",
        "Tom [not at] Ely 1990-05-01 1990-05-01",
        "Tom Hull 1990-05-09 1990-05-09 Ida Kerr",
    ]


@pytest.mark.parametrize(
    ("detail", "words"),
    [("brief", ["burned"]), ("normal", ["burned", "pay"]), ("all", ["burned", "coughed", "pay"])],
)
def test_detail_moves_the_cut(result, detail, words):
    shown = format_table(result, detail).split()
    assert [word for word in shown if word in ("burned", "coughed", "pay")] == words
    del result["timeline"]  # As in a collection, which is ordered by date.
    assert [each["text"].split()[-1] for each in entries_at(result, detail)] == words


def test_an_unknown_detail_is_refused(result):
    with pytest.raises(TemporalError, match="brief, normal, all"):
        entries_at(result, "full")


def test_a_long_text_is_wrapped_whole_and_stays_text(result):
    result["entries"][0]["text"] = "Tom \x1b[2J" + "very " * 40 + "nearly paid"
    table = format_table(result)
    assert max(map(len, table.splitlines())) <= 100
    assert (table.count("very"), "paid" in table, "\x1b" in table) == (40, True, False)


def test_a_result_with_no_entries_shows_its_events(results):
    bare = {key: value for key, value in results[0].items() if "entries" not in key}
    assert "Chronology" in lines(results[0])
    assert "1871 born Ingrid Halvorsen" in lines(bare)
