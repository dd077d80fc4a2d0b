import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT
from support.stories import Story, many_stories

from spacy_temporal import TemporalError, collect

SOLD = "Ada Finch sold the mill at Hull"


def sale(name, when, sentence=f"{SOLD}.", **facts):
    story = Story(name, facts.pop("written", None), facts.pop("author", None))
    return story.tell(sentence, "sold", when, ["Ada Finch"], ["Hull"], **facts)


def merged(*stories):
    return collect(each.result for each in stories)


def cited(row, key="sources"):
    return [source["document"] for source in row[key]]


def days(row):
    return row["when"]["earliest"], row["when"]["latest"]


def test_one_happening_is_one_row_with_every_source_and_the_narrowest_date():
    found = merged(
        sale("a", "1888"),
        sale("b", "1888-11-02", "That autumn Ada Finch sold her mill."),
        sale("c", "", "We hear that Ada Finch has sold the old mill."),
    )
    (row,) = found["entries"]
    assert (cited(row), days(row)) == (["a", "b", "c"], ("1888-11-02", "1888-11-02"))
    assert [each["name"] for each in (*found["people"], *found["places"])] == ["Ada Finch", "Hull"]
    assert found["conflicts"] == []


def test_two_wide_windows_leave_only_the_days_that_both_allow():
    (row,) = merged(sale("a", "1880..1888"), sale("b", "1887..1895"))["entries"]
    assert days(row) == ("1887-01-01", "1888-12-31")


def test_the_date_in_one_document_dates_what_another_counts_from_it():
    letter = Story("letter").tell(
        "Two days after the flood Ada Finch fled.", "fled", time="Two days"
    )
    result = letter.result
    result["times"][0].update(type="DURATION", value="P2D")
    at = result["text"].index("flood")
    flood = {"id": "e2", "start": at, "end": at + 5, "text": "flood"}
    result["events"].append(result["events"][0] | flood)
    flood = {"id": "c2", "events": ["e2"], "text": "The flood"}
    result["entries"].append(result["entries"][0] | flood)
    paper = Story("paper").tell("The flood came, and Ada Finch lost all.", "flood", "1888-03-30")
    rows = {row["sources"][0]["words"][0]["text"]: row for row in merged(letter, paper)["entries"]}
    assert days(rows["fled"]) == ("1888-04-01", "1888-04-01")
    assert days(merged(letter)["entries"][0]) == (None, None)


@pytest.mark.parametrize(
    "other",
    [
        sale("b", "1899-05-03"),
        Story("b").tell("Tom Reed sold the mill at Hull.", "sold", "1888-11-02", ["Tom Reed"]),
        Story("b").tell("Ada Finch sold it at Madrid.", "sold", "1888-11-02", [], ["Madrid"]),
        Story("b").tell("Ada Finch painted the mill.", "painted", "1888-11-02", ["Ada Finch"]),
        sale("b", "1888-11-02", "Ada Finch never sold the mill.", status="negated"),
    ],
    ids=["year", "person", "place", "act", "negated"],
)
def test_another_happening_stays_apart(other):
    assert list(map(cited, merged(sale("a", "1888-11-02"), other)["entries"])) in (
        [["a"], ["b"]],
        [["b"], ["a"]],
    )


def test_a_document_tells_nothing_of_the_days_after_it_was_written():
    found = merged(*(sale(f"day {n}", f"1888-11-0{n}", written=f"1888-11-0{n}") for n in (2, 3)))
    assert (len(found["entries"]), found["conflicts"]) == (2, [])


def test_a_quoted_reply_is_no_second_source():
    reply = sale("reply", "1888-11-02", written="1888-11-09")
    section = {"start": 0, "end": len(reply.result["text"]), "kind": "quoted", "author": None}
    reply.result["sections"].append(section)
    (row,) = merged(reply, sale("sent", "1888-11-02", written="1888-11-03"))["entries"]
    assert (cited(row), cited(row, "copies")) == (["sent"], ["reply"])
    assert row["score"] == 0.8
    assert cited(merged(reply)["entries"][0]) == ["reply"]


@pytest.mark.parametrize(
    ("names", "n_people"),
    [
        (["Thomas Reed", "Tom Reed", "Mr Reed", "Tom"], 1),
        (["Thomas Reed", "Alice Reed", "Reed"], 3),
        (["Mr John Reed", "Mrs John Reed"], 2),
        (["the narrator", "the narrator"], 2),
    ],
)
def test_a_name_joins_the_one_person_whom_it_fits(names, n_people):
    stories = [
        Story(n).tell(f"{name} mended the ferry.", "mended", f"19{n}0", [name])
        for n, name in enumerate(names)
    ]
    assert len(merged(*stories)["people"]) == n_people


