"""Dates that rest on a section, the story or another event, with the shipped model."""

import pytest

TODAY = "2022-03-09"  # A Wednesday.
DIARY = (
    "4 June 1870.\u2014We left Malta.\n\nThe fort was built in 1552.\n\n"
    "July 2nd.\u2014We reached Smyrna.\n\n5th.\u2014We hired mules."
)
STATEMENT = (
    "I joined the firm in May 2015. On 3 February 2021 I met Ms Rao at the site. She handed me "
    "the keys. The next day I found the lock broken."
)
SHIFT = (
    "On 2 May 2021 the guard unlocked the door at 0615 and left at 1130. "
    "The fire started at 1310 hrs."
)
CHAT = (
    "[25/01/2021, 08:10:00] Eva Lund: The tap burst\n"
    "[02/03/2021, 17:45:10] Raj Rao: The fitter mended the tap"
)


def find(result, word):
    return next(event for event in result.events if event.text == word)


def window(when):
    """Write a window as a day, or as `A..B` with an open side left blank."""
    first, last = (str(day or "") for day in (when.earliest, when.latest))
    return first if first and first == last else f"{first}..{last}"


@pytest.mark.parametrize(
    ("text", "word", "wanted"),
    [
        ("8 June 1902\n\nThe sea was calm. We sighted Madeira.", "sighted", "1902-06-08"),
        (DIARY, "reached", "1870-07-02"),
        (DIARY, "hired", "1870-07-05"),
        ("- 2 May 1931: Ines sold the farm\n- 8 July 1931: Ines retired", "retired", "1931-07-08"),
        ("1921. Ines bought a farm.\n\n1934. She sold it.", "bought", "1921-01-01..1921-12-31"),
        ("Friday 2 June 1758. We marched.\n\nSaterday 3. We halted.", "halted", "1758-06-03"),
        (
            "July, 1913.\n\nA note.\n\nApril 7th.\n\nWe packed.\n\nApril 9th, 1862.\n\nWe left.",
            "packed",
            "1862-04-07",
        ),
        ("Day 1: 4 June 2019\nWe packed.\n\nDay 3\nWe crossed the pass.", "crossed", "2019-06-06"),
        (
            "Bath, June 4, 1870.\n\nDear Ida, all is well.\n\nP.S. 6th. We sail.",
            "sail",
            "1870-06-06",
        ),
        ("We left Suez on 1 May 1880, and reached Aden in six days.", "reached", "1880-05-07"),
        (
            "The police came on 5 May 1920, the day after the fire.",
            "fire",
            "1920-05-04",
        ),
        (
            "In 1801, in 1805 and again in 1809 they sacked the town.",
            "sacked",
            "1801-01-01..1801-12-31",
        ),
        ("Ida Roe, poet, b. 4 May 1801, wrote odes.", "b.", "1801-05-04"),
        (
            "3 May 1870. We packed.\n\n4 May 1876. We sailed.\n\n5 May 1870. We landed.",
            "sailed",
            "1870-05-04",
        ),
        ("4 May 1806.\n\nThe whaler arrived from Hull in ten weeks.", "arrived", "1806-05-04"),
        (CHAT, "mended", "2021-03-02"),
        (
            "Fine.\n\nOn 1 Feb 2022 at 09:30, Li Wu wrote:\n> It leaked yesterday.",
            "leaked",
            "2022-01-31",
        ),
        (STATEMENT, "handed", "2021-02-03"),
        (STATEMENT, "found", "2021-02-04"),
        (
            "In 1702 Keith entered the navy, and in 1709 was posted to Lisbon.",
            "posted",
            "1709-01-01..1709-12-31",
        ),
        (
            "The dam burst on 4 May 1920. The town flooded instantly. Help came on 9 May.",
            "flooded",
            "1920-05-04",
        ),
        (
            "Sometime between 2 and 5 June 1960, thieves broke in.",
            "broke",
            "1960-06-02..1960-06-05",
        ),
        ("Ivo Lenz retired five days before 20 March 1971.", "retired", "1971-03-15"),
        (
            "On Monday the bank failed. It failed six days after its chief resigned.",
            "resigned",
            "2022-03-01",
        ),
        ("They lodged in Cork until 3 May 1861, and then they left.", "left", "1861-05-03"),
        (
            "Ida Roe (4 May 1801 \u2013 9 June 1874) was a poet. Roe was born in Bath.",
            "born",
            "1801-05-04",
        ),
        ("The crane will arrive in twelve days.", "arrive", "2022-03-21"),
        ("The bridge opens three weeks from tomorrow.", "opens", "2022-03-31"),
        ("The canal will reopen on 20 December.", "reopen", "2022-12-20"),
        ("We sold the boat a few days ago.", "sold", "2022-03-01..2022-03-07"),
        ("We sold the boat the other day.", "sold", "2022-03-01..2022-03-07"),
        ("We sold the boat a day or two ago.", "sold", "2022-03-06..2022-03-08"),
        (
            "ROE, IDA. Born at Bath in 1801.\n\nLUND, EVA. Born at Oslo in 1850. "
            "She married at the age of twenty.",
            "married",
            "1870-01-01..1871-12-30",
        ),
        ("The inn shut in May 2019, which ended on 31 May 2019.", "shut", "2019-05-01..2019-05-31"),
        ("Ann Poole was buried on 9 January 1688/9.", "buried", "1689-01-09"),
        (
            "Our fiscal year ends on 31 March. The plant opened in Q3 FY19.",
            "opened",
            "2018-10-01..2018-12-31",
        ),
        ("Tom \ufb02ed on the \ufb01rst of June 1920.", "\ufb02ed", "1920-06-01"),
        (
            "Tom left on 1 June 1920, and re\u00ad\nturned \ufb01ve days later.",
            "re\u00ad\nturned",
            "1920-06-06",
        ),
    ],
)
def test_an_event_gets_the_window_that_a_reader_gives(read, text, word, wanted):
    assert window(find(read(text, TODAY), word).when) == wanted


