import pytest


@pytest.fixture
def starts(blank):
    blank.replace_pipe("sentencizer", "paragraph_breaks")

    def starts(text):
        return [token.text for token in blank(text)[1:] if token.is_sent_start]

    return starts


def test_each_line_of_a_log_is_one_sentence(english):
    lines = [f"2020-01-0{n} 08:15:00 WARN gate {n} opened and Olaf shut it" for n in range(1, 5)]
    assert [each.text.strip() for each in english("\n".join(lines)).sents] == lines


def test_notes_with_no_stops_start_a_sentence_each(starts):
    assert starts("Olaf reached Tartu on 9 April\n1850 sheep were sold\nIda left") == [
        "1850",
        "Ida",
    ]


def test_wrapped_prose_is_left_to_the_parser(starts):
    assert starts("Olaf met Captain\nMoberg in May\n1861. He left.\n\nIda came to\nTartu") == [
        "Ida"
    ]


@pytest.mark.parametrize("gap", ["\n", " "])
def test_a_text_with_no_stops_is_never_one_huge_sentence(starts, gap):
    assert len(starts(f"the gate opened and shut{gap}" * 400)) >= 19
