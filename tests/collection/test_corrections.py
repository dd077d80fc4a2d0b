import copy

import pytest
from support.stories import Story

from spacy_temporal import TemporalError, collect

ADA = "Ada Finch"


def results(preface=""):
    clerk = Story("papers/clerk.txt")
    if preface:
        clerk.tell(preface, preface.split()[1], minor=True)
    clerk.tell("Ada Finch bought the mill at Hull.", "bought", "1888", [ADA], ["Hull"])
    clerk.stay(ADA, "Hull", "1888", "1890")
    clerk.tell("Ada Finch sang in Bergen.", "sang", "1891-05-03", [ADA], ["Bergen"], minor=True)
    clerk.stay(ADA, "Bergen", "1891-05-03", "1891-05-03")
    porter = Story("papers/porter.txt")
    porter.tell("That year Ada Finch bought a mill.", "bought", "1888-11", [ADA])
    porter.tell("Nan Lark took over the works.", "took", "1888", ["Nan Lark"])
    return [clerk.result, porter.result]


@pytest.fixture
def corrected(tmp_path):
    def corrected(*lines, given=None):
        (path := tmp_path / "corrections.txt").write_text("\n".join(lines), encoding="utf-8")
        given = given or results()
        before = copy.deepcopy(given)
        found = collect(given, corrections=path)
        assert given == before
        return found

    return corrected


def row(found, word):
    rows = (*found["entries"], *found["minor_entries"])
    (own,) = (x for x in rows if any(word in source["text"] for source in x["sources"]))
    return own


def stays(found):
    return [(each["name"], x["place"]) for each in found["itineraries"] for x in each["stays"]]


def test_an_entry_is_rejected_and_a_minor_one_confirmed(corrected):
    found = corrected('reject entry quote="took over"', 'confirm entry quote="sang in Bergen"')
    assert [each["review"] for each in found["entries"]] == [None, "confirmed"]
    assert (found["minor_entries"], found["unmatched"]) == ([], [])


def test_a_corrected_date_and_place_outweigh_every_source(corrected):
    found = corrected(
        'redate entry document="clerk.txt" quote="bought the mill" date="1889-02-01 10:30"',
        'move entry document="clerk.txt" quote="bought the mill" to="Beverley"',
    )
    own = row(found, "the mill")
    assert (own["when"]["earliest"], own["when"]["clock"]) == ("1889-02-01", "10:30")
    assert [x["name"] for x in found["places"] if x["id"] in own["places"]] == ["Beverley"]
    assert (own["review"], len(own["sources"]), found["conflicts"]) == ("corrected", 2, [])


def test_entries_are_split_and_merged(corrected):
    assert len(row(corrected(), "the mill")["sources"]) == 2
    assert len(row(corrected('split entry quote="bought a mill"'), "the mill")["sources"]) == 1
    lines = (f'merge entries quote="{quote}" as="sale"' for quote in ("took over", "the mill at"))
    assert len(row(corrected(*lines), "the mill")["sources"]) == 3


def test_a_stay_is_rejected_confirmed_moved_and_redated(corrected):
    found = corrected('reject stay quote="sang in Bergen"', 'confirm stay quote="the mill at Hull"')
    assert stays(found) == [(ADA, "Hull")]
    assert found.where(ADA, 1889)[0]["review"] == "confirmed"
    found = corrected(
        'move stay quote="sang" to="Oslo"', 'redate stay quote="sang" departure="1895"'
    )
    assert [each["place"] for each in found.where(ADA, 1893)] == ["Oslo"]


def test_people_are_merged_and_split(corrected):
    (person,) = corrected(f'merge people name="Nan Lark" into="{ADA}"')["people"]
    assert person["names"] == [ADA, "Nan Lark"]
    found = corrected(f'split person name="{ADA}" document="porter.txt" as="{ADA} (the niece)"')
    assert len(found["people"]) == len(found["entries"]) == 3
    found = corrected(f'split person name="{ADA}" document="clerk.txt" quote="sang" as="Eva Finch"')
    assert sorted(stays(found)) == [(ADA, "Hull"), ("Eva Finch", "Bergen")]


def test_a_place_is_renamed_and_pinned(corrected):
    found = corrected('fix place name="Bergen" to="Bergen op Zoom" lat="51.5" lon="4.29"')
    assert (ADA, "Bergen op Zoom") in stays(found)
    assert [x["geo"]["lat"] for x in found["places"] if "Zoom" in x["name"]] == [51.5]


def test_a_line_outlasts_new_ids_offsets_and_paths(corrected):
    moved = [each | {"id": f"new/{each['id']}"} for each in results("It rained all week.")]
    found = corrected('reject stay document="clerk.txt" quote="SANG in Bergen"', given=moved)
    assert stays(found) == [(ADA, "Hull")]


def test_a_line_that_matches_nothing_is_reported(corrected):
    line = 'reject entry document="porter.txt" quote="sang in Bergen"'
    assert corrected("# A note.", line)["unmatched"] == [{"line": 2, "text": line}]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('forget entry quote="sang"', "is no action"),
        ('reject entry quote="sang', "not closed"),
        ('redate entry quote="sang" date="1891-13"', "is no date"),
        ('merge people name="Nan"', "needs into"),
        ('fix place name="Hull" lat="95" lon="0"', "in degrees"),
    ],
)
def test_a_bad_line_is_named_with_its_fix(corrected, line, message):
    with pytest.raises(TemporalError, match=f"corrections.txt:1: .*{message}"):
        corrected(line)
