"""Consistency, on random relations and dates that contradict each other."""

import random
from datetime import date, timedelta
from itertools import combinations, permutations

import pytest
from spacy.tokens import Doc, Span

from spacy_temporal import TemporalError
from spacy_temporal.annotations.storage import Link, set_links


@pytest.fixture
def run(blank):
    """Run `timeline` on sentences of "It fell", each with a TIMEX3 value or None."""
    timeline = blank.add_pipe("timeline")

    def run(values, relations):
        n = len(values)
        doc = Doc(
            blank.vocab,
            ["It", "fell", "on", "DAY"] * n,
            pos=["PRON", "VERB", "ADP", "PROPN"] * n,
            tags=["PRP", "VBD", "IN", "NNP"] * n,
            heads=[4 * i + head for i in range(n) for head in (1, 1, 1, 2)],
            deps=["nsubj", "ROOT", "prep", "pobj"] * n,
        )
        events = doc.spans["events"] = [doc[4 * i + 1 : 4 * i + 2] for i in range(n)]
        dated = ((4 * i + 3, value) for i, value in enumerate(values) if value)
        doc.spans["times"] = [Span(doc, at, at + 1, "DATE", kb_id=value) for at, value in dated]
        set_links(doc, "start", [Link(events[a], events[b], *rest) for a, b, *rest in relations])
        return timeline(doc)._.temporal

    return run


def random_input(rng, n=9):
    days = [date(2020, 1, 20) + timedelta(rng.randrange(30)) for _ in range(n)]
    values = [rng.choice([None, None, str(day), str(day)[:7]]) for day in days]
    pairs = rng.sample(list(combinations(range(n), 2)), rng.randrange(30))
    labels = ["BEFORE", "AFTER", "BEFORE", "AFTER", "VAGUE", "SIMULTANEOUS"]
    return values, [(a, b, rng.choice(labels), rng.random()) for a, b in pairs]


@pytest.mark.parametrize("seed", range(100))
def test_the_timeline_has_no_cycle_and_agrees_with_the_dates(run, seed):
    values, relations = random_input(random.Random(seed))
    result = run(values, relations)
    assert sorted(event.id for event in result.timeline) == [event.id for event in result.events]
    place = {event.id: index for index, event in enumerate(result.timeline)}
    before = {
        (a.id, b.id) for a, b in permutations(result.events, 2) if result.order(a, b) == "BEFORE"
    }
    assert all(place[a] < place[b] and result.order(b, a) == "AFTER" for a, b in before)
    assert all((a, d) in before for a, b in before for c, d in before if b == c)
    for event, value in zip(result.events, values, strict=True):
        when = event.when
        assert not (when.earliest and when.latest) or when.earliest <= when.latest
        assert not value or (
            str(when.earliest).startswith(value) and str(when.latest).startswith(value)
        )
    for a, b in permutations(result.events, 2):
        if a.when.latest and b.when.earliest and a.when.latest < b.when.earliest:
            assert (a.id, b.id) in before


@pytest.mark.parametrize("seed", range(20))
def test_relations_that_agree_are_all_kept(run, seed):
    rng = random.Random(seed)
    truth = rng.sample(range(9), 9)
    pairs = rng.sample(list(combinations(range(9), 2)), 15)
    relations = [
        (a, b, "BEFORE" if truth[a] < truth[b] else "AFTER", rng.random()) for a, b in pairs
    ]
    result = run([None] * 9, relations)
    assert all(result.order(f"e{a + 1}", f"e{b + 1}") == label for a, b, label, _ in relations)


def test_the_weakest_relation_of_a_cycle_gives_way(run):
    result = run([None] * 3, [(0, 1, "BEFORE", 0.6), (1, 2, "BEFORE", 0.9), (0, 2, "AFTER", 0.8)])
    assert [event.id for event in result.timeline] == ["e2", "e3", "e1"]


@pytest.mark.parametrize(("score", "answer"), [(0.3, "BEFORE"), (0.6, "UNKNOWN"), (None, "BEFORE")])
def test_a_weak_relation_gives_way_to_a_surer_vague(run, score, answer):
    result = run([None] * 3, [(0, 1, "BEFORE", 0.9), (1, 2, "BEFORE", 0.5), (0, 2, "VAGUE", score)])
    assert [result.order("e1", "e3"), result.order("e2", "e3")] == [answer, answer]
    assert result.order("e1", "e2") == "BEFORE"


def test_dates_order_a_vague_pair(run):
    result = run(["2020-05-04", "2020-05-03"], [(0, 1, "VAGUE", 0.99)])
    assert result.order("e1", "e2") == "AFTER"


def test_bounds_pass_along_sure_relations_only(run):
    result = run([None, None, "2020-05-03"], [(0, 2, "BEFORE", 0.5), (1, 2, "BEFORE", 0.95)])
    unsure, sure, _ = (event.when.to_json() for event in result.events)
    known = {key: value for key, value in sure.items() if value}
    assert known == {"latest": "2020-05-03", "basis": "inferred", "time": "t1"}
    assert set(unsure.values()) == {None}


def test_order_says_unknown_when_it_is(run):
    result = run([None, "2020-05-03", "2020-05"], [])
    assert {result.order(a, b) for a, b in combinations(result.events, 2)} == {"UNKNOWN"}
    with pytest.raises(TemporalError, match="no event"):
        result.order("e1", "e9")
