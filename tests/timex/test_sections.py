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


@pytest.mark.parametrize(
    "dateline",
    [
        f"{' ' * 50}MOBILE, ALABAMA,\n{' ' * 50}May 2d, 1861.",
        "\u201c\u2018Oakley,\u2019 May 2, 1861.",
    ],
)
def test_an_indented_or_quoted_dateline_opens_a_letter(blank, dateline):
    text = f"{dateline}\n\nWe are all well."
    assert days_of_sections(blank, text) == [date(1861, 5, 2)]


def test_a_month_as_the_documents_date_completes_bare_days(blank):
    text = "5th.\n\nIt rained.\n\n9th.\n\nIt snowed."
    assert days_of_sections(blank, text, "1893-03") == [date(1893, 3, 5), date(1893, 3, 9)]


BOOK = """A WINTER IN TEXAS IN 1846

1921

Printed for the Society.

PREFACE

She copied this journal out in November, 1846.[1]

Boston, June 4, 1921.

[1] January, 1847.

CHAPTER I

[March 3--1st day] We left the farm, and next morning [March 4--2d day] crossed the river.

[March 9--7th day] We rested.[2]

[2] The inn burned on May 2, 1880.

CHAPTER II

Here the pages are torn."""


def sections_of(nlp, text):
    if "sections" not in nlp.pipe_names:
        nlp.add_pipe("sections")
    return nlp(text)._.temporal.sections


def test_an_editors_dates_do_not_move_the_diary(blank):
    sections = sections_of(blank, BOOK)
    assert [each.when.earliest for each in sections] == [date(1846, 3, day) for day in (3, 4, 9)]
    assert {each.when.basis for each in sections} == {"inferred"}  # No heading gives the year.
    assert sections[-1].span.text.endswith("We rested.[2]")


@pytest.mark.parametrize(
    ("headings", "last"),
    [
        # A misprinted year.
        (["3 May 1871", "4 May 1917", "5 May", "6 May 1871", "7 May"], "1871-05-07"),
        (["3 May 1871", "4 May 1917", "5 May"], "1871-05-05"),
        # A writer who is a day out, and one who skips a year.
        (["Wednesday 3 May 1871", "Friday 4 May", "Saturday 5 May", "7 May 1871"], "1871-05-07"),
        (["Wednesday 3 May 1871", "Monday 9 September"], "1872-09-09"),
        (["9 June 1858", "A VOYAGE OF 1866\n\n2 April", "3 April"], "1866-04-03"),
        (["29 November 1858", "30th", "DECEMBER", "1st", "2nd"], "1858-12-02"),
        (["9 June 1858", "Fri 11 to Sat 12 June"], "1858-06-11"),
    ],
)
def test_the_headings_are_completed_together(blank, headings, last):
    text = "\n\n".join(f"{each}.\n\nWe worked." for each in headings)
    days = days_of_sections(blank, text)
    assert len(days) == len(headings)
    assert str(days[-1]) == last
    assert all(day.year == 1871 for day in days[2:] if last.startswith("1871"))


@pytest.mark.parametrize(
    ("headings", "year"),
    [(["Friday, 3 May", "Saturday, 4 May"], 1861), (["Monday, 3 May"], None), (["3 May"], None)],
)
def test_weekdays_choose_among_the_years_that_a_text_names(blank, headings, year):
    opening = "She was born in June 1840, and married in April 1861.\n\n"
    days = days_of_sections(blank, opening + "\n\n".join(f"{h}.\n\nIt rained." for h in headings))
    assert {day and day.year for day in days} == {year}


def test_bare_days_count_back_from_the_first_full_date(blank):
    text = "\n\n".join(f"{each}.\n\nWe dug." for each in ("Tuesday 30th", "2 June 1871"))
    assert days_of_sections(blank, text) == [date(1871, 5, 30), date(1871, 6, 2)]


@pytest.mark.parametrize("heading", ["August 8-9, 1908", "August 8 and 9, 1908"])
def test_a_heading_may_name_two_days(blank, heading):
    (section,) = sections_of(blank, f"{heading}: We traded for furs.")
    assert (section.when.earliest, section.when.latest) == (date(1908, 8, 8), date(1908, 8, 9))


def test_a_months_title_follows_the_month_before(blank):
    headings = ["1 June 1858", *(f"the {day}" for day in range(2, 31)), "JULY 1858", "the 1"]
    days = days_of_sections(blank, "\n\n".join(f"{each}.\n\nWe worked." for each in headings))
    assert [day.month for day in days] == [6] * 30 + [7] * 2


def test_a_running_head_and_a_chapters_title_open_no_section(blank):
    text = (
        "4 May 1850.\n\nWe rode all day over a plain that had no tree upon it, and came at dusk to"
        "\n\nMAY, 1850\n\nthe ford.\n\n12. The Return to Lima, 9th May 1850.\n\nIt took a year."
    )
    assert days_of_sections(blank, text) == [date(1850, 5, 4)]


@pytest.mark.parametrize(
    ("heading", "day"),
    [
        ("Aleppo, the 9th of April 1793.", 9),
        ("Leith in Scotland, 9th April 1793", 9),
        ("TVER, April 9, 5 o'clock in the evening.", 9),
        ('"Camp near Trent, "9th April, 1793.', 9),
        ("9th? Somewhere", 9),
        ("April 9th or 10th.", 9),
        ("tues", 2),
        ("Lord's day. Calm.", 31),
        ("Easter Monday", 1),
        ("4/9, at the inn", 9),
        ("4/9 16:40 | Gate", 9),
        ("19/4", 19),
    ],
)
def test_headings_as_people_write_them(blank, heading, day):
    text = f"28 March 1793.\n\nWe set out.\n\n{heading}\n\nWe came in."
    assert days_of_sections(blank, text)[1] == date(1793, 3 if day > 28 else 4, day)


@pytest.mark.parametrize("line", ["3/4 of the crew are sick.", "2/15", "may", "4. Two mules"])
def test_a_fraction_a_page_and_an_item_open_no_section(blank, line):
    text = f"2 April 1793. We bought:\n\n1. A tent\n\n{line}\n\nWe came in."
    assert days_of_sections(blank, text) == [date(1793, 4, 2)]


def test_bare_numbers_go_on_from_a_diarys_first_date(blank):
    text = "1702.\n\nDecemb. 3. Rode to Ely.\n\n4. Lay still.\n\n9. To Lynn, and 2. hours there."
    assert days_of_sections(blank, text)[1:] == [date(1702, 12, day) for day in (3, 4, 9)]


def test_a_letter_may_give_only_its_year(blank):
    text = "Riga, 4 May 1870.\n\nAll well.\n\nTo his sister.\n\nKAZAN, 1874.\n\nAll well here."
    assert [day.year for day in days_of_sections(blank, text)] == [1870, 1874]


def test_a_mail_may_give_its_year_in_two_digits(blank):
    text = "Date: Tue, 7 Feb 95 09:12:40 PST\nFrom: ines\nSubject: keys\n\nThey are lost."
    assert days_of_sections(blank, text) == [date(1995, 2, 7)]


def test_a_logs_evening_lines_are_no_years(blank):
    text = "0640 Gate opened.\n0915 Van in.\n1935 Van out.\n2210 Gate locked."
    assert days_of_sections(blank, text, "2015-01-20") == [date(2015, 1, 20)] * 4
