"""Events in time, from raw text, with the shipped model."""

import pytest

TODAY = "2022-03-09"


def find(result, word):
    return next(event for event in result.events if event.text == word).to_json()


def days(when):
    return when["earliest"], when["latest"]


@pytest.mark.parametrize(
    ("text", "word", "earliest", "latest"),
    [
        (
            "The mayor said on Tuesday that the pier collapsed on Sunday.",
            "said",
            *["2022-03-08"] * 2,
        ),
        (
            "The mayor said on Tuesday that the pier collapsed on Sunday.",
            "collapsed",
            *["2022-03-06"] * 2,
        ),
        ("The tower, built in 1610, fell in May 1702.", "built", "1610-01-01", "1610-12-31"),
        ("Writing in 1851, the consul praised the harbour.", "praised", "1851-01-01", "1851-12-31"),
        ("The election is on 5 May.", "election", "2022-05-05", "2022-05-05"),
        ("The town had emptied by 1900.", "emptied", None, "1900-12-31"),
        ("He vanished between 1 and 4 June 1990.", "vanished", "1990-06-01", "1990-06-04"),
        ("She did not return until 1920.", "return", "1920-01-01", "1920-12-31"),
    ],
)
def test_a_sentence_dates_its_own_events(read, text, word, earliest, latest):
    when = find(read(text, TODAY), word)["when"]
    assert (*days(when), when["basis"]) == (earliest, latest, "stated")


def test_a_range_or_a_length_gives_the_end(read):
    ruled = find(read("She ruled the island from 1801 to 1820."), "ruled")
    assert (ruled["when"]["latest"], ruled["until"]["earliest"]) == ("1801-12-31", "1820-01-01")
    rested = find(read("On 1 May 1900 they rested for three days."), "rested")
    assert (rested["length"], *days(rested["until"])) == ("P3D", "1900-05-04", "1900-05-04")
    waited = find(read("On 1 May 1900 they waited for fifty hours."), "waited")
    assert days(waited["until"]) == ("1900-05-03", "1900-05-04")


def test_a_date_carries_over_but_not_into_the_background(read):
    text = "A bus hit a wall on Monday. Two people died. The wall, which monks had built, fell."
    result = read(text, TODAY)
    assert days(find(result, "died")["when"]) == ("2022-03-07", "2022-03-07")
    assert find(result, "died")["when"]["basis"] == "carried"
    assert find(result, "built")["when"]["earliest"] is None


def test_a_date_bc_is_an_open_bound(read):
    assert days(find(read("Caesar died in 44 BC."), "died")["when"]) == (None, None)


@pytest.mark.parametrize(
    ("text", "word", "year"),
    [
        ("Output climbed to 90 tonnes from 70 tonnes a year earlier.", "climbed", "2021"),
        ("The mill earned $4 million, compared with $3 million in 2019.", "earned", "2019"),
        ("Rents jumped 9% from a year ago.", "jumped", "2021"),
        ("The fleet caught more cod than in 2015.", "caught", "2015"),
    ],
)
def test_a_time_compared_with_does_not_date_the_verb(read, text, word, year):
    result = read(text, TODAY)
    assert [time for time in result.times if time.value.startswith(year)]
    when = find(result, word)["when"]
    assert (when["time"], when["earliest"]) == (None, None)


def test_a_time_foreseen_does_not_date_the_verb(read):
    result = read("The bank predicts a slump next year.", TODAY)
    assert [time for time in result.times if time.value.startswith("2023")]
    when = find(result, "predicts")["when"]
    assert when["time"] is None
    assert when["earliest"] in (None, TODAY)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Output climbed from 70 tonnes to 90 tonnes in 2019.", "climbed"),
        ("Output climbed to 90 tonnes in 2019 from 70 tonnes in 2018.", "climbed"),
        ("They drove up from Bergen in 2019.", "drove"),
        ("The fleet caught more than 90 tonnes in 2019.", "caught"),
        ("The bank predicted a slump in 2019.", "predicted"),
    ],
)
def test_a_time_near_a_comparison_may_still_date_the_verb(read, text, word):
    assert days(find(read(text, TODAY), word)["when"]) == ("2019-01-01", "2019-12-31")


def test_a_colon_does_not_part_a_weekday_from_its_date(read):
    result = read("The paper wrote on Saturday, March 12: no ships came.", TODAY)
    assert [time.value for time in result.times] == ["2022-03-12"]
