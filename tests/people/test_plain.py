"""The writer, groups and claims, which need no weights."""

import pickle
import random

import pytest
import spacy
from support.cast import members, name, speaker, who

from spacy_temporal import TemporalError
from spacy_temporal.annotations.people import get_people
from spacy_temporal.annotations.structure import GivenSection
from spacy_temporal.people.pipe import PlainPeople


@pytest.mark.parametrize(
    ("text", "author", "writer"),
    [
        ("Then I sold the mill.", None, "the narrator"),
        ("Then I sold the mill.", "Ingrid Moe <im@mill.example>", "Ingrid Moe"),
        ("I, Ingrid Moe, swear to this. Then I sold the mill.", None, "Ingrid Moe"),
        ("Dear Karl,\n\nThen I sold the mill.\n\nYours truly,\nIngrid Moe", None, "Ingrid Moe"),
        ("Karl,\n\nThen I sold the mill.\n\nIngrid\n", "Ingrid Moe", "Ingrid Moe"),
    ],
)
def test_i_is_the_writer(plain, text, author, writer):
    assert name(plain(text, author), "Then I") == writer


def test_a_quoted_message_has_its_own_writer(plain):
    text = "No, I never had the key.\n\nOn Monday I gave you the key."
    quoted = GivenSection(text.index("On"), len(text), "2021-05-04", "Karl Lund", "quoted")
    doc = plain(text, "Ingrid Moe", [quoted])
    assert (name(doc, "No, I"), name(doc, "Monday I")) == ("Ingrid Moe", "Karl Lund")
    assert doc._.temporal.sections[-1].author.name == "Karl Lund"


def test_an_author_who_is_never_mentioned_is_still_listed(plain):
    (person,) = get_people(plain("Walked to the quay.", "Ingrid Moe"))
    assert (person.name, person.mentions) == ("Ingrid Moe", ())


def test_you_is_the_addressee(plain):
    assert name(plain("Dear Karl Lund,\n\nI hope that you"), "that you") == "Karl Lund"


@pytest.mark.parametrize(
    "words",
    [
        '"Then I locked the gate," said Karl Lund.',
        "Karl Lund said: \u201cThen I locked the gate.\u201d",
        "\u2018Then I locked the gate,\u2019 Karl Lund replied.",
        '"It was late," Karl Lund said. "Then I locked the gate."',
        'Karl Lund said, "It was late.\n\n"Then I locked the gate."',
    ],
)
def test_a_quotation_has_its_speaker(plain, words):
    doc = plain(f"At noon I came home.\n\n{words}", "Ingrid Moe")
    assert name(doc, "Then I") == speaker(doc, "locked") == "Karl Lund"
    assert (name(doc, "noon I"), speaker(doc, "came")) == ("Ingrid Moe", None)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Karl Lund testified that the dam burst at night.", "Karl Lund"),
        ("According to Karl Lund, the dam burst at night.", "Karl Lund"),
        ("The dam burst at night, the police said.", "the police"),
        ("According to Karl Lund's letter, the dam burst at night.", "Karl Lund"),
        ("We got a note from Karl Lund, saying the dam burst at night.", "Karl Lund"),
        ("If Karl Lund said that the dam burst at night, he lied.", None),
        ("I said that the dam burst at night.", None),
        ("Karl Lund saw that the dam burst at night.", None),
    ],
)
def test_a_reported_claim_has_its_source(plain, text, source):
    assert speaker(plain(text), "burst") == source


def test_groups_have_the_members_that_the_text_shows(plain):
    doc = plain("Karl Lund and Eva Strand met at school. Later they married.")
    assert (who(doc, "they").kind, members(doc, "they")) == ("group", {"Karl Lund", "Eva Strand"})
    doc = plain("Karl Lund and I hired a cart. At dusk we stopped.", "Ingrid Moe")
    assert members(doc, "dusk we") == {"Karl Lund", "Ingrid Moe"}


def test_a_couple_are_two(plain):
    doc = plain("Dr. and Mrs. Holm called at six. Later Mrs. Holm sang.")
    assert (name(doc, "Dr."), name(doc, "Later Mrs. Holm")) == ("Dr. Holm", "Mrs. Holm")


def test_any_jumble_gives_people_who_share_no_mention(plain):
    words = "\" ' \u201c \u201d I we you she they said and , . : Mr. Lund Eva n\u00e9e \n\n Dear"
    rng = random.Random(0)
    for _ in range(60):
        doc = plain(" ".join(rng.choices(words.split(" "), k=rng.randint(0, 25))))
        spans = [(m.start, m.end) for person in get_people(doc) for m in person.mentions]
        assert len(spans) == len(set(spans))
        assert len(doc._.temporal.people) == len(get_people(doc))


def test_it_pickles_and_runs_afresh(plain):
    doc = plain("Then I sold the mill.")
    doc._.document_author = "Ingrid Moe"
    pickle.loads(pickle.dumps(PlainPeople("people")))(doc)
    assert [person.name for person in get_people(doc)] == ["Ingrid Moe"]


def test_it_asks_for_a_parse():
    nlp = spacy.blank("en")
    nlp.add_pipe("people", config={"model": None})
    with pytest.raises(TemporalError, match="needs tags and a parse"):
        nlp("Eva left.")


