"""The shipped tagger."""

import pytest


def mentions(result):
    return {place.name: [mention.text for mention in place.mentions] for place in result.places}


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Owen Marsh drove to Charlotte on 8 June 2019.", "Charlotte"),
        ("The convoy reached Kafr Zeita before dawn.", "Kafr Zeita"),
        ("Ida Brook settled in Salem, Oregon, in 1950.", "Salem, Oregon"),
    ],
)
def test_names_are_found(read, text, name):
    assert read(text).places[0].name == name


def test_a_person_is_no_place(read):
    assert list(mentions(read("Florence told Sydney that she had been ill in Leeds."))) == ["Leeds"]


def test_there_and_descriptions_join_their_place(read):
    text = (
        "In 1902 she moved to Glasgow. She taught there for six years, and left the city in 1908."
    )
    assert mentions(read(text)) == {"Glasgow": ["Glasgow", "there", "the city"]}


def test_an_unnamed_place_lies_within_its_town(read):
    places = read("On Monday I arrived at the warehouse in Swindon.").places
    assert [(p.name, p.within) for p in places] == [("the warehouse", "l2"), ("Swindon", None)]
    assert places[0].geo is None


def test_here_is_the_place_of_the_dateline(read):
    result = read("Genoa, 3 April 1874.\n\nDear Tom,\n\nWe arrived here last night.")
    assert mentions(result) == {"Genoa": ["Genoa", "here"]}


def test_there_that_points_nowhere_is_no_place(read):
    assert not read("There was no answer, and I never went there.").places


def test_a_description_does_not_join_a_name_that_comes_later(read):
    text = "Vik arrived in Lisbon. She opened a clinic near the harbour. She hoped to visit Brazil."
    assert mentions(read(text))["Brazil"] == ["Brazil"]
