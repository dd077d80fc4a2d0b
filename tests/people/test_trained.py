"""The shipped head."""

import pytest
from support.cast import members, name, who
from torch import from_numpy

from spacy_temporal.people.choosing import Chooser
from spacy_temporal.people.questions import Batch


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


def test_different_names_are_different_people(trained):
    doc = trained("We had news of Aksel from Henrik. Then Nils Sele and Jonas Sele came home.")
    assert len({name(doc, each) for each in ("Aksel", "Henrik", "Nils Sele", "Jonas Sele")}) == 4


def test_no_one_acts_after_dying(trained):
    doc = trained("Jonas Sele died in 1850. The farm was sold. In 1880 Jonas Sele bought it back.")
    people = [person for person in doc._.temporal.people if person.name == "Jonas Sele"]
    assert [len(person.mentions) for person in people] == [1, 1]


def test_a_pronoun_follows_the_last_one_to_act(trained):
    doc = trained("Karl Lund left Oslo in 1901. A clerk took his post in 1902. He stayed a year.")
    assert name(doc, "He") == "A clerk"


def test_a_relative_who_has_just_acted_takes_the_pronoun(trained):
    doc = trained("Eva Strand lived in Graz. Her niece went to Lima in 1925. She taught in Cusco.")
    assert name(doc, "She") == "Her niece"


def test_the_writer_is_not_someone_described(trained):
    doc = trained("I reached the inn at six, and the landlord gave me a room.", "Ingrid Moe")
    assert (name(doc, "gave me"), name(doc, "landlord")) == ("Ingrid Moe", "the landlord")


def test_a_name_after_a_date_leaves_the_month_out(trained):
    doc = trained("On 5 May Lund reached Turin, and on 9 October Strand joined him.")
    assert (name(doc, "Lund"), name(doc, "Strand")) == ("Lund", "Strand")


def test_a_role_is_no_part_of_a_name_and_a_farewell_is_no_one(trained):
    doc = trained("Thanks. Manager Peter Holm rang at noon.")
    assert [person.name for person in doc._.temporal.people] == ["Peter Holm"]


def test_we_are_not_those_whom_we_meet(trained):
    doc = trained("Some pilgrims were resting there. We rode on to the ford.", "Ingrid Moe")
    assert name(doc, "We") == "Ingrid Moe and others"


def test_a_family_has_those_who_bear_its_name(trained):
    doc = trained("Karl Lund met Mrs Lund at the quay. In May the Lunds moved to Bergen.")
    assert members(doc, "Lunds") == {"Karl Lund", "Mrs Lund"}


def test_a_dictionarys_heading_is_one_name(trained):
    doc = trained("SELE, RAGNHILD BORGNY. Born in Bergen, 1845. She studied in Rome.")
    assert name(doc, "She") == "Ragnhild Borgny Sele"


def test_a_childs_father_is_the_one_whose_child_it_is(trained):
    doc = trained("Karl Lund kept the mill. His daughter left in 1902. She wrote to her father.")
    assert name(doc, "her father") == "Karl Lund"


def test_we_are_not_a_family_that_we_speak_of(trained):
    doc = trained("The Lunds have gone back to Bergen. We are still at the farm.", "Ingrid Moe")
    assert members(doc, "We") == {"Ingrid Moe"}


def test_we_are_the_writer_and_whoever_was_just_joined_to_them(trained):
    doc = trained(
        "The farmer gave a lift to Eva Strand and me. We got down at the ford.", "Ida Moe"
    )
    assert members(doc, "We") == {"Ida Moe", "Eva Strand"}


def test_a_clipped_given_name_is_part_of_the_name(trained):
    doc = trained("I bought the mare of Thos. Sele in May. Thomas Sele never sent the saddle.")
    assert [mention.text for mention in who(doc, "Thomas").mentions] == [
        "Thos. Sele",
        "Thomas Sele",
    ]


def test_the_writer_is_no_one_whom_a_quoted_letter_names(trained):
    doc = trained('Now I think that Lund was lonely. He wrote: "I long to walk with you and Nils."')
    assert name(doc, "Now I") == "the narrator"


def test_a_list_belongs_to_the_party_that_opens_its_sentence(trained):
    doc = trained(
        "The party that left Bergen with two carts, and who knows how many crates, consisted of "
        "Karl Lund, Eva Strand and Peter Holm."
    )
    assert members(doc, "party") == {"Karl Lund", "Eva Strand", "Peter Holm"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("In Paris Chopin gave lessons. Later he sailed to Majorca.", "Chopin"),
        ("On reaching Vienna Mozart took rooms. Then he left for Prague.", "Mozart"),
        ("In New York Karl Lund was robbed, and he went home.", "Karl Lund"),
        ("A letter from Karl Lund said that he was ill.", "Karl Lund"),
        ("To Karl Lund fell the task.", "Karl Lund"),
    ],
)
def test_a_fronted_place_is_no_part_of_the_subjects_name(trained, text, expected):
    assert name(trained(text), expected.split()[-1]) == expected


def test_one_persons_father_is_not_her_husband(trained):
    doc = trained("Ida Roe loved her father. He was a stern man. She wrote daily to her husband.")
    assert who(doc, "father") != who(doc, "husband")


def test_a_name_goes_on_over_a_wrapped_line(trained):
    doc = trained("The first letter of that long and bitter winter came from Karl\nLund, a clerk.")
    assert name(doc, "Lund") == "Karl Lund"


def test_numpy_scores_the_options_as_the_network_does(base, trained, monkeypatch):
    network, make, score = base.get_pipe("people").network, Chooser.__init__, Chooser.scores
    encodings, pairs = [], []

    def remember(chooser, network, encoded):
        encodings.append(encoded)
        make(chooser, network, encoded)

    def score_twice(chooser, asked):
        pairs.append(
            (score(chooser, asked), network(encodings[-1], Batch(*map(from_numpy, asked))))
        )
        return pairs[-1][0].copy()

    monkeypatch.setattr(Chooser, "__init__", remember)
    monkeypatch.setattr(Chooser, "scores", score_twice)
    trained("Karl Lund met a clerk and his wife. He thanked her, and they left him.", "Ida Roe")
    assert len(pairs) > 3
    for quick, plain in pairs:
        assert quick == pytest.approx(plain.numpy(), abs=1e-3)


def test_the_bar_in_a_signature_is_no_part_of_a_mention(base):
    text = "I am in Hull on Monday.\n\nIda\n\nIda Roe | Operations Manager\nHarbour Freight Ltd"
    mentions = [each.text for person in base(text)._.temporal.people for each in person.mentions]
    assert "Ida Roe" in mentions
    assert not any("|" in each for each in mentions)
