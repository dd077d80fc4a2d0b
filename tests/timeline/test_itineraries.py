import pytest

from spacy_temporal import TemporalError
from spacy_temporal.people.names import find_people
from spacy_temporal.people.pronouns import join_pronouns

LIFE = (
    "Clara Holm lived in Vienna from 1880 to 1890. On 4 June 1891 she arrived in Boston. "
    "Ms Holm hoped to visit Chicago in 1893."
)


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("Clara Holm sang. Later Ms Holm left, and she wept.", [["Clara Holm", "Ms Holm", "she"]]),
        ("Clara Holm met Peter Holm. Holm left.", [["Clara Holm"], ["Peter Holm"], ["Holm"]]),
        ('Mr Holm said, "I never met him."', [["Mr Holm"]]),
        ("Mr Holm told us that Mr Berg hurt himself.", [["Mr Holm"], ["Mr Berg", "himself"]]),
        (
            "Mr Peter Holm met Mrs Clara Holm. She left.",
            [["Mr Peter Holm"], ["Mrs Clara Holm", "She"]],
        ),
        ("Tom Berg sang and Paul Lund danced. He left.", [["Tom Berg"], ["Paul Lund"]]),
        ("Tom Berg saw him.", [["Tom Berg"]]),
    ],
)
def test_mentions_are_joined_unless_in_doubt(english, text, groups):
    doc = english(text)
    people = find_people(doc)
    join_pronouns(doc, people)
    assert [[mention.text for mention in person.mentions] for person in people] == groups


def test_stays_are_in_order_and_only_facts_count(read):
    result = read(LIFE)
    (itinerary,) = result.itineraries
    assert [mention.text for mention in itinerary.mentions] == ["Clara Holm", "she", "Ms Holm"]
    vienna, boston = itinerary.stays
    assert (vienna.arrival.latest.year, vienna.departure.earliest.year) == (1880, 1890)
    assert (boston.place.text, str(boston.arrival.earliest)) == ("Boston", "1891-06-04")
    assert result.whereabouts[boston.evidence[0]].verb.text == "arrived"


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        ("1885-07-01", [("Vienna", "certain")]),
        ("1890-07-01", [("Vienna", "possible")]),
        ("1891-06-04", [("Boston", "certain")]),
        ("1870-01-01", []),
    ],
)
def test_one_call_says_where_a_person_was(read, day, expected):
    assert [(each.place.text, each.certainty) for each in read(LIFE).where("holm", day)] == expected


def test_a_name_that_fits_two_people_is_refused(read):
    result = read("Clara Holm lived in Vienna in 1880. Peter Holm lived in Rome in 1880.")
    with pytest.raises(TemporalError, match="Peter Holm"):
        result.where("Holm", "1880-06-01")


def test_the_timeline_makes_itineraries_only_where_stays_is_off(base):
    text = "Clara Holm arrived in Boston on 4 June 1891."
    later = base.pipe_names[base.pipe_names.index("timeline") + 1 :]
    assert not base(text, disable=later)._.temporal.itineraries
    with base.select_pipes(disable=["stays"]):
        (itinerary,) = base(text)._.temporal.itineraries
    assert [stay.place.text for stay in itinerary.stays] == ["Boston"]