def test_i_at_the_end_of_a_sentence_is_no_initial(plain):
    doc = plain("Karl Lund went home, and so did I.", "Ingrid Moe")
    assert name(doc, "did I") == "Ingrid Moe"


def test_each_line_of_a_pasted_chat_has_its_sender(plain):
    doc = plain("5/21/22, 8:15 PM - Eva Strand: I left\n5/22/22, 6:30 AM - Karl Lund: so I heard")
    assert (name(doc, ": I"), name(doc, "so I")) == ("Eva Strand", "Karl Lund")


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Karl Lund observed that the dam burst at night.", "Karl Lund"),
        ("Karl Lund described how the dam burst at night.", "Karl Lund"),
        ("Karl Lund sent word that the dam burst at night.", "Karl Lund"),
        ("Visited Karl Lund. Says he was asleep when the dam burst.", "Karl Lund"),
        ("Karl Lund says that he was asleep. He woke when the dam burst.", "Karl Lund"),
        ("Karl Lund said that he was tired. He had woken when the dam burst.", "Karl Lund"),
        ("Karl Lund replied that he was ready. He set out when the dam burst.", None),
        ("It rained, according to Karl Lund; but we slept until the dam burst.", None),
        ("Karl Lund says that he was asleep. I woke when the dam burst.", None),
        ("Karl Lund says that he was asleep.\n\nHe woke when the dam burst.", None),
        ("Karl Lund observed the dam burst at night.", None),
    ],
)
def test_a_story_that_is_retold_has_its_teller(plain, text, source):
    assert speaker(plain(text), "burst") == source


def test_two_speakers_take_turns(plain):
    turns = (
        '"Who is there?" asked Eva Strand.',
        '"It is me," said Karl Lund.',
        '"The gate is shut."',
    )
    assert speaker(plain("\n\n".join(turns)), "shut") == "Eva Strand"


def test_a_quotation_mark_may_be_stuck_to_a_word(plain):
    doc = plain("Karl Lund said sternly:--\u201cNow I want it.\u201d Then I left.", "Ingrid Moe")
    assert (name(doc, "Now I"), name(doc, "Then I")) == ("Karl Lund", "Ingrid Moe")


def test_each_turn_of_a_transcript_has_its_speaker(plain):
    turns = "Eva Strand: Who left?", "Karl Lund: Then I left.", "Eva Strand: So I heard."
    doc = plain("\n".join(turns))
    assert (name(doc, "Then I"), speaker(doc, "heard")) == ("Karl Lund", "Eva Strand")


def test_a_form_is_no_transcript(plain):
    doc = plain("Driver: Karl Lund\nRoute: Then I drove north.\nCargo: fish", "Ingrid Moe")
    assert (name(doc, "Then I"), speaker(doc, "drove")) == ("Ingrid Moe", None)


def test_a_party_has_the_members_that_are_listed(plain):
    text = "The party consisted of Karl Lund; Eva Strand, who had nursed Nils Sele; and me."
    assert members(plain(text, "Ingrid Moe"), "party") == {"Karl Lund", "Eva Strand", "Ingrid Moe"}


def test_a_companion_does_not_share_a_whole_diary(plain):
    weather = "Rain fell all day long, and all night. " * 100
    text = f"Karl Lund and I hired a cart. At dusk we stopped. {weather}At noon we ate. {weather}"
    doc = plain(f"{text}At last we sailed.", "Ingrid Moe")
    assert members(doc, "dusk we") == members(doc, "noon we") == {"Karl Lund", "Ingrid Moe"}
    assert members(doc, "last we") == {"Ingrid Moe"}


@pytest.mark.parametrize(
    "text",
    [
        "Karl Lund Visits Flooded Farms\n\nOn Monday Lund came by boat.",
        "CHAPTER I\n\nLater Karl Lund came by boat.",
    ],
)
def test_a_capital_alone_makes_no_name(plain, text):
    assert [p.name for p in get_people(plain(text)) if p.kind == "person"] == ["Karl Lund"]


def test_a_monarchs_numeral_is_not_the_writer(plain):
    doc = plain("The abbey was founded by King Olav I, who died young.")
    assert "the narrator" not in [person.name for person in get_people(doc)]


def test_a_colon_gives_a_question_to_whoever_brought_it_in(plain):
    doc = plain('Eva Strand wrote to Karl Lund: "Have I not sold the mill?" Lund said nothing.')
    assert speaker(doc, "sold") == "Eva Strand"


def test_a_name_is_shown_in_plain_letters(plain):
    assert name(plain("Mr Karl Wake\ufb01eld sold the mill."), "Karl") == "Mr Karl Wakefield"


def test_a_much_used_name_has_one_bearer(plain):
    doc = plain(
        "Clara Mary Voss was the child of Otto Voss and Clara Berg. "
        + "It rained. " * 20
        + "Clara read early. Clara wrote verses. Clara left home. Later Clara taught."
    )
    assert {name(doc, each) for each in ("early. Clara", "Later Clara")} == {"Clara Mary Voss"}


def test_a_quoted_letter_runs_to_its_closing_mark(plain):
    doc = plain('Ann Lee wrote: "I am well.\n\nI left my bag on the train."', "Tom Roe")
    assert name(doc, "my") == "Ann Lee"