@pytest.mark.parametrize(
    ("text", "word", "day"),
    [
        ("The actor died of cancer, his agent said yesterday.", "died", "2022-03-08"),
        ("I have just read your note of 2 March.", "read", "2022-03-02"),
        (
            "Oban, 9 May 1850.\n\nDear Ida, we rode to Luss, where we slept. Then we came here.",
            "rode",
            "1850-05-09",
        ),
        (
            '"Pisa, May 4, 1850.\n\n"Dear Ida, I am well."\n\nShe died in Rome.',
            "died",
            "1850-05-04",
        ),
        ("The mayor promises a vote on 5 May.", "promises", "2022-05-05"),
        ("Roe claimed that Ek had visited Turin on 4 May 2020.", "claimed", "2020-05-04"),
        (
            "No one remembers when the mill burned. It was sold on 2 May 1950.",
            "burned",
            "1950-05-02",
        ),
    ],
)
def test_a_nearby_date_that_only_bounds_an_event_does_not_fix_it(read, text, word, day):
    when = find(read(text, TODAY), word).when
    assert window(when) != day


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("The keeper, who formerly kept bees, retired on Monday.", "kept"),
        ("The hall, designed by a local mason, reopened yesterday.", "designed"),
    ],
)
def test_background_of_unknown_age_is_not_guessed(read, text, word):
    assert find(read(text, TODAY), word).when.earliest is None


def test_what_never_happened_has_no_window(read):
    text = "He left Hull in 1850. In 1862 he settled in Perth. He never saw his brother again."
    assert window(find(read(text), "saw").when) == ".."


def test_a_later_clauses_until_ends_only_its_own_verb(read):
    result = read(
        "In the autumn of that year the whole troupe, with six horses, arrived at Leith, where "
        "they remained until the 9th of November 1871, and then they left for Bergen."
    )
    ends = [find(result, word).until.latest for word in ("arrived", "remained", "left")]
    assert [end and str(end) for end in ends] == [None, "1871-11-09", None]


def test_last_winter_is_one_winter(read):
    when = find(read("The orchard flooded last winter.", "2021-07-01"), "flooded").when
    assert window(when) == "2020-12-01..2021-03-20"


def test_a_stay_starts_with_the_arrival_and_lasts_its_length(read):
    stay = find(read("We reached Cadiz on 2 June 1850 and remained six days."), "remained")
    assert (window(stay.when), window(stay.until)) == ("1850-06-02", "1850-06-08")


def test_life_dates_give_a_birth_and_a_death(read):
    result = read("Ida Roe (4 May 1801 \u2013 9 June 1874) was a Welsh poet.")
    assert [window(event.when) for event in result.events] == ["1801-05-04", "1874-06-09"]


def test_clock_times_fill_the_clock(read):
    whens = [find(read(SHIFT), word).when for word in ("unlocked", "left", "started")]
    assert [when.clock for when in whens] == ["06:15", "11:30", "13:10"]
    assert {window(when) for when in whens} == {"2021-05-02"}


def test_a_logged_line_gives_its_events_its_clock(read):
    log = "2021-04-02 09:15:00 Worker started\n2021-04-03 01:00:00 The backup failed"
    when = find(read(log), "failed").when
    assert (window(when), when.clock) == ("2021-04-03", "01:00")


@pytest.mark.parametrize(
    "text",
    [
        "On 2 May 2020 Boston replied at 5pm. On 2 May 2020 Perth rang at 7am.",
        "Boston replied at 2020-05-01 21:00 EDT. Perth rang at 2020-05-02 07:00 AWST.",
    ],
)
def test_clock_times_order_events_across_zones(read, text):
    result = read(text)
    assert result.order(find(result, "rang"), find(result, "replied")) == "BEFORE"
