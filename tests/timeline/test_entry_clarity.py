"""A row that would puzzle or mislead its reader is reworded, or ranks lower."""

import pytest

from spacy_temporal.annotations.entries import get_entries
from spacy_temporal.timeline.entries.plain import Judgement
from spacy_temporal.timeline.entries.rows import make_entries


@pytest.fixture(scope="module")
def row(base):
    """Give every event full marks, so that a row's score is its clarity."""

    def row(text, word):
        doc = base(text)
        entries = make_entries(doc, Judgement([1.0] * len(doc.spans["events"]), []), 0.5)
        return next(each for each in entries if word in [event.text for event in each.events])

    return row


def test_a_clear_row_keeps_its_score(row):
    found = row("Ada Voss reached Spain. She hired a cook.", "hired")
    assert (found.text, found.score) == ("Ada Voss hired a cook", 1)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Ada Voss sold it in Ghent.", "sold"),
        ("Ada Voss repeated that journey in 1931.", "repeated"),
        ("The inventor resigned in 1931.", "resigned"),
        ("After the audit, Ada Voss left Ghent.", "audit"),
        ("Did Ada Voss sell a mill in Ghent?", "sell"),
    ],
)
def test_a_row_that_needs_its_context_ranks_low(row, text, word):
    assert row(text, word).score < 0.1


def test_a_name_is_not_guessed_past_a_rival(row):
    found = row("Mr Rudd fell ill. He died in Mr Rudd's ward.", "died")
    assert found.text == "He died in Mr Rudd's ward"
    assert found.score < 0.1


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        (
            "Everything points to an attack on Ghent.",
            "attack",
            "Everything points to an attack on Ghent",
        ),
        ("Voss recovered, and on hearing of the plot, fled.", "recovered", "Voss recovered"),
    ],
)
def test_a_row_is_a_whole_statement(row, text, word, expected):
    assert row(text, word).text == expected


def test_a_past_tense_gains_no_ending(base):
    doc = base.make_doc("I betook myself on board our new steamboat.")
    doc._.document_author = "Jane Orme"
    assert get_entries(base(doc))[0].text.startswith("Jane Orme betook ")


def test_a_kings_numeral_is_not_the_writer(row):
    assert row("In May, Charles I returned to Oxford.", "returned").text.startswith("Charles I ")


def test_our_stays_in_the_row_with_the_writers_name_beside_it(base):
    doc = base.make_doc("We sailed from Leith on 2 May 1931. Our cook deserted at Bergen on 5 May.")
    doc._.document_author = "Ada Voss"
    result = base(doc)._.temporal
    texts = [entry.text for entry in (*result.entries, *result.minor_entries)]
    assert "Our [Ada Voss's] cook deserted at Bergen" in texts


def test_a_row_that_says_when_a_thing_happened_is_kept(row):
    assert row("The collision occurred at about 4.10pm.", "occurred").score > 0.2


def test_a_clause_that_only_measures_another_thing_keeps_its_sentence(row):
    text = "The inn at Ghent is the worst one that Ada Voss ever saw"
    assert row(f"{text}.", "saw").text == text


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Ada Voss had to return to Ghent.", "happened"),
        ("Ada Voss has to return to Ghent.", "hypothetical"),
        ("If Ada Voss had to return to Ghent, she would sell the mill.", "hypothetical"),
    ],
)
def test_what_someone_had_to_do_was_done(row, text, status):
    assert row(text, "return").status == status
