"""The shipped head."""

import pytest
from support.cast import members, name, who


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("Margaret Sele kept an inn. In 1890 Peggy sold it.", "Peggy", "Margaret Sele"),
        ("Ida Roe, n\u00e9e Lund, taught. Miss Lund had studied law.", "Miss Lund", "Ida Roe"),
        ("Karl Lund thanked Eva Strand, and then she left.", "she", "Eva Strand"),
        ("Dr Holm rang twice. Later Peter Holm came himself.", "Dr Holm", "Peter Holm"),
    ],
)
def test_mentions_join(trained, text, words, expected):
    assert name(trained(text), words) == expected


def test_namesakes_stay_apart(trained):
    doc = trained("Jonas Sele farmed here. His son, Jonas Peter Sele, went to sea.")
    assert who(doc, "Jonas Sele").name != who(doc, "Peter Sele").name


def test_ships_and_armies_have_their_own_kinds_and_goats_none(trained):
    doc = trained("The army waited on the shore with forty goats, and the frigate sailed at dawn.")
    assert [who(doc, noun).kind for noun in ("army", "frigate")] == ["group", "vessel"]
    assert who(doc, "goats") is None


def test_they_are_the_two_just_named(trained):
    doc = trained("Karl Lund and Eva Strand met in Bergen. In 1931 they opened a shop.")
    assert members(doc, "they") == {"Karl Lund", "Eva Strand"}


@pytest.mark.parametrize("text", ["", " \n", "Rain fell.", "Go."])
def test_a_text_about_no_one_has_no_people(trained, text):
    assert not trained(text)._.temporal.people
