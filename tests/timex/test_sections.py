"""Sections need no weights and no parse."""

import random
from datetime import date, timedelta

import pytest

import spacy_temporal.components  # noqa: F401


def days_of_sections(nlp, text, written=None):
    if "sections" not in nlp.pipe_names:
        nlp.add_pipe("sections")
    doc = nlp.make_doc(text)
    doc._.document_date = written
    return [section.when.earliest for section in nlp(doc)._.temporal.sections]


@pytest.mark.parametrize("seed", range(5))
def test_a_long_diary_does_not_drift(blank, seed):
    rng, days, headings = random.Random(seed), [date(1861, 11, 20)], ["20 November 1861"]
    for _ in range(150):
        day = days[-1] + timedelta(rng.randint(1, 12))
        forms = [f"{day:%B} {day.day}", f"{day:%A}, {day.day} {day:%B}", f"{day:%A} {day.day}"]
        days.append(day)
        headings.append(rng.choice(forms))
    text = "\n\n".join(f"{each}.\n\nWe saw a church that was built in 1724." for each in headings)
    assert days_of_sections(blank, text) == days


def test_an_indented_dateline_opens_a_letter(blank):
    text = f"{' ' * 50}MOBILE, ALABAMA,\n{' ' * 50}May 2d, 1861.\n\nWe are all well."
    assert days_of_sections(blank, text) == [date(1861, 5, 2)]


def test_a_month_as_the_documents_date_completes_bare_days(blank):
    text = "5th.\n\nIt rained.\n\n9th.\n\nIt snowed."
    assert days_of_sections(blank, text, "1893-03") == [date(1893, 3, 5), date(1893, 3, 9)]
