import json
from dataclasses import replace

import pytest
from support.passages import TEXT, make_passage, span, write_passage
from support.running import invoke

from spacy_temporal import TemporalError
from spacy_temporal.evaluation.passage_agreement import passage_statistics
from spacy_temporal.evaluation.passages import score_passages


def when(earliest, latest, basis="stated"):
    return {"earliest": earliest, "latest": latest, "basis": basis}


def event(word, *window):
    return {"id": word, **span(word)._asdict(), "when": when(*window)}


def stay(place="Bergen", day="1880-06-04"):
    days = {"arrival": when(None, day), "departure": when(day, None)}
    return {"place": place, "place_id": "l1", **days}


def score(**changes):
    result = {
        "id": "voyage-01",
        "text": TEXT,
        "events": [
            event("reached", "1880-06-04", "1880-06-04"),
            event("sailed", "1880-06-08", "1880-06-13", "inferred"),
        ],
        "entries": [{"events": [word], "text": f"Ada {word}"} for word in ("reached", "sailed")],
        "places": [{"id": "l1", "geo": {"lat": 60.39, "lon": 5.32}}],
        "itineraries": [{"name": "Miss Ada Thorn", "stays": [stay()]}],
    }
    return score_passages([make_passage()], [result | changes])


def test_a_right_result_has_no_miss():
    figures, misses = score()
    assert misses == []
    assert {figures[f"stays {each}"] for each in ("found", "true", "dated", "mapped")} == {100}
    assert [figures[f"events {each}"] for each in ("dated", "misdated", "listed")] == [100, 0, 100]
    assert (figures["rows per 100 words"], figures["carried dates right"]) == (15.4, None)


@pytest.mark.parametrize(
    ("window", "expected"),
    [
        (("1880-06-01", "1880-06-30"), (0, 0, 100)),
        ((None, "1880-06-04"), (0, 0, 100)),
        (("1880-06-05", None), (0, 50, 0)),
        (("1880-06-04", "1880-06-04"), (50, 0, 100)),
    ],
)
def test_a_wide_date_is_neither_dated_nor_wrong(window, expected):
    figures, _ = score(events=[event("reached", *window)])
    names = "events dated", "events misdated", "stated dates right"
    assert tuple(map(figures.get, names)) == expected


def test_one_entry_lists_one_happening():
    figures, misses = score(entries=[{"events": ["reached", "sailed"], "text": "Ada sailed"}])
    assert figures["events listed"] == 50
    assert "[sailed]" in misses[0]


@pytest.mark.parametrize(
    ("name", "stays", "expected"),
    [
        ("Ada Thorn", [stay(), stay()], (100, 50, 100)),
        ("Ada Thorn", [stay(day="1880-07-01")], (100, 100, 0)),
        ("Ada Thorn", [stay("Oslo")], (0, 0, 0)),
        ("Ada Thorn's maid", [stay()], (0, 0, 0)),
    ],
)
def test_a_stay_needs_its_person_and_place_once(name, stays, expected):
    figures, _ = score(itineraries=[{"name": name, "stays": stays}])
    assert tuple(figures[f"stays {each}"] for each in ("found", "true", "dated")) == expected


def test_a_namesake_far_away_is_not_mapped():
    assert score(places=[{"id": "l1", "geo": {"lat": 52.8, "lon": 10.0}}])[0]["stays mapped"] == 0


def test_a_result_of_another_text_is_refused():
    with pytest.raises(TemporalError, match="passage voyage-01"):
        score(text=TEXT.lower())


def test_agreement_falls_with_each_difference():
    passage = make_passage()
    events = [passage.labels.events[0], replace(passage.labels.events[1], status="negated")]
    passage.second_labels = replace(passage.labels, events=events, entries=[[0]], stays=[])
    figures = passage_statistics([passage])
    assert (figures["same status, events"], figures["same window, events"]) == (50, 100)
    assert (figures["F1, entries"], figures["F1, stays"]) == (66.7, 0)


def test_the_command_scores_saved_results(tmp_path):
    write_passage(tmp_path, tmp_path)
    parts = "events times relations frames whereabouts itineraries timeline".split()
    result = {"format": 1, "id": "voyage-01", "text": TEXT, "date": None, "meta": {}}
    saved, output = tmp_path / "results.jsonl", tmp_path / "figures.json"
    saved.write_text(json.dumps(result | {part: [] for part in parts}))
    folders = "--raw", tmp_path, "--assets", tmp_path
    invoke("evaluate-passages", "--results", saved, "-o", output, *folders)
    figures = json.loads(output.read_text())
    assert (figures["main stays"], figures["stays found"], figures["stays true"]) == (1, 0, None)