def test_two_towns_of_one_name_stay_apart():
    far = Story("b", towns={"Hull": ("CA", 45.43, -75.71)}).tell(
        "Rain fell.", "fell", "", [], ["Hull"]
    )
    assert len(merged(sale("a", ""), far)["places"]) == 2


def test_a_building_lies_in_the_town_in_its_name_and_is_the_one_that_others_mean():
    a = Story("a").tell("The Hull depot flooded.", "flooded", "1890", [], ["Hull depot"])
    b = Story("b").tell("The depot reopened.", "reopened", "1891", [], ["the depot", "Hull"])
    depot, hull = merged(a, b)["places"]
    assert (depot["names"], depot["within"]) == (["Hull depot", "the depot"], hull["id"])


def test_being_in_one_place_is_not_being_in_another():
    stories = (
        Story(n).tell(f"Ada Finch was at {place}.", "was", "1888-11-02", ["Ada Finch"], [place])
        for n, place in enumerate(["the works", "Hull"])
    )
    assert len(merged(*stories)["entries"]) == 2


def test_one_stay_has_both_sources_and_answers_questions():
    a = sale("a", "1888").stay("Ada Finch", "Hull", "1888-03-01", "1888-03-01..")
    b = sale("b", "1888").stay("Ada Finch", "Hull", "1888", "1888-12-20")
    found = merged(a, b)
    (stay,) = found.where("Finch", "1888-06")
    assert (stay["place"], cited(stay), stay["certainty"]) == ("Hull", ["a", "b"], "certain")
    assert [each["name"] for each in found.who("Hull", "1880..1890")] == ["Ada Finch"]
    assert found.where("Ada Finch", 1890) == []
    with pytest.raises(TemporalError, match="Try 'Ada Finch'"):
        found.where("Ada Fich", 1888)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.data())
def test_the_order_of_the_results_does_not_matter(data):
    results = list(many_stories(5, 6, n_people=4, n_towns=3))
    results += [each | {"id": None, "date": "1851"} for each in results[:2]] + results[:1]
    results += [sale(n, f"1888-11-0{n}").result for n in (2, 3, 4)]
    shuffled = data.draw(st.permutations(results))
    assert json.dumps(collect(shuffled)) == json.dumps(collect(results))


DATES = st.sampled_from(["", "1888", "1888-11-02", "1888-11-02 09:00", "1888-11-03..", "..1889"])
TOLD = st.tuples(
    st.sampled_from([None, "1888", "1888-11-05"]),
    st.sampled_from(["Ada Finch", "Mrs Finch", "the clerk", "Tom"]),
    st.sampled_from(["sold", "left", "died", "was", "denied"]),
    st.sampled_from(["Hull", "Madrid", "the depot", "Hull depot"]),
    st.sampled_from(["happened", "negated", "hypothetical", "scheduled", None]),
    st.tuples(DATES, DATES, st.sampled_from(["stays", "absences"])),
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.lists(TOLD, min_size=1, max_size=3), max_size=4))
def test_no_entry_or_stay_is_lost_and_every_id_is_known(folder):
    stories = [Story(number, told[0][0]) for number, told in enumerate(folder)]
    for story, told in zip(stories, folder, strict=True):
        for _, who, verb, where, status, stay in told:
            story.tell(f"{who} {verb} at {where}.", verb, stay[0], [who], [where], status=status)
            story.stay(who, where, *stay)
    found = merged(*stories)
    stays = [x for each in found["itineraries"] for x in (*each["stays"], *each["absences"])]
    entries = [*found["entries"], *found["minor_entries"]]
    for rows in (stays, entries):
        assert sum(len(x["sources"]) + len(x["copies"]) for x in rows) == sum(map(len, folder))
    ids = {each["id"] for each in (*found["people"], *found["places"], *stays, *entries)}
    for row in (*entries, *found["conflicts"]):
        assert {
            x for key in ("people", "places", "entries", "stays") for x in row.get(key, ())
        } <= ids


def test_the_results_of_the_first_release_give_entries_and_itineraries():
    lines = (ROOT / "tests/release/format1/results.jsonl").read_text("utf-8").splitlines()
    found = collect(lines)
    assert "Ingrid Halvorsen arrived in Lisbon" in [each["text"] for each in found["entries"]]
    assert [each["place"] for each in found.where("Halvorsen", 1895)] == ["Zurich"]


def test_nothing_gives_an_empty_collection_and_what_is_no_result_a_clear_error():
    assert collect([])["entries"] == collect([Story("empty").result])["entries"] == []
    with pytest.raises(TemporalError, match="Item 2 is no whole result"):
        collect([Story("a").result, {"text": "Ada sang."}])
