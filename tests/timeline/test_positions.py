"""The order of distant events."""

import math
import random
from itertools import combinations, permutations

import pytest
from spacy.tokens import Doc, DocBin

from spacy_temporal import TemporalError
from spacy_temporal.timeline.positions.ranking import rank

NEWS = (
    "Engineers will inspect the old bridge and will publish a report. The council is meeting in "
    "the town hall. Residents are angry. Traffic is heavy on the other roads. The ferry is "
    "running. The bridge was built after the war, and a flood had damaged it before the lorry "
    "crashed."
)
SENTENCES = [
    "She sailed for Malta on 4 May 1901.",
    "They had quarrelled long before.",
    "He will write when he arrives.",
    "In 1899 the firm failed.",
    "Rain fell and the road flooded.",
    "The next day they rested.",
]


def analyse(nlp, text, date="2021-06-09"):
    doc = nlp.make_doc(text)
    doc._.document_date = date
    return nlp(doc)


def named(result, *words):
    return [next(event for event in result.events if event.text == word) for word in words]


def test_events_that_no_relation_links_are_ordered(base):
    result = analyse(base, NEWS, date=None)._.temporal
    inspect, built = named(result, "inspect", "built")
    assert (result.order(built, inspect), result.order(inspect, built)) == ("BEFORE", "AFTER")
    assert result.order(built, inspect, guess=False) == "UNKNOWN"
    assert result.timeline.index(built) < result.timeline.index(inspect)


@pytest.mark.parametrize("seed", range(4))
def test_estimates_never_contradict_dates_relations_or_each_other(base, seed):
    text = " ".join(random.Random(seed).sample(SENTENCES, len(SENTENCES)))
    result = analyse(base, text)._.temporal
    place = {event.id: index for index, event in enumerate(result.timeline)}
    assert len(place) == len(result.events) > 6
    for a, b in permutations(result.events, 2):
        answer = result.order(a, b)
        assert answer != "BEFORE" or place[a.id] < place[b.id]
        assert result.order(a, b, guess=False) in (answer, "UNKNOWN")
        if a.when.latest and b.when.earliest and a.when.latest < b.when.earliest:
            assert answer == "BEFORE"


def test_estimates_are_stored_and_do_not_cross_joined_docs(base):
    docs = [analyse(base, NEWS, date=None) for _ in range(2)]
    stored = DocBin(docs=[Doc.from_docs(docs)], store_user_data=True).to_bytes()
    (joined,) = DocBin(store_user_data=True).from_bytes(stored).get_docs(base.vocab)
    result = joined._.temporal
    inspect, built = named(result, "inspect", "built")
    assert result.order(built, inspect) == "BEFORE"
    assert result.order(built, result.events[-1]) == "UNKNOWN"


def test_it_says_that_it_needs_the_timeline(base):
    later = base.pipe_names[base.pipe_names.index("event_order") + 1 :]
    with (
        base.select_pipes(disable=["timeline", *later]),
        pytest.raises(TemporalError, match="needs the 'timeline'"),
    ):
        base(NEWS)


def test_one_days_events_keep_the_texts_order_if_nothing_else_orders_them(base):
    text = "On 9 May 2011 Ann Rudd was not in France. She was in Spain."
    result = analyse(base, text, date=None)._.temporal
    assert len(result.events) == 2
    assert result.timeline == result.events


def test_an_event_dated_only_to_its_year_is_not_moved_ahead_of_that_years_days(base):
    text = (
        "Voss reached Ghent on 3 March 1915. She opened a school on 9 June 1915. Later in 1915, "
        "when the school had failed, she sold the house."
    )
    result = analyse(base, text, date=None)._.temporal
    reached, opened, sold = named(result, "reached", "opened", "sold")
    assert result.order(reached, sold) == result.order(opened, sold) == "BEFORE"


@pytest.mark.parametrize("seed", range(20))
def test_ranking_follows_the_positions_wherever_the_dates_allow_them(seed):
    rng = random.Random(seed)
    days = sorted(rng.randrange(60) for _ in range(30))
    spreads = [0, 0, 5, 40, math.inf]
    events = [(n, (d - rng.choice(spreads), d + rng.choice(spreads))) for n, d in enumerate(days)]
    rng.shuffle(events)
    positions, windows = map(list, zip(*events, strict=True))
    assert [positions[event] for event in rank(positions, windows, [])] == list(range(30))
    rng.shuffle(positions)
    order = rank(positions, windows, [])
    assert not any(windows[b][1] < windows[a][0] for a, b in combinations(order, 2))
