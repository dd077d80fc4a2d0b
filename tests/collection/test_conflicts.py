import pytest
from support.stories import Story

from spacy_temporal import collect

DAY = "1888-11-02"


def conflicts(*stories):
    found = collect(each.result for each in stories)["conflicts"]
    return [(x["kind"], sorted(source["document"] for source in x["sources"])) for x in found]


def at(name, town, verb="was", first=DAY, last=DAY, key="stays"):
    story = Story(name).tell(f"Ada Finch {verb} in {town}.", verb, first, ["Ada Finch"], [town])
    return story.stay("Ada Finch", town, first, last, key)


def test_two_distant_places_at_once_are_one_conflict_however_many_take_a_side():
    stories = at("a", "Hull"), at("b", "Madrid"), at("c", "Madrid", "sang")
    assert conflicts(*stories) == [("place", ["a", "b", "c"])]
    assert collect(each.result for each in stories)["conflicts"][0]["text"] == (
        "On 2 November 1888, Ada Finch was in Hull according to a, "
        "but in Madrid according to b and c."
    )


@pytest.mark.parametrize(
    "other",
    [
        at("b", "Madrid", "arrived"),
        at("b", "Madrid", first="1888-10-28"),
        at("b", "Madrid", first="1880", last="1890"),
        at("b", "Madrid", first="1888-11-03", last="1888-11-03"),
        at("b", "Mill Lane"),
    ],
    ids=["a journey", "a stay's last day", "a home", "the next day", "unmapped"],
)
def test_places_that_can_both_be_true_are_no_conflict(other):
    assert conflicts(at("a", "Hull"), other) == []


@pytest.mark.parametrize(("clock", "expected"), [("09:30", [("place", ["a", "b"])]), ("22:00", [])])
def test_clock_times_tell_whether_there_was_time_to_travel(clock, expected):
    later = at("b", "Madrid", "arrived", f"{DAY} {clock}")
    assert conflicts(at("a", "Hull", "slept", last=f"{DAY} 09:00"), later) == expected


def test_an_absence_conflicts_with_a_stay():
    away = at("a", "Hull", "was not", key="absences")
    away.result["entries"].clear()
    assert conflicts(away, at("b", "Hull", "sang")) == [("denial", ["a", "b"])]


def test_leaving_conflicts_with_still_being_there():
    bill = at("bill", "Hull", "left her room", last="1888-11-03")
    assert conflicts(bill, at("diary", "Hull", last="1888-11-06")) == [("time", ["bill", "diary"])]


def test_a_bill_dates_the_stay_of_its_guest():
    bill = at("bill", "Hull", "lodged", "", "")
    bill.tell("Check-in: 2 November.", "Check-in", DAY).tell(
        "Departed 3rd.", "Departed", "1888-11-03"
    )
    (stay,) = collect([bill.result]).where("Ada Finch", DAY)
    assert stay["departure"]["latest"] == "1888-11-03"
    assert [kind for kind, _ in conflicts(bill, at("diary", "Hull", last="1888-11-06"))] == ["time"]


def wreck(name, when, sentence="The ferry struck the pier.", word="struck", **facts):
    return Story(name).tell(sentence, word, when, **facts)


@pytest.mark.parametrize(
    ("when", "expected"),
    [(f"{DAY} 15:40", ["time"]), ("1888-11-04", ["time"]), (f"{DAY} 14:10", []), ("1888", [])],
)
def test_two_times_for_one_happening(when, expected):
    stories = wreck("a", f"{DAY} 14:00"), wreck("b", when, "A ferry struck the old pier.")
    assert len(collect(each.result for each in stories)["entries"]) == 1
    assert [kind for kind, _ in conflicts(*stories)] == expected


def test_two_years_for_one_death():
    def death(name, sentence, word, year):
        return Story(name).tell(sentence, word, year, ["Ada Finch"])

    a, b = (
        death("a", "Ada Finch died.", "died", "1901"),
        death("b", "Ada Finch's death.", "death", "1903"),
    )
    assert conflicts(a, b) == [("time", ["a", "b"])]


@pytest.mark.parametrize(
    ("sentence", "when", "is_conflict"),
    [
        ("The ferry never struck the pier.", "", True),
        ("The ferry did not strike the pier.", DAY, True),
        ("The owner denies that the ferry struck the pier.", "", True),
        ("The ferry did not strike the pier.", "1888-11-01", False),
        ("The ferry has not struck the pier yet.", "", False),
        ("The ferry never struck the lightship.", "", False),
    ],
)
def test_a_claim_with_its_denial(sentence, when, is_conflict):
    word = "struck" if "struck" in sentence else "strike"
    status = "hypothetical" if "denies" in sentence else "negated"
    denial = wreck("b", when, sentence, word, status=status)
    assert conflicts(wreck("a", DAY), denial) == [("denial", ["a", "b"])] * is_conflict
